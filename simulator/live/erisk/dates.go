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
	layout := "2006-01-02T15:04:05.000"
	if date%1000 != 0 {
		layout += "000"
	}
	return append(date.Time().AppendFormat(text, layout), zone...)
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
