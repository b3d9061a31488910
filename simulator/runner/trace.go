package runner

import (
	"context"
	"fmt"
	"os"

	"earlymark/harness/host"
	"earlymark/harness/replay"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Replayed is a finished trace in the store.
type Replayed struct {
	Key   string
	Trace *trace.Trace
	Cost  result.Cost
}

// TraceKey names a run's trace on a shard of a set. It needs the run's model, and trains it if need be.
func (r *Runner) TraceKey(ctx context.Context, run *Run, set *Set, shard replay.Shard) (string, error) {
	model, err := r.Model(ctx, run)
	key := store.Key("trace", run.system, model.Digest, set.digest)
	if !shard.Whole() {
		key = store.Key(key, shard.Index, shard.Count)
	}
	return key, err
}

// Trace returns a run's trace on a shard of a set, and replays what the store lacks of it.
func (r *Runner) Trace(ctx context.Context, run *Run, set *Set, shard replay.Shard) (Replayed, error) {
	key, err := r.TraceKey(ctx, run, set, shard)
	if err != nil {
		return Replayed{}, err
	}
	return r.traces.do(key, func() (Replayed, error) {
		unlock, err := r.lock(ctx, run, key)
		if err != nil {
			return Replayed{}, failed("in replay", err)
		}
		defer unlock()
		if !r.Fresh {
			if t, cost, found := r.Store.Trace(key); found {
				return Replayed{key, t, cost}, nil
			}
		}
		if shards := r.shards(run, set); shard.Whole() && len(shards) > 1 {
			return r.merge(ctx, run, set, shards, key)
		}
		replayed, err := r.replay(ctx, run, set, shard, key)
		if err != nil && set == run.TuneOn {
			return replayed, fmt.Errorf("while tuning on the %s set, %w", set.Name, failed("in replay", err))
		}
		if err != nil {
			return replayed, failed("in replay", err)
		}
		return replayed, nil
	})
}

func (r *Runner) replay(ctx context.Context, run *Run, set *Set, shard replay.Shard, key string) (Replayed, error) {
	model, err := r.Model(ctx, run)
	if err != nil {
		return Replayed{}, err
	}
	var journal *trace.Journal
	cost, err := r.work(ctx, run, host.Replaying, model.Dir, func(p *host.Process) (err error) {
		if journal, err = r.openJournal(run, set, key); err != nil {
			return err
		}
		defer journal.Close()
		if answered := journal.Trace.Rounds; answered > 0 && !journal.Trace.Finished {
			r.Display.Notef("run %q resumes the %s set%s at round %d", run.Name, set.Name, ofShard(shard), answered+1)
		}
		task := r.Display.Start(fmt.Sprintf("%s: replaying %s%s", run.Name, set.Name, ofShard(shard)))
		defer func() { task.End(err) }()
		if err := r.load(ctx, run, p); err != nil {
			return fmt.Errorf("while loading: %w", err)
		}
		return replay.Run(ctx, set.Collection, shard, p, journal, task.Update)
	})
	if err != nil {
		return Replayed{}, err
	}
	if r.Cluster {
		return Replayed{key, journal.Trace, cost}, r.publish(key, journal.Trace, cost)
	}
	return Replayed{key, journal.Trace, cost}, r.Store.KeepTrace(key, cost)
}

// openJournal starts anew where the journal cannot be resumed, or must not be.
func (r *Runner) openJournal(run *Run, set *Set, key string) (*trace.Journal, error) {
	var classes []string
	if r.Campaign.Task.ScorePerClass {
		classes = run.setup.Classes
	}
	path := r.draft(r.Store.JournalPath(key), !r.Fresh)
	if !r.Fresh {
		if journal, err := trace.OpenJournal(path, len(set.Subjects), classes); err == nil {
			return journal, nil
		}
	}
	_ = os.Remove(path) // if it stays, the next line says what is wrong with it
	return trace.OpenJournal(path, len(set.Subjects), classes)
}
