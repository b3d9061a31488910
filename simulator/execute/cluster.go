package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"earlymark/simulator/plan"
	"earlymark/simulator/slurm"
	"earlymark/simulator/store"
)

// Slurm says how to send steps to a cluster.
type Slurm struct {
	// Command gives the line for sh that does a step on another machine.
	Command func(*plan.Step) string
	// Sbatch are arguments for every job, and Training further ones for the trainings.
	Sbatch, Training []string
}

// lag is how long a file written on one machine may take to show on another: NFS's default.
const lag = time.Minute

// Send has Slurm do the plugins' work towards some goals, which leaves merging, tuning and ranking for here.
func (e *Executor) Send(ctx context.Context, s Slurm, goals []*plan.Step) error {
	campaign, err1 := filepath.Abs(e.Campaign.Path)
	out, err2 := filepath.Abs(e.Out)
	queue := slurm.Queue{Name: "earlymark-" + store.Key(campaign, out)[:8], Logs: filepath.Join(out, "logs", "slurm"), Display: e.Display}
	if err := cmp.Or(err1, err2, queue.Drain(ctx)); err != nil {
		return err
	}
	missing := slices.DeleteFunc(e.Announce(goals), func(s Status) bool { return s.Stored })
	var tasks []*slurm.Task
	taskOf := map[*plan.Step]*slurm.Task{}
	for _, step := range missing {
		task := &slurm.Task{Label: fmt.Sprintf("run %q: %s", step.Run.Name, step.Name), Command: s.Command(step.Step), Sbatch: s.Sbatch}
		task.After = taskOf[step.After]
		if step.Makes == plan.Model {
			task.Sbatch = slices.Concat(s.Sbatch, s.Training)
		}
		tasks, taskOf[step.Step] = append(tasks, task), task
	}
	if err := queue.Run(ctx, tasks); err != nil {
		return err
	}
	deadline := time.Now().Add(lag)
	for i, step := range missing { // a training comes before its replays
		_, _ = once(&e.outputs, step.Step, func() (plan.Output, error) { return e.accept(ctx, step.Step, tasks[i].Failure, deadline) })
	}
	return nil
}

// accept takes the output of a step that was done elsewhere, so that it is not done again here.
func (e *Executor) accept(ctx context.Context, step *plan.Step, failure error, deadline time.Time) (plan.Output, error) {
	model, err := e.Outputs(ctx, step.Model)
	if err != nil {
		return plan.Output{}, err
	}
	out, err := e.stored(step, model[0])
	for ; err != nil && failure == nil && time.Now().Before(deadline) && ctx.Err() == nil; out, err = e.stored(step, model[0]) {
		time.Sleep(time.Second)
	}
	if err != nil {
		failure = cmp.Or(failure, fmt.Errorf("the task ended well but left nothing in %s; all machines must share that folder", e.Out))
	} else if !e.Fresh && !e.Retrain {
		failure = nil
	}
	return out, failed(step, failure)
}

// Task does one step for a command elsewhere. It never trains for a replay, or every shard would.
func (e *Executor) Task(ctx context.Context, step *plan.Step) error {
	e.logSuffix = " " + step.Name
	if _, err := e.modelOf(step); err != nil {
		return errors.New("has no model yet; its training must finish first")
	}
	e.Announce([]*plan.Step{step})
	_, err := e.Outputs(ctx, step)
	if _, missing := e.find(step, plan.Output{}); err != nil && step.Makes == plan.Model && missing == nil {
		e.Store.DropDrafts(step.Key)
		return nil // another attempt finished first, and cleared this one's draft away
	}
	return err
}
