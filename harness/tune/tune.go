// Package tune searches a grid of schedules for the best one on a trace.
//
// The search is exact: every schedule is scored, by the same measures that rank a leaderboard. It
// is quick because it needs no plugin, and because an index skips the rounds in which no alert is
// possible.
package tune

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/trace"
)

// A Search is one question: which schedule of a space is best on these scores?
type Search struct {
	// Trace must have no gaps.
	Trace  *trace.Trace
	Labels []int
	Space  Space
	// Totals sums up the classes that some alerts give, for measures of classes. Several goroutines call it.
	Totals func(alerts []int) []metrics.ClassTotal
	// Measure is the one to optimise, of decisions or of classes.
	Measure metrics.Measure
	// Visit, if set, is given each schedule in the grid's order with the values of Report. It must
	// keep neither.
	Visit  func(schedule.Schedule, []float64)
	Report []metrics.Measure
}

// A Result is the answer to a Search.
type Result struct {
	Best  schedule.Schedule
	Value float64
	// Schedules is how many were scored.
	Schedules int
	// Edges names the values of Best beyond which the grid has none and a better one might lie.
	Edges []string
}

// Run scores every schedule. Of equally good ones it takes the first kind and signal listed, and
// there the middle one in the grid's order, which is further from a worse neighbour than the first.
func (s Search) Run(ctx context.Context) (Result, error) {
	s.Trace = s.Trace.Head()
	families, err := s.Space.axes()
	if err != nil {
		return Result{}, err
	}
	var result Result
	for _, f := range families {
		var shapes, others []axis
		for _, a := range f.axes {
			if a.values == nil && a.Scale == schedule.Score {
				a.values = typical(s.Trace)
			}
			if a.Shapes {
				shapes = append(shapes, a)
			} else {
				others = append(others, a)
			}
		}
		for i := range points(shapes) {
			base := schedule.Schedule{Kind: f.kind, Values: schedule.Values{}}
			if set(base.Values, shapes, i); base.Check() != nil {
				continue
			}
			best := s.searchSignal(ctx, base, others, f.levels)
			if result.Schedules == 0 || s.Measure.Better(best.Value, result.Value) {
				result.Best, result.Value, result.Edges = best.Best, best.Value, append(best.Edges, edges(base.Values, shapes)...)
			}
			result.Schedules += best.Schedules
			if ctx.Err() != nil {
				return Result{}, context.Cause(ctx)
			}
		}
	}
	if result.Schedules == 0 {
		return Result{}, errors.New("no combination of the grid's values is a valid schedule")
	}
	return result, nil
}

// searchSignal searches the schedules that share base's signal.
func (s Search) searchSignal(ctx context.Context, base schedule.Schedule, axes []axis, levelCount int) Result {
	signal := base.Signal(s.Trace)
	axes = slices.Clone(axes)
	for i := range axes {
		if axes[i].values == nil {
			axes[i].values = levels(signal, s.Labels, levelCount)
		}
	}
	measures := append([]metrics.Measure{s.Measure}, s.Report...)
	values := s.score(ctx, newIndex(signal, s.Trace.Rounds), base, axes, measures)
	value := func(point int) float64 { return values[point*len(measures)] }

	var ties []int
	for point := range points(axes) {
		if len(ties) == 0 || s.Measure.Better(value(point), value(ties[0])) {
			ties = append(ties[:0], point)
		} else if !s.Measure.Better(value(ties[0]), value(point)) {
			ties = append(ties, point)
		}
		if s.Visit != nil {
			set(base.Values, axes, point)
			s.Visit(base, values[point*len(measures)+1:(point+1)*len(measures)])
		}
	}
	best := ties[(len(ties)-1)/2]
	set(base.Values, axes, best)
	return Result{Best: base, Value: value(best), Schedules: points(axes), Edges: edges(base.Values, axes)}
}

// score gives the measures of each point in turn.
func (s Search) score(ctx context.Context, x *index, base schedule.Schedule, axes []axis, measures []metrics.Measure) []float64 {
	n := points(axes)
	values := make([]float64, n*len(measures))
	// A batch is as many schedules as pay for fetching a subject, and fewer where each takes much room.
	batch := max(1, min(32, 1<<21/(1+len(s.Labels)+s.Trace.Rounds)))
	workers := min((n+batch-1)/batch, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for worker := range workers {
		wg.Go(func() {
			candidate := schedule.Schedule{Kind: base.Kind, Values: maps.Clone(base.Values)}
			trials := make([]trial, min(batch, n))
			for i := range trials {
				trials[i] = x.newTrial()
			}
			for from := worker * batch; from < n && ctx.Err() == nil; from += workers * batch {
				trials = trials[:min(batch, n-from)]
				for i := range trials {
					set(candidate.Values, axes, from+i)
					x.prepare(&trials[i], candidate)
				}
				x.apply(trials)
				for i, t := range trials {
					outcomes := metrics.Tally(s.Labels, t.alerts)
					for j, m := range measures {
						if value := &values[(from+i)*len(measures)+j]; m.Class != nil {
							*value = m.Class(s.Totals(t.alerts))
						} else {
							*value = m.Decision(outcomes)
						}
					}
				}
			}
		})
	}
	wg.Wait()
	return values
}

func edges(best schedule.Values, axes []axis) []string {
	var found []string
	for _, a := range axes {
		value := best[a.Name]
		canGoLower := a.Scale != schedule.Count || value > a.Least()
		if len(a.values) > 1 && (value == a.values[0] && canGoLower || value == a.values[len(a.values)-1]) {
			found = append(found, fmt.Sprintf("%s=%v", a.Name, value))
		}
	}
	return found
}

// EdgeNote is the advice to give about Edges, or empty.
func (r Result) EdgeNote() string {
	if len(r.Edges) == 0 {
		return ""
	}
	return fmt.Sprintf("the best schedule lies on the grid's edge (%s); a wider grid may hold a better one", strings.Join(r.Edges, ", "))
}
