package simulator

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/textfile"
	"earlymark/harness/tune"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// Tuned is the best schedule, with its measures on the very subjects that it was chosen on.
type Tuned struct {
	tune.Result
	By       metrics.Measure
	Measures []metrics.Measure
	Values   map[string]float64
}

// Tune finds the schedule that does best on a log of scores, by the measure of decisions that how.RankBy
// names. If gridFile is not empty, it gets every schedule's measures as CSV.
func Tune(ctx context.Context, how Scoring, log string, space tune.Space, gridFile string) (*Tuned, error) {
	b, _, err := how.board()
	if err != nil {
		return nil, err
	}
	if b.Task.ScorePerClass {
		return nil, fmt.Errorf("a log of the task %s has no scores to tune on", b.Task)
	}
	search := tune.Search{Labels: b.Truth.Labels, Space: space}
	if search.Measure, err = b.Task.Goal(b.Params, cmp.Or(how.RankBy, b.RankBy)); err != nil {
		return nil, fmt.Errorf("the metric must be a measure of decisions: %w", err)
	}
	if err := space.Check(); err != nil {
		return nil, err
	}
	if search.Trace, err = submission.ReadScores(log, how.Columns, b.Truth); err != nil {
		return nil, err
	}
	b.RankBy = search.Measure.Name
	tuned := &Tuned{By: search.Measure, Measures: b.Measures()}
	if gridFile == "" {
		tuned.Result, err = search.Run(ctx)
	} else {
		search.Report = metrics.Offering(b.Params.Decision(), b.RankBy)
		tuned.Result, err = searchInto(ctx, search, gridFile)
	}
	if err != nil {
		return nil, err
	}
	tuned.Values = leaderboard.Measure(b, result.Entry{Trace: search.Trace, Schedule: &tuned.Best})
	return tuned, nil
}

// searchInto leaves the file whole or as it was, and replaces nothing but an earlier grid.
func searchInto(ctx context.Context, search tune.Search, path string) (best tune.Result, err error) {
	if old, err := os.Open(path); err == nil {
		defer old.Close()
		header, err := csv.NewReader(io.LimitReader(old, 4096)).Read()
		if err != io.EOF && (err != nil || header[0] != "kind" || !slices.Contains(header, "flatency")) {
			return best, fmt.Errorf("%s is there and is not a grid that tune wrote; name a new file", path)
		}
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return best, fmt.Errorf("cannot write %s: %w", path, textfile.Plain(err))
	}
	err = writeFile(path, 0o666, func(w io.Writer) (err error) {
		out := csv.NewWriter(w)
		search.Visit = gridWriter(out, search.Space.Kinds, search.Report)
		best, err = search.Run(ctx)
		out.Flush()
		return cmp.Or(err, store.Unwritten(out.Error()))
	})
	return best, err
}

// gridWriter writes a header, and returns what writes a row for each schedule.
func gridWriter(out *csv.Writer, kinds []string, measures []metrics.Measure) func(schedule.Schedule, []float64) {
	var params []string
	for _, name := range kinds {
		kind, _ := schedule.Find(name) // the space has been checked
		for _, p := range kind.Params() {
			params = lo.Uniq(append(params, p.Name))
		}
	}
	row := slices.Concat([]string{"kind"}, params, lo.Map(measures, func(m metrics.Measure, _ int) string { return m.Name }))
	_ = out.Write(row) // Error reports all failures
	cell := func(value float64, defined bool) {
		if row = append(row, ""); defined {
			row[len(row)-1] = strconv.FormatFloat(value, 'g', -1, 64)
		}
	}
	return func(s schedule.Schedule, values []float64) {
		row = append(row[:0], s.Kind.Name)
		for _, name := range params {
			value, has := s.Values[name]
			cell(value, has)
		}
		for _, value := range values {
			cell(value, !math.IsNaN(value))
		}
		_ = out.Write(row)
	}
}
