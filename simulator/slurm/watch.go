package slurm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"earlymark/harness/host"
	"earlymark/harness/textfile"
	"earlymark/simulator/render"
)

const completed = "COMPLETED"

// ended leaves out the states from which a job goes on, such as SUSPENDED and REQUEUED.
func ended(state string) bool {
	return slices.Contains([]string{
		completed, "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED", "BOOT_FAIL", "DEADLINE",
	}, state)
}

func active(states map[string]string) int { return len(states) - lo.CountBy(lo.Values(states), ended) }

// states gives each task's state by id. Slurm lists an ended one for some minutes.
func (q Queue) states(ctx context.Context) (map[string]string, error) {
	output, err := call(ctx, "", "squeue", append(q.filter(), "--noheader", "--all", "--array", "--states=all", "--format=%i %T")...)
	states := map[string]string{}
	for line := range strings.Lines(output) {
		if words := strings.Fields(line); len(words) == 2 {
			states[words[0]] = words[1]
		}
	}
	return states, err
}

// outage is how long the controller may be away before we stop waiting. The jobs go on.
const outage = 30 * time.Minute

// wait looks at the queue until no task is left, ever less often, to spare the controller.
func (q Queue) wait(ctx context.Context, left func(states map[string]string) int) (err error) {
	shown := q.Display.Start("Slurm")
	defer func() { shown.End(err) }()
	started, heard, most, failing := time.Now(), time.Now(), 0, false
	for {
		states, err := q.states(ctx)
		switch {
		case ctx.Err() != nil:
			q.cancel(ctx)
			return context.Cause(ctx)
		case err == nil:
			count := left(states)
			if count == 0 {
				return nil
			}
			heard, most = time.Now(), max(most, count)
			shown.Update(int64(most-count), int64(most), textfile.Count(count, "task")+" to go")
		case time.Since(heard) > outage:
			return fmt.Errorf("%w; the jobs go on, and the same command takes them up", err)
		case !failing:
			q.Display.Notef("%v; trying for up to %v", err, outage)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-time.After(min(250*time.Millisecond+time.Since(started)/20, 30*time.Second)):
		}
	}
}

func (q Queue) failure(t *Task) error {
	if t.state == completed {
		return nil
	}
	failure := &host.Failure{Cause: fmt.Sprintf("Slurm task %s ended as %s", t.id, t.state), Log: filepath.Join(q.Logs, t.id+".log")}
	if !ended(t.state) {
		failure.Cause = fmt.Sprintf("Slurm task %s left the queue unfinished", t.id)
	}
	text, _ := os.ReadFile(failure.Log) // a task that never started has none
	for line := range strings.Lines(strings.ToValidUTF8(string(text), "")) {
		failure.Tail = append(failure.Tail, render.Visible(strings.TrimRight(line, "\n")))
	}
	const lines = 16 // room for the end of a plugin's own log
	failure.Tail = failure.Tail[max(0, len(failure.Tail)-lines):]
	return failure
}
