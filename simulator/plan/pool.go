package plan

import (
	"context"

	"earlymark/harness/trace"
)

// pool joins the folds' traces into one of all training subjects, each scored by the model that
// did not see it.
func (p *Plan) pool(run *Run, s *split, folds []*Step) *Step {
	return p.add(run, s, &Step{
		Name: "pooling", Inputs: Inputs{"pool": s.held.digest}, Needs: folds,
		Do: func(_ context.Context, job Job) (Output, error) {
			pooled := Output{Trace: trace.New(len(s.held.Subjects), job.Needs[0].Trace.Classes)}
			parts, _ := s.parts() // the folds were made of them
			pooled.Trace.Finished = true
			for i, fold := range job.Needs {
				pooled.Trace.Put(parts[i].held, fold.Trace)
				pooled.Training, pooled.Replay = pooled.Training.Plus(fold.Training), pooled.Replay.Plus(fold.Replay)
			}
			return pooled, nil
		},
	})
}
