package plan

import (
	"context"
	"fmt"
	"os"

	"earlymark/harness/host"
	"earlymark/harness/replay"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
)

// MaxShards is the limit on [Options.Shards].
const MaxShards = 1000

// replay has a run's plugin score a set with a model, which may be nil. Shards are merged under the
// key of a whole replay, so that no later command can tell or needs to.
func (p *Plan) replay(run *Run, s *split, model *Step, set *Set, task Task) *Step {
	whole := p.replayShard(run, s, model, set, task, replay.Shard{})
	count := min(p.Shards, len(set.Subjects))
	if count <= 1 || !run.scorer.Independent {
		return p.add(run, s, whole)
	}
	whole.Plugin, whole.Posts = nil, 0
	for i := range count {
		task.Shard, task.Shards = i+1, count
		whole.Needs = append(whole.Needs, p.add(run, s, p.replayShard(run, s, model, set, task, replay.Shard{Index: i, Count: count})))
	}
	whole.Do = func(_ context.Context, job Job) (merged Output, _ error) {
		var traces []*trace.Trace
		for _, part := range job.Needs {
			traces, merged.Replay = append(traces, part.Trace), merged.Replay.Plus(part.Replay)
		}
		merged.Trace = replay.Merge(set.Collection, traces)
		return merged, nil
	}
	return p.add(run, s, whole)
}

func (p *Plan) replayShard(run *Run, s *split, model *Step, set *Set, task Task, shard replay.Shard) *Step {
	setup, inputs := run.setup(run.scorer, s.seed)
	name := set.Name
	if inputs["the data"] = set.digest; model != nil {
		inputs["the model"] = model.Key
	}
	whole := set
	if task.Fold > 0 {
		whole = s.held
	}
	horizon := p.Horizon(run, whole.Rounds())
	posts := shard.Posts(set.Collection, horizon)
	if horizon.Posts > 0 {
		inputs["horizon"] = horizon.String()
	}
	if !shard.Whole() {
		inputs["shard"] = fmt.Sprintf("%d of %d", shard.Index+1, shard.Count)
		name += " (shard " + inputs["shard"] + ")"
	}
	step := &Step{
		Name: "replay of " + name, Doing: "replaying " + name, Makes: Trace, Inputs: inputs, Model: model, Task: task,
		Posts: posts, Horizon: horizon,
		PostsWithin: func(posts int) int {
			return shard.Posts(set.Collection, trace.NewHorizon(posts, p.Campaign.Params.Checkpoints, whole.Rounds()))
		},
		Do: func(ctx context.Context, job Job) (Output, error) {
			journal, err := trace.OpenJournal(job.Draft, len(set.Subjects), p.Campaign.Task.Scored(setup.Classes))
			if err != nil && os.Remove(job.Draft) == nil { // it cannot be resumed
				journal, err = trace.OpenJournal(job.Draft, len(set.Subjects), p.Campaign.Task.Scored(setup.Classes))
			}
			if err != nil {
				return Output{}, err
			}
			defer journal.Close()
			if answered := journal.Trace.Rounds; answered > 0 && !journal.Trace.Finished {
				job.Notef("resumes %s at round %d", name, answered+1)
			}
			setup.Threads = job.Threads
			if err := job.Plugin.Load(ctx, setup); err != nil {
				return Output{}, fmt.Errorf("while loading: %w", err)
			}
			journal.Trace.Horizon = horizon
			feed := &replay.Feed{Scorer: job.Plugin, Journals: []*trace.Journal{journal}, Known: job.Earlier.Trace}
			if err = replay.Run(ctx, set.Collection, shard, feed, job.Progress); feed.Reused > 0 {
				job.Notef("takes %d scores from its earlier trace of %s", feed.Reused, name)
			}
			cost := result.Cost{ScoredPosts: posts - feed.Reused}.Plus(job.Earlier.Replay)
			if feed.Reused == posts && posts > 0 { // the earlier trace went further, and its cost would be too high
				cost = result.Cost{ScoredPosts: posts, Cached: true}
			}
			return Output{Trace: journal.Trace, Replay: cost}, err
		},
	}
	run.scorer.assign(step, host.Replaying)
	return step
}

// Horizon gives a run's on a set with so many rounds.
func (p *Plan) Horizon(run *Run, rounds int) trace.Horizon {
	return trace.NewHorizon(run.Horizon, p.Campaign.Params.Checkpoints, rounds)
}
