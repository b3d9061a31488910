package leaderboard

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samber/lo"

	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// A schedule copies its trace, so a board's memory would otherwise grow with its runs times its posts.
func TestOneRunDecidesOnEachCore(t *testing.T) {
	cores := runtime.GOMAXPROCS(0)
	stored := earlyBoard([]int{1, 0}, lo.Times(4*cores, func(i int) result.Entry { return alerting(fmt.Sprint("run", i), 1, 0) })...)
	var deciding, calls, crowded atomic.Int64
	kind := *task.Early.Kind
	kind.Decide = func(t *trace.Trace, s *schedule.Schedule, known []string) task.Decisions {
		calls.Add(1)
		if deciding.Add(1) > int64(cores) {
			crowded.Add(1)
		}
		defer deciding.Add(-1)
		time.Sleep(5 * time.Millisecond)
		return task.Early.Decide(t, s, known)
	}
	stored.Task = task.Task{Kind: &kind}
	rank(t, stored, Options{NoStatistics: true})
	if crowded.Load() > 0 || calls.Load() < int64(len(stored.Runs)) {
		t.Errorf("%d of %d decisions began with all %d cores taken, for %d runs", crowded.Load(), calls.Load(), cores, len(stored.Runs))
	}
}
