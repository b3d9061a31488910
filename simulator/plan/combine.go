package plan

import (
	"context"
	"errors"
	"fmt"

	"earlymark/harness/combine"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// scoreByMembers adds the steps that make a run of other runs' traces.
func (p *Plan) scoreByMembers(r *Replicate, s *split) error {
	run := r.Run
	r.Provenance = result.NewProvenance(result.FromReplay)
	r.Provenance.Plugin, r.Provenance.Version, r.Provenance.Seed = "combine", fmt.Sprint(run.Method.Version), s.seed
	r.Provenance.Options = map[string]any{"method": run.Method.Name, "runs": run.Combine}
	var held []Answer
	for _, member := range run.Members {
		m, err := p.replicate(member, s)
		if err != nil {
			return fmt.Errorf("run %q: %w", member.Name, err)
		}
		if member.Err != nil {
			run.Err = fmt.Errorf("needs run %q, which %w", member.Name, member.Err)
			return nil
		}
		r.Members, r.Provenance.Cache = append(r.Members, m), r.Provenance.Cache || m.Provenance.Cache
		if m.TrainedOn != nil && m.trainedOn() > r.trainedOn() {
			r.TrainedOn = m.TrainedOn
		}
		r.seen = r.seen || m.seen
		r.validation.TrainedOn = max(r.validation.TrainedOn, m.validation.TrainedOn)
		r.validation.Overlap = max(r.validation.Overlap, m.validation.Overlap)
		answer := Answer{Trace: m.held}
		if run.Method.UsesAlerts {
			answer = m.validation
		}
		if answer.Trace != nil {
			held = append(held, answer)
		}
	}
	validated := len(held) == len(run.Members)
	if run.Method.Learns {
		if r.TunedOn = s.held; !validated {
			return errors.New(`a learned combination needs scores on subjects that its runs did not train on; ` +
				`add folds = 5 or, for a trained folder, a [validation] set of others, or use method = "mean"`)
		}
		parts, err := s.parts()
		if err != nil {
			return err
		}
		r.Model, r.held = p.fit(run, s, held), p.fitApart(run, s, held, parts)
	} else if r.Model = p.fit(run, s, nil); validated {
		r.held = p.combine(run, s, r.Model, held)
	}
	for i := range p.Data.Tests {
		var answers []Answer
		for _, m := range r.Members {
			answer := m.Answers[i]
			if !run.Method.UsesAlerts { // so that the member need not be tuned for this
				answer.Schedule = nil
			}
			answers = append(answers, answer)
		}
		r.tests = append(r.tests, p.combine(run, s, r.Model, answers))
	}
	return nil
}

func needsOf(answers []Answer) (needs []*Step) {
	for _, a := range answers {
		needs = append(needs, a.Trace, a.Schedule)
	}
	return needs
}

// members reads the outputs of needsOf, and adds up their costs.
func (p *Plan) members(outputs []Output) (members []combine.Member, sum Output) {
	counted := map[*trace.Trace]bool{}
	for ; len(outputs) > 1; outputs = outputs[2:] {
		t := outputs[0].Trace
		members = append(members, combine.Member{Trace: t, Alerts: p.Campaign.Task.Decide(t, outputs[1].Schedule, t.Classes).Alerts})
		if !counted[t] { // members that differ only in schedule were paid for once
			sum.Training, sum.Replay = sum.Training.Plus(outputs[0].Training), sum.Replay.Plus(outputs[0].Replay)
		}
		counted[t] = true
	}
	return members, sum
}

// labels gives the validation subjects' classes as the runs number them.
func (run *Run) labels(s *split) []int { return s.held.Truth().LabelsAmong(run.Classes) }

// fit makes a run's combiner, from the members' validation scores if it learns.
func (p *Plan) fit(run *Run, s *split, held []Answer) *Step {
	inputs := Inputs{"fit": fmt.Sprint(run.Method.Name, len(run.Members))}
	return p.add(run, s, &Step{Name: "combining", Inputs: inputs, Needs: needsOf(held), Do: func(_ context.Context, job Job) (out Output, err error) {
		members, labels := make([]combine.Member, len(run.Members)), []int(nil)
		if held != nil {
			members, _ = p.members(job.Needs)
			labels = run.labels(s)
		}
		out.Combiner, err = run.Method.Fit(members, labels)
		out.Digest = store.Key(out.Combiner)
		return out, err
	}})
}

func (p *Plan) combine(run *Run, s *split, combiner *Step, answers []Answer) *Step {
	return p.add(run, s, &Step{Name: "combining", Needs: append(needsOf(answers), combiner), Do: func(_ context.Context, job Job) (_ Output, err error) {
		members, out := p.members(job.Needs)
		fitted := job.Needs[len(job.Needs)-1]
		out.Digest = fitted.Digest
		out.Trace, err = fitted.Combiner.Apply(members)
		return out, err
	}})
}

// fitApart combines each part of the validation subjects by what was learnt on the other parts.
func (p *Plan) fitApart(run *Run, s *split, held []Answer, parts []part) *Step {
	inputs := Inputs{"fit apart": fmt.Sprint(run.Method.Name, s.seed)}
	return p.add(run, s, &Step{Name: "combining", Inputs: inputs, Needs: needsOf(held), Do: func(_ context.Context, job Job) (Output, error) {
		members, out := p.members(job.Needs)
		among := func(places []int) (picked []combine.Member) {
			for _, m := range members {
				picked = append(picked, combine.Member{Trace: m.Trace.Pick(places)})
			}
			return picked
		}
		out.Trace = trace.New(len(s.held.Subjects), members[0].Trace.Classes)
		out.Trace.Finished = true
		for _, part := range parts {
			combiner, err := run.Method.Fit(among(part.rest), pick(run.labels(s), part.rest))
			if err != nil {
				return out, err
			}
			combined, err := combiner.Apply(among(part.held))
			if err != nil {
				return out, err
			}
			out.Trace.Put(part.held, combined)
		}
		return out, nil
	}})
}
