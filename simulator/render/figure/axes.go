package figure

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// An axis is a range of values. Its labels go with its ticks, and are empty for minor ones.
type axis struct {
	low, high float64
	log       bool
	ticks     []float64
	labels    []string
}

// share is how far along the axis a value lies.
func (a axis) share(value float64) float64 {
	if a.log {
		return math.Log(value/a.low) / math.Log(a.high/a.low)
	}
	return (value - a.low) / (a.high - a.low)
}

func (a *axis) tick(value float64, label string) {
	a.ticks, a.labels = append(a.ticks, value), append(a.labels, label)
}

// largest bounds the values on an axis, so that their differences are finite.
const largest = 1e300

func onScale(value float64) bool { return math.Abs(value) <= largest }

// valueAxis spans the finite ones of some values, with a little room and about so many ticks.
func valueAxis(ticks int, values ...float64) axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if onScale(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	if low > high {
		low, high = 0, 1
	}
	room := (high - low) / 25
	if size := max(math.Abs(low), math.Abs(high)); room <= max(size*1e-9, 1/largest) { // all the same
		room = max(size/10, 0.1)
	}
	a := axis{low: low - room, high: high + room}
	a.tickEvenly(a.low, (a.high-a.low)/float64(ticks))
	return a
}

// tickEvenly marks the multiples of 1, 2 or 5 times a power of ten, from a value on and roughly so far apart.
func (a *axis) tickEvenly(from, rough float64) {
	power := math.Floor(math.Log10(rough))
	step := math.Pow(10, power)
	switch {
	case rough > 7*step:
		step, power = 10*step, power+1
	case rough > 3*step:
		step *= 5
	case rough > 1.5*step:
		step *= 2
	}
	for n := int(math.Ceil(from / step)); float64(n)*step <= a.high; n++ {
		value := float64(n) * step
		label := strconv.FormatFloat(value, 'g', 10, 64)
		if math.Abs(power) < 6 {
			label = strconv.FormatFloat(value, 'f', max(0, -int(power)), 64)
		}
		a.tick(value, strings.Replace(label, "-", "−", 1))
	}
}

const (
	postsSeen   = "Posts seen"
	longHistory = 30
)

// postAxis counts posts from the first. A long one is logarithmic, since what counts happens early.
func postAxis(last float64, long bool) axis {
	a := axis{low: 1, high: max(last, 2), log: long}
	a.tick(1, "1")
	if !long {
		a.tickEvenly(2, max(1, a.high/5))
		return a
	}
	for power := 1.0; power <= last; power *= 10 {
		for _, digit := range []float64{2, 5, 10} {
			switch value := digit * power; {
			case value > last:
			case digit == 10 || last <= 300:
				a.tick(value, humanize.Comma(int64(value)))
			default:
				a.tick(value, "")
			}
		}
	}
	return a
}
