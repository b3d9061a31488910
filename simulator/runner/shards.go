package runner

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"earlymark/harness/replay"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// MaxShards is the limit on [Options.Shards].
const MaxShards = 1000

func (r *Runner) shardCount(run *Run) int {
	if !run.Description.Independent {
		return 1
	}
	return max(1, r.Shards)
}

func (r *Runner) noteUnsharded() {
	for _, run := range r.Runs {
		if run != nil && run.Err == nil && r.shardCount(run) < r.Shards {
			r.Display.Notef("run %q is replayed whole, since its plugin does not declare its subjects independent", run.Name)
		}
	}
}

// shards lists the parts in which a run replays a set. One part is the whole.
func (r *Runner) shards(run *Run, set *Set) []replay.Shard {
	shards := make([]replay.Shard, max(1, min(r.shardCount(run), len(set.Subjects))))
	for i := range shards {
		shards[i] = replay.Shard{Index: i, Count: len(shards)}
	}
	return shards
}

// ofShard is the words that follow a set's name.
func ofShard(shard replay.Shard) string {
	if shard.Whole() {
		return ""
	}
	return fmt.Sprintf(" (shard %d of %d)", shard.Index+1, shard.Count)
}

// merge stores the shards' traces as the one that a whole replay gives, under the same key, so that
// no later command can tell or needs to. Its times are the shards' added up.
func (r *Runner) merge(ctx context.Context, run *Run, set *Set, shards []replay.Shard, key string) (Replayed, error) {
	parts, errs := make([]Replayed, len(shards)), make([]error, len(shards))
	var wg sync.WaitGroup
	for i, shard := range shards {
		wg.Go(func() { parts[i], errs[i] = r.Trace(ctx, run, set, shard) })
	}
	wg.Wait()
	if err := cmp.Or(errs...); err != nil {
		return Replayed{}, err
	}
	var traces []*trace.Trace
	var cost result.Cost
	for _, part := range parts {
		traces = append(traces, part.Trace)
		cost = result.Cost{
			Wall: cost.Wall + part.Cost.Wall, CPU: cost.CPU + part.Cost.CPU,
			PeakMemory: max(cost.PeakMemory, part.Cost.PeakMemory), Unconfined: cost.Unconfined || part.Cost.Unconfined,
		}
	}
	whole := replay.Merge(set.Collection, traces)
	if err := r.Store.PutStep(key, whole, cost); err != nil {
		return Replayed{}, failed("in replay", err)
	}
	for _, part := range parts {
		r.Store.DropTrace(part.Key)
	}
	return Replayed{key, whole, cost}, nil
}
