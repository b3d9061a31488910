package replay

import (
	"context"
	"slices"

	"earlymark/harness/sdk"
	"earlymark/harness/trace"
)

// A Feed shows rounds to one scorer, and adds its answers to those journals that lack them. What all
// have already goes out as catch-up.
//
// Past the journals' horizon, rounds are held back until a checkpoint. They then go out in order, with
// each subject's latest post to be scored and all others as catch-up. That a post is a subject's latest
// is thus told only once the official server would have shown it, and only to the ranking that follows.
type Feed struct {
	Scorer   sdk.Scorer
	Journals []*trace.Journal
	// Known, if not nil, is the same scorer's finished trace under another horizon. Its scores are not asked for again.
	Known *trace.Trace
	// Reused counts the posts whose scores came from Known.
	Reused int

	held []Round
}

func (f *Feed) horizon() trace.Horizon { return f.Journals[0].Trace.Horizon }

// Show takes the next round.
func (f *Feed) Show(ctx context.Context, r Round) error {
	switch h := f.horizon(); {
	case h.Includes(r.Number):
		return f.score(ctx, r, func(int) bool { return true })
	case h.Awaits(r.Number):
		if f.held = append(f.held, r.clone()); h.Ranks(r.Number) {
			return f.release(ctx)
		}
	}
	return nil
}

// release scores each subject's latest post among the rounds that were held back.
func (f *Feed) release(ctx context.Context) error {
	latest := make([]int, len(f.Journals[0].Trace.Subjects))
	for _, r := range f.held {
		for _, subject := range r.subjects {
			latest[subject] = r.Number
		}
	}
	for ; len(f.held) > 0; f.held = f.held[1:] {
		r := f.held[0]
		if err := f.score(ctx, r, func(subject int) bool { return latest[subject] == r.Number }); err != nil {
			return err
		}
	}
	return nil
}

// known gives a subject's scores from the earlier trace, which has alerts only up to its own horizon.
func (f *Feed) known(subject, round int) []float64 {
	if f.Known == nil || f.horizon().Includes(round) && !f.Known.Horizon.Includes(round) {
		return nil
	}
	return f.Known.In(subject, round)
}

// score has a round's wanted subjects scored. The posts keep their order, in as few calls as that allows.
func (f *Feed) score(ctx context.Context, r Round, wanted func(subject int) bool) error {
	lacks := func(j *trace.Journal) bool { return j.Trace.Rounds < r.Number }
	lacking, width := slices.ContainsFunc(f.Journals, lacks), f.Journals[0].Trace.Width()
	asked := func(place int) bool {
		return lacking && wanted(r.subjects[place]) && f.known(r.subjects[place], r.Number) == nil
	}
	scores, alerts := make([]float64, width*len(r.Posts)), make([]bool, len(r.Posts))
	for from, to := 0, 0; from < len(r.Posts); from = to {
		ask := asked(from)
		for to = from + 1; to < len(r.Posts) && asked(to) == ask; {
			to++
		}
		answer, err := f.Scorer.Score(ctx, sdk.Round{Number: r.Number, Posts: r.Posts[from:to], CatchUp: !ask})
		if err != nil {
			return &RoundError{r.Number, err}
		}
		if ask {
			copy(scores[from*width:], answer.Scores)
			copy(alerts[from:], answer.Alerts)
		}
	}
	if !lacking {
		return nil
	}
	step := trace.Step{Round: r.Number, Subjects: make([]int, 0, len(r.Posts)), Scores: make([]float64, 0, len(scores))}
	for _, place := range r.order {
		subject, own, alert := r.subjects[place], scores[place*width:][:width], alerts[place]
		if !wanted(subject) {
			continue
		}
		if known := f.known(subject, r.Number); known != nil {
			own, alert = known, f.Known.Subjects[subject].Alert == r.Number
			f.Reused++
		}
		step.Subjects, step.Scores = append(step.Subjects, subject), append(step.Scores, own...)
		if alert && f.horizon().Includes(r.Number) && f.Journals[0].Trace.Subjects[subject].Alert == 0 {
			step.Alerts = append(step.Alerts, subject)
		}
	}
	for _, j := range f.Journals {
		if lacks(j) {
			if err := j.Append(step); err != nil {
				return &RoundError{r.Number, err}
			}
		}
	}
	return nil
}
