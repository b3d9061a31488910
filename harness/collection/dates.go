package collection

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	errDate = errors.New("the date is not understood; write it like 2020-03-01 10:00:00, " +
		"with any zone like +02:00")
	errAmbiguousDate = errors.New("the dates could be day/month or month/day; write them like 2020-03-01 10:00:00")
	errAmbiguousYear = errors.New("the dates could start or end with the year; write them like 2020-03-01 10:00:00")

	dayFirst   = sync.OnceValue(func() []string { return layouts("2/1/2006", "2/1/06", "2-1-2006", "2.1.06", "2-Jan-06") })
	monthFirst = sync.OnceValue(func() []string { return layouts("1/2/2006", "1/2/06", "1-2-2006", "2.1.06", "2-Jan-06") })
	yearFirst  = sync.OnceValue(func() []string { return layouts("06/1/2", "06.1.2", "06-Jan-2") })
)

// layouts crosses the ways to write a day, a time and a zone. unclear are days that have another reading.
func layouts(unclear ...string) []string {
	days := []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2 Jan 2006", "2 January 2006",
		"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "2-Jan-2006", "Mon, 2 Jan 2006",
	}
	list := []string{time.RubyDate, time.ANSIC}
	for _, day := range append(days, unclear...) {
		list = append(list, day)
		for _, gap := range []string{" ", "T", ", "} {
			for _, clock := range []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM"} {
				for _, zone := range []string{"", "Z07:00", "Z0700", " Z07:00", " Z0700", "Z07"} {
					list = append(list, day+gap+clock+zone)
				}
			}
		}
	}
	return list
}

// readDates reads one file's dates. A date without a zone is UTC, and an empty one is NoDate.
// Whether 01/02/2020 is in January must follow from the file's other dates. With an error comes
// the index of the date at fault.
func readDates(n int, text func(i int) string) ([]Date, int, error) {
	byDay := dateParser{all: dayFirst}
	dates, failed := byDay.parseAll(n, text)
	if failed < 0 && slices.ContainsFunc(byDay.recent, func(layout string) bool { return !strings.Contains(layout, "2006") }) {
		// Days of the month that are taken for years spread a history over decades.
		byYear := dateParser{all: yearFirst}
		if others, otherFailed := byYear.parseAll(n, text); otherFailed < 0 && 2*period(others) < period(dates) {
			return nil, firstDifference(dates, others), errAmbiguousYear
		}
	}
	if failed < 0 && !slices.ContainsFunc(byDay.recent, func(layout string) bool { return !slices.Contains(monthFirst(), layout) }) {
		return dates, 0, nil
	}
	byMonth := dateParser{all: monthFirst}
	others, otherFailed := byMonth.parseAll(n, text)
	switch {
	case failed >= 0 && otherFailed >= 0:
		return nil, max(failed, otherFailed), errDate
	case failed >= 0:
		return others, 0, nil
	case otherFailed < 0 && !slices.Equal(dates, others):
		return nil, firstDifference(dates, others), errAmbiguousDate
	}
	return dates, 0, nil
}

// firstDifference is the index at which two unequal readings part.
func firstDifference(a, b []Date) (i int) {
	for a[i] == b[i] {
		i++
	}
	return i
}

// period is the time from the first to the last of some dates, not all of them NoDate.
func period(dates []Date) Date {
	known := slices.DeleteFunc(slices.Clone(dates), func(d Date) bool { return d == NoDate })
	return slices.Max(known) - slices.Min(known)
}

// stamp joins a day and a time of day that a file keeps apart. Either may also be the whole date.
func stamp(date, clock string) string {
	if date != "" && strings.Contains(clock, ":") && !strings.Contains(date, ":") {
		return date + " " + clock
	}
	return cmp.Or(date, clock)
}

// ParseDate reads one date, in any spelling that has a single meaning.
func ParseDate(text string) (Date, error) {
	dates, _, err := readDates(1, func(int) string { return text })
	if err != nil {
		return NoDate, err
	}
	return dates[0], nil
}

type dateParser struct {
	all func() []string
	// recent are the layouts that have worked, which spares trying them all.
	recent []string
}

func (p *dateParser) parseAll(n int, text func(int) string) (dates []Date, failed int) {
	dates = make([]Date, n)
	for i := range dates {
		var ok bool
		if dates[i], ok = p.parse(text(i)); !ok {
			return nil, i
		}
	}
	return dates, -1
}

func (p *dateParser) parse(text string) (Date, bool) {
	if text == "" {
		return NoDate, true
	}
	// eRisk's own spelling is two bytes from RFC 3339, which the library reads several times faster.
	if len(text) == len(time.DateTime) && text[10] == ' ' {
		var standard [len(time.DateTime) + 1]byte
		copy(standard[:], text)
		standard[10], standard[len(text)] = 'T', 'Z'
		var t time.Time
		if t.UnmarshalText(standard[:]) == nil {
			return DateOf(t), true
		}
	}
	const longest = 64
	if len(text) > longest {
		return NoDate, false
	}
	// Smaller numbers may be a spreadsheet's count of days, and are not guessed at.
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 1e8 && seconds < 1e13 {
		if at := strings.IndexAny(text, "eE"); at >= 0 && at < 9 { // a spreadsheet has rounded it, as to 1.58E+09
			return NoDate, false
		}
		if seconds >= 1e11 {
			return Date(seconds * 1e3), true // milliseconds
		}
		return Date(seconds * 1e6), true
	}
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), " UTC"), " GMT")
	for _, layout := range p.recent {
		if t, err := time.Parse(layout, text); err == nil {
			return DateOf(t), true
		}
	}
	for _, layout := range p.all() {
		if t, err := time.Parse(layout, text); err == nil {
			p.recent = append(p.recent, layout)
			return DateOf(t), true
		}
	}
	return NoDate, false
}
