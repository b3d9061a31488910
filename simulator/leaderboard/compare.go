package leaderboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/result"
)

// A Comparison is the paired test of two runs on one measure.
type Comparison struct {
	// Board has the rules, with the measure as By, and no rows.
	Board *Board
	A, B  Row
	// Difference is A's value minus B's, with its 95% interval and two-sided p-value. All are NaN
	// if either value is undefined. The difference is significant exactly when the interval leaves out 0.
	Difference float64
	Interval   stats.Interval
	P          float64
	// Disagreements are the subjects that the runs answer differently: first those that only A gets
	// right, then those that only B does, then the rest, by how far apart the alerts are.
	Disagreements []Disagreement
}

// A Disagreement is a subject, as an index into the truth, and which runs are right about it.
// Where both are, they alert at different rounds.
type Disagreement struct {
	Subject        int
	ARight, BRight bool
}

// Significant reports whether the difference holds at the 5% level.
func (c *Comparison) Significant() bool { return c.P <= stats.Alpha }

// Compare tests two runs of a board against each other on the measure that ranks it.
func Compare(stored result.Board, nameA, nameB string, opt Options) (*Comparison, error) {
	b, err := prepare(stored, opt)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for _, name := range []string{nameA, nameB} {
		run, err := findRun(stored, name)
		if err != nil {
			return nil, err
		}
		rows = append(rows, b.score(run))
	}
	c := &Comparison{Board: b, A: rows[0], B: rows[1], Difference: b.value(rows[0]) - b.value(rows[1])}
	c.Interval, c.P = stats.Interval{math.NaN(), math.NaN()}, math.NaN()
	c.findDisagreements()
	if math.IsNaN(c.Difference) {
		return c, nil
	}
	study := b.study()
	draws := study.Bootstrap(b.entrants(rows), []metrics.Measure{b.By})
	x, y := draws[0][0], draws[1][0]
	c.A.Intervals = map[string]stats.Interval{b.By.Name: study.Interval(b.value(c.A), x)}
	c.B.Intervals = map[string]stats.Interval{b.By.Name: study.Interval(b.value(c.B), y)}
	difference := study.Subtract(c.Difference, x, y)
	c.Interval, c.P = difference.Interval(), difference.P()
	return c, nil
}

func findRun(b result.Board, name string) (result.Entry, error) {
	var names []string
	for _, run := range b.Runs {
		switch {
		case run.Name == name && run.Error != "":
			return run, fmt.Errorf("run %q failed, so it has nothing to compare; repeat it", name)
		case run.Name == name:
			return run, nil
		}
		names = append(names, run.Name)
	}
	return result.Entry{}, fmt.Errorf("board %q has no run %q (it has: %s)", b.Name, name, strings.Join(names, ", "))
}

func (c *Comparison) findDisagreements() {
	x, y, classify := c.A.Answers, c.B.Answers, c.A.Classes != nil
	for subject, label := range c.Board.Truth.Labels {
		same := x[subject] == y[subject]
		right := func(answer int) bool { return (answer > 0) == (label == 1) }
		if classify {
			same = strings.EqualFold(c.A.Classes[x[subject]], c.B.Classes[y[subject]])
			right = func(answer int) bool { return answer == label }
		}
		if !same {
			c.Disagreements = append(c.Disagreements, Disagreement{subject, right(x[subject]), right(y[subject])})
		}
	}
	kinds := []Disagreement{{ARight: true}, {BRight: true}, {ARight: true, BRight: true}, {}}
	kind := func(d Disagreement) int { return slices.Index(kinds, Disagreement{0, d.ARight, d.BRight}) }
	apart := func(d Disagreement) int {
		if classify || d.ARight != d.BRight {
			return 0
		}
		return max(x[d.Subject]-y[d.Subject], y[d.Subject]-x[d.Subject])
	}
	slices.SortStableFunc(c.Disagreements, func(d, e Disagreement) int {
		return cmp.Or(cmp.Compare(kind(d), kind(e)), cmp.Compare(apart(e), apart(d)))
	})
}
