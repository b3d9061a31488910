package execute

import (
	"fmt"
	"time"

	"earlymark/harness/sdk"
	"earlymark/simulator/plan"
	"earlymark/simulator/store"
)

// forecast goes by what the step took when its run last did it, and for a replay by the posts to score.
func (e *Executor) forecast(step *plan.Step) time.Duration {
	earlier := e.history(step)
	if earlier == nil {
		return 0
	}
	ref := earlier[0]
	seconds := ref.Cost.Wall * float64(step.Posts) / float64(max(1, ref.Cost.ScoredPosts))
	if step.Makes == plan.Model {
		m, _ := store.ReadManifest(e.Store.ModelDir(plan.Inputs(ref.Inputs).Key())) // without one, there is no forecast
		seconds = m.Cost.Wall
	}
	return time.Duration(seconds * float64(time.Second))
}

// saving names the longest usual horizon that would at least halve the posts of some replays, if any does.
func saving(steps ...*plan.Step) string {
	for _, horizon := range []int{100, 50, 10} {
		posts, within := 0, 0
		for _, step := range steps {
			if step.PostsWithin != nil && step.Horizon.Posts == 0 {
				posts, within = posts+step.Posts, within+step.PostsWithin(horizon)
			}
		}
		if posts > 0 && 2*within <= posts {
			return fmt.Sprintf("A horizon of %d would leave %d%% of the posts to score.", horizon, (100*within+posts-1)/posts)
		}
	}
	return ""
}

// forecasting adds to a replay's progress one note, once its pace is known and it is going to be long.
func (e *Executor) forecasting(step *plan.Step, progress sdk.Progress) sdk.Progress {
	const settled, long = 20 * time.Second, 2 * time.Minute
	var began time.Time
	var first int64
	told := step.Makes != plan.Trace
	return func(done, total int64, note string) {
		progress(done, total, note)
		if began.IsZero() {
			began, first = time.Now(), done
		}
		if took := time.Since(began); !told && took > settled && done > first {
			told = true
			if left := time.Duration(float64(took) * float64(total-done) / float64(done-first)); left > long {
				e.Display.Notef("run %q needs about %v more for the %s. %s", step.Run.Name, left.Round(time.Minute), step.Name, saving(step))
			}
		}
	}
}
