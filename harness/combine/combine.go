// Package combine makes one run of several runs' traces, whatever plugins gave them.
//
// Every method is a rule that sees one subject's rounds in order, and a whole trace is combined by
// the same loop as a growing one. So a combined score cannot depend on a later post or on another
// subject, and a live run cannot differ from a local one.
package combine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/schedule"
	"earlymark/harness/trace"
)

// Methods lists every method. The first is the default.
var Methods = []Method{learned, mean, vote}

// A Member is one of the runs that are combined.
type Member struct {
	Trace *trace.Trace
	// Alerts holds the round of the member's own alert on each subject, or 0. It is nil without rounds.
	Alerts []int
}

// A Method is a way to combine runs.
type Method struct {
	Name       string
	Definition string
	// Version changes whenever a score does.
	Version int
	// Learns says that Fit needs the members' traces of labelled subjects, which no member trained on.
	Learns bool
	// UsesAlerts says that the result depends on the members' schedules.
	UsesAlerts bool

	threshold func(members int) float64
	fit       func(members []Member, labels []int) (*regression, error) // nil unless it learns
	newRule   func(*Combiner) rule
}

// A rule appends the combined scores of one subject's next round.
type rule func(scores []float64, answers []answer) []float64

// An answer is what one member says of one subject in one round.
type answer struct {
	scores  []float64
	alerted bool // in this round or before
}

// Find picks a method by its name, in any letter case.
func Find(name string) (Method, error) {
	names := make([]string, len(Methods))
	for i, m := range Methods {
		if strings.EqualFold(m.Name, name) {
			return m, nil
		}
		names[i] = m.Name
	}
	return Method{}, fmt.Errorf("unknown method %q (choose from: %s)", name, strings.Join(names, ", "))
}

// Schedule is that of a combined run which neither names nor tunes one.
func (m Method) Schedule(members int) schedule.Spec {
	return schedule.Spec{Kind: "constant", Values: schedule.Values{"threshold": m.threshold(members)}}
}

func half(int) float64 { return 0.5 }

// A Combiner is a method made ready for certain members, in a certain order. It can be stored as JSON.
type Combiner struct {
	Method     string      `json:"method"`
	Members    int         `json:"members"`
	Regression *regression `json:"regression,omitempty"`
}

// Fit makes a combiner. Labels gives each subject's class: 0 or 1, or an index into the traces'
// classes. A method that does not learn only counts the members.
func (m Method) Fit(members []Member, labels []int) (*Combiner, error) {
	c := &Combiner{Method: m.Name, Members: len(members)}
	if len(members) == 0 {
		return nil, errors.New("there is no run to combine")
	}
	if !m.Learns {
		return c, nil
	}
	err := c.check(members)
	if err == nil {
		c.Regression, err = m.fit(members, labels)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Apply combines the rounds that all members have reached.
func (c *Combiner) Apply(members []Member) (*trace.Trace, error) {
	if err := c.check(members); err != nil {
		return nil, err
	}
	first := members[0].Trace
	t, rounds := trace.New(len(first.Subjects), first.Classes), first.Rounds
	t.Finished = true
	for _, m := range members {
		rounds, t.Finished = min(rounds, m.Trace.Rounds), t.Finished && m.Trace.Finished
	}
	t.Horizon = Horizon(members)
	f := c.Follow(len(t.Subjects), t.Classes)
	for round := 1; round <= rounds; round++ {
		t.Add(f.Next(members, round))
	}
	return t, nil
}

// Horizon is that of a combination: the nearest of its members'.
func Horizon(members []Member) (h trace.Horizon) {
	for _, m := range members {
		if own := m.Trace.Horizon; own.Posts > 0 && h.Includes(own.Posts) {
			h = own
		}
	}
	return h
}

// check refuses members that do not go with the combiner or with each other.
func (c *Combiner) check(members []Member) error {
	method, err := Find(c.Method)
	if err != nil {
		return err
	}
	if len(members) != c.Members {
		return fmt.Errorf("the combination was made for %d runs, not %d", c.Members, len(members))
	}
	for i, m := range members {
		if m.Trace == nil {
			return fmt.Errorf("member %d has no scores", i+1)
		}
		subjects, classes := len(members[0].Trace.Subjects), members[0].Trace.Classes
		if c.Regression != nil {
			classes = c.Regression.Classes
		}
		switch {
		case len(m.Trace.Subjects) != subjects:
			return fmt.Errorf("member %d has %d subjects and the first has %d", i+1, len(m.Trace.Subjects), subjects)
		case !slices.EqualFunc(m.Trace.Classes, classes, strings.EqualFold):
			return fmt.Errorf("member %d scores the classes %q, not %q; train all members on the same labels", i+1, m.Trace.Classes, classes)
		case method.UsesAlerts && classes == nil && len(m.Alerts) != subjects:
			return fmt.Errorf("member %d has no alerts, which the method %q needs", i+1, method.Name)
		}
	}
	return nil
}
