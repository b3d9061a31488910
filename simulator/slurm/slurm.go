// Package slurm hands commands to Slurm as job arrays, and says how each ended.
//
// It is no scheduler, and keeps no state: a task is an ordinary command, and all jobs of one piece
// of work share a name by which the queue is asked for them. It needs only sbatch, squeue and
// scancel, since many clusters have no accounting database.
package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"earlymark/simulator/progress"
)

// A Task is a command for one element of a job array.
type Task struct {
	// Label names it in messages.
	Label string
	// Command is a line for sh.
	Command string
	// Sbatch are extra arguments for sbatch, which [Check] has passed.
	Sbatch []string
	// After, if not nil, is an earlier task that must succeed first.
	After *Task
	// Failure is set by [Queue.Run] unless Slurm says that the task succeeded.
	Failure error

	id, state string
}

// A Queue is the user's jobs of one name.
type Queue struct {
	Name string
	// Logs is the folder, on a shared file system, for the tasks' output.
	Logs    string
	Display *progress.Display
}

// Drain waits for the jobs that an earlier command left behind, so that none is submitted twice.
// If ctx ends, it cancels them.
func (q Queue) Drain(ctx context.Context) error {
	states, err := q.states(ctx)
	if err != nil || active(states) == 0 {
		return err
	}
	q.Display.Notef("Slurm still has %d of an earlier command's tasks; waiting for them first", active(states))
	return q.wait(ctx, active)
}

// Run submits tasks and waits until all have ended. If ctx ends, or not all can be submitted, it
// cancels them.
func (q Queue) Run(ctx context.Context, tasks []*Task) error {
	if len(tasks) == 0 {
		return nil
	}
	if err := q.submit(ctx, tasks); err != nil {
		if tasks[0].id != "" || ctx.Err() != nil {
			q.cancel(ctx)
		}
		return err
	}
	err := q.wait(ctx, func(states map[string]string) (left int) {
		for _, t := range tasks {
			state, listed := states[t.id]
			if !listed {
				continue
			}
			if state != t.state && ended(state) && state != completed && (t.After == nil || t.After.state == completed) {
				q.Display.Notef("%s ended as %s (Slurm task %s)", t.Label, state, t.id)
			}
			if t.state = state; !ended(state) {
				left++
			}
		}
		return left
	})
	for _, t := range tasks {
		t.Failure = q.failure(t)
	}
	return err
}

// cancel goes by name, which also finds a job whose sbatch was interrupted before it told the id.
func (q Queue) cancel(ctx context.Context) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer stop()
	if _, err := call(ctx, "", "scancel", q.filter()...); err != nil {
		q.Display.Notef("%v; cancel the jobs with: scancel --me --name=%s", err, q.Name)
		return
	}
	q.Display.Notef("the Slurm jobs are cancelled")
}

func (q Queue) filter() []string {
	return []string{"--name=" + q.Name, fmt.Sprint("--user=", os.Getuid())}
}

// call runs one of Slurm's programs, without the user's defaults that would hide jobs from it.
func call(ctx context.Context, input, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), unwantedDefault.MatchString)
	var complaint strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	output, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("cannot find Slurm's %s; use a machine from which jobs can be submitted", program)
	case err != nil:
		return "", fmt.Errorf("%s failed: %s", program, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(output), nil
}
