package figure

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

func newAxis(label string, low, high float64, ticks []plot.Tick) plot.Axis {
	a := plot.Axis{Min: low, Max: high, Scale: plot.LinearScale{}, LineStyle: stroke(muted, 0.5)}
	a.Label.Text, a.Label.Padding, a.Label.Position = label, 3, draw.PosCenter
	a.Label.TextStyle = draw.TextStyle{Color: ink, Font: body.face().Font, XAlign: draw.XCenter, Handler: plot.DefaultTextHandler}
	a.Tick.Label = draw.TextStyle{Color: muted, Font: small.face().Font, Handler: plot.DefaultTextHandler}
	a.Tick.LineStyle, a.Tick.Length, a.Tick.Marker = a.LineStyle, 2.5, plot.ConstantTicks(ticks)
	return a
}

// largest bounds the values on an axis, so that their differences are finite.
const largest = 1e300

// valueAxis spans the finite ones of some values, with a little room and about so many ticks.
func valueAxis(label string, ticks int, values ...[]float64) plot.Axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, list := range values {
		for _, value := range list {
			if math.Abs(value) <= largest {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	if low > high {
		low, high = 0, 1
	}
	room := (high - low) / 25
	if size := max(math.Abs(low), math.Abs(high)); room <= max(size*1e-9, 1/largest) { // all the same
		room = max(size/10, 0.1)
	}
	return newAxis(label, low-room, high+room, evenTicks(low-room, high+room, ticks))
}

// evenTicks are the multiples of 1, 2 or 5 times a power of ten.
func evenTicks(low, high float64, about int) []plot.Tick {
	rough := (high - low) / float64(about)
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
	var ticks []plot.Tick
	for n := int(math.Ceil(low / step)); float64(n)*step <= high; n++ {
		value := float64(n) * step
		text := strconv.FormatFloat(value, 'g', 10, 64)
		if math.Abs(power) < 6 {
			text = strconv.FormatFloat(value, 'f', max(0, -int(power)), 64)
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: strings.Replace(text, "-", "−", 1)})
	}
	return ticks
}

const (
	postsSeen   = "Posts seen"
	longHistory = 30
)

// postAxis counts posts from the first. A long one is logarithmic, since what counts happens early.
func postAxis(label string, last float64, long bool) plot.Axis {
	last = max(last, 2)
	ticks := []plot.Tick{{Value: 1, Label: "1"}}
	if !long {
		for _, t := range evenTicks(0, last, min(5, int(last))) {
			if t.Value > 1 {
				ticks = append(ticks, t)
			}
		}
		return newAxis(label, 1, last, ticks)
	}
	for power := 1.0; power <= last; power *= 10 {
		for _, digit := range []float64{2, 5, 10} {
			t := plot.Tick{Value: digit * power}
			if digit == 10 || last <= 300 {
				t.Label = humanize.Comma(int64(t.Value))
			}
			if t.Value <= last {
				ticks = append(ticks, t)
			}
		}
	}
	a := newAxis(label, 1, last, ticks)
	a.Scale = plot.LogScale{}
	return a
}
