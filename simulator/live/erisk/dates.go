package erisk

import (
	"time"

	"earlymark/harness/collection"
)

// The two feeds spell the zone differently.
const (
	writingZone    = "+0000"
	discussionZone = "+00:00"
)

// appendDate gives an undated post the first instant of 1970, since clients parse every date.
func appendDate(text []byte, date collection.Date, zone string) []byte {
	if date == collection.NoDate {
		date = 0
	}
	text = date.Time().AppendFormat(text, time.RFC3339) // the one layout with a fast path
	text = append(text[:len(text)-len("Z")], '.')
	micro := (int(date%1e6) + 1e6) % 1e6
	for unit := 100_000; unit >= 1000 || unit > 0 && micro%1000 != 0; unit /= 10 {
		text = append(text, byte('0'+micro/unit%10))
	}
	return append(text, zone...)
}

// date counts a date that cannot be read, and takes it as none: the rest of the round is still good.
func (r *Round) date(text string) collection.Date {
	t, err := time.Parse("2006-01-02T15:04:05Z0700", text)
	if err != nil {
		t, err = time.Parse(time.RFC3339, text)
	}
	date := collection.DateOf(t)
	if err != nil {
		if date, err = collection.ParseDate(text); err != nil {
			r.BadDates++
		}
	}
	if date == 0 {
		return collection.NoDate
	}
	return date
}
