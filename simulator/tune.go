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

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/submission"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/tune"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

// Tuning says where to look for a schedule, and what for.
type Tuning struct {
	Truth Truth
	// Log is the path of a table of scores by subject and round. Columns name any that are not recognised.
	Log     string
	Columns table.Columns
	// Measure names a measure of decisions, under Rules.
	Measure string
	Rules   Rules
	Space   tune.Space
	// GridFile, if set, gets every schedule's measures as CSV.
	GridFile string
}

// Tuned is the best schedule, with its measures on the very subjects that it was chosen on.
type Tuned struct {
	tune.Result
	By       metrics.Measure
	Measures []metrics.Measure
	Values   map[string]float64
}

// Tune finds the best schedule for a log of scores.
func Tune(ctx context.Context, how Tuning) (*Tuned, error) {
	b, err := how.Truth.board("")
	if err == nil {
		b.Params, err = how.Rules.Apply(b.Params)
	}
	if err != nil {
		return nil, err
	}
	b.Params = b.Params.Including(how.Measure)
	search := tune.Search{Labels: b.Truth.Labels, Space: how.Space}
	if search.Measure, err = metrics.Find(b.Params.Decision(), how.Measure); err != nil {
		return nil, fmt.Errorf("--metric must be a measure of decisions: %w", err)
	}
	if err := cmp.Or(how.Space.Check(), checkGridFile(how.GridFile)); err != nil {
		return nil, err
	}
	if search.Trace, err = submission.ReadScores(how.Log, how.Columns, b.Truth); err != nil {
		return nil, err
	}
	tuned := &Tuned{By: search.Measure, Measures: b.Measures()}
	if how.GridFile == "" {
		tuned.Result, err = search.Run(ctx)
	} else {
		err = writeFile(how.GridFile, 0o666, func(w io.Writer) (err error) {
			out := csv.NewWriter(w)
			search.Report = b.Params.Decision()
			search.Visit = gridWriter(out, how.Space.Kinds, search.Report)
			tuned.Result, err = search.Run(ctx)
			out.Flush()
			return cmp.Or(err, out.Error())
		})
	}
	if err != nil {
		return nil, err
	}
	tuned.Values = leaderboard.Measure(b, result.Entry{Trace: search.Trace, Schedule: &tuned.Best})
	return tuned, nil
}

// checkGridFile refuses to replace anything but an earlier grid.
func checkGridFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, textfile.Plain(err))
		}
		return nil
	}
	defer file.Close()
	header, err := csv.NewReader(io.LimitReader(file, 4096)).Read()
	if err == io.EOF || err == nil && header[0] == "kind" && slices.Contains(header, "flatency") {
		return nil
	}
	return fmt.Errorf("--all: %s is there and is not a grid that tune wrote; name a new file", path)
}

// gridWriter writes a header, and returns what writes a row for each schedule.
func gridWriter(out *csv.Writer, kinds []string, measures []metrics.Measure) func(schedule.Schedule, []float64) {
	var params []string
	for _, name := range kinds {
		kind, _ := schedule.Find(name) // the space has been checked
		for _, p := range kind.Params() {
			if !slices.Contains(params, p.Name) {
				params = append(params, p.Name)
			}
		}
	}
	row := append([]string{"kind"}, params...)
	for _, m := range measures {
		row = append(row, m.Name)
	}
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
