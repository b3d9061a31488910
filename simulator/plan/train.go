package plan

import (
	"context"
	"fmt"

	"earlymark/harness/host"
	"earlymark/harness/replay"
	"earlymark/simulator/store"
)

// train has a run's plugin learn from a set. The fold is 0 for the model that meets the test sets.
func (p *Plan) train(run *Run, s *split, set *Set, fold int) *Step {
	pl, name := run.trainer, "training"
	if fold > 0 {
		name = fmt.Sprint("training for fold ", fold)
	}
	setup, inputs := run.setup(pl, s.seed)
	step := &Step{
		Name: name, Doing: name, Makes: Model, Task: Task{Set: Training, Fold: fold},
		Inputs: inputs.with(Inputs{"the training data": set.digest, "the training labels": store.Key(set.Truth().Labels)}),
		Do: func(ctx context.Context, job Job) (Output, error) {
			setup.Threads = job.Threads
			training := replay.Training(set.Collection, setup, pl.ValidationShare)
			training.Progress = job.Progress
			err := job.Plugin.Train(ctx, training)
			manifest := store.Manifest{Task: p.Campaign.Task, Classes: setup.Classes, TrainedOn: len(set.Subjects), Provenance: run.provenance(pl, s.seed)}
			return Output{Manifest: manifest}, err
		},
	}
	pl.assign(step, host.Training)
	return p.add(run, s, step)
}
