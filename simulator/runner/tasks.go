package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"earlymark/harness/replay"
	"earlymark/simulator/store"
)

// A Task is a piece of a campaign that another process can do, on any machine that shares the
// results folder: a run's training, or its replay of a shard.
type Task struct {
	Run *Run
	// Set is nil for training.
	Set   *Set
	Shard replay.Shard
}

func (t Task) String() string {
	if t.Set == nil {
		return "training"
	}
	return "replay of " + t.Set.Name + ofShard(t.Shard)
}

// Key is made of the plugin, its settings and the data, so two machines that agree on it do the
// same work.
func (t Task) Key() string {
	key := t.Run.system
	if t.Set != nil {
		key = store.Key(key, t.Set.digest)
	}
	return key[:12]
}

// Tasks lists what the store lacks, each piece once, and a training before the replays that need it.
func (r *Runner) Tasks(ctx context.Context) []Task {
	var tasks []Task
	seen := map[[2]string]bool{}
	for _, run := range r.Runs {
		if run.Err != nil {
			continue
		}
		sets := slices.Concat([]*Set{nil, run.TuneOn}, r.Data.Tests)
		for _, set := range sets {
			task := Task{Run: run, Set: set}
			id := [2]string{run.System(), task.Key()}
			if seen[id] {
				continue
			}
			if seen[id] = true; (set == nil || !r.Fresh) && r.stored(ctx, task) {
				continue
			}
			parts := []replay.Shard{{}}
			if set != nil {
				parts = r.shards(run, set)
			}
			for _, task.Shard = range parts {
				if r.Fresh || !r.stored(ctx, task) {
					tasks = append(tasks, task)
				}
			}
		}
	}
	return tasks
}

// stored reports whether a task's result is in the store, if only as part of a whole trace.
func (r *Runner) stored(ctx context.Context, task Task) bool {
	if trained := r.HasModel(task.Run); task.Set == nil || !trained {
		return trained
	}
	return slices.ContainsFunc([]replay.Shard{task.Shard, {}}, func(shard replay.Shard) bool {
		key, err := r.TraceKey(ctx, task.Run, task.Set, shard)
		_, _, found := r.Store.Trace(key)
		return found || err != nil // a model that cannot be read is for Evaluate to report
	})
}

// Do carries out one task. It never trains for a replay, or every shard would.
func (r *Runner) Do(ctx context.Context, task Task) (err error) {
	run := task.Run
	r.logSuffix = " " + task.String()
	switch {
	case task.Set == nil:
		_, err = r.Model(ctx, run)
		if err != nil && run.Err == nil && run.TrainOn != nil && r.HasModel(run) {
			return nil // another attempt finished first, and cleared this one's draft away
		}
	case run.Err != nil:
		err = run.Err
	case !r.HasModel(run):
		err = errors.New("has no model yet; its training must finish first")
	case !task.Shard.Whole() && !run.Description.Independent:
		err = errors.New("cannot be split into shards, since its plugin does not declare its subjects independent")
	default:
		_, err = r.Trace(ctx, run, task.Set, task.Shard)
	}
	return err
}

// lag is how long a file written on one machine may take to show on another: NFS's default.
const lag = time.Minute

// Accept takes in how tasks ended that were done elsewhere, each with nil or its failure. Evaluate
// then uses their results or reports their failures, and does none of them again.
func (r *Runner) Accept(ctx context.Context, tasks []Task, failures []error) {
	deadline := time.Now().Add(lag)
	for i, task := range tasks {
		failure := failures[i]
		stored := r.stored(ctx, task)
		for ; !stored && failure == nil && time.Now().Before(deadline) && ctx.Err() == nil; stored = r.stored(ctx, task) {
			time.Sleep(time.Second)
		}
		if !stored {
			failure = cmp.Or(failure, fmt.Errorf("the task ended well but left nothing in %s; all machines must share that folder", r.Out))
		} else if task.Set == nil || !r.Fresh {
			continue
		}
		if failure != nil {
			failure = failed("in "+task.String(), failure)
		}
		if task.Set == nil {
			r.models.settle(r.modelDir(task.Run), Model{}, failure)
		} else if key, err := r.TraceKey(ctx, task.Run, task.Set, task.Shard); err == nil {
			t, cost, found := r.Store.Trace(key)
			if found || failure != nil {
				r.traces.settle(key, Replayed{key, t, cost}, failure)
			}
		}
	}
}
