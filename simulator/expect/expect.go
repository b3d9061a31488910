// Package expect pins a campaign's measures in a file, so that CI notices when they move.
//
// The file is made to be committed: sorted, a measure on a line, and with the tolerance in it.
package expect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/samber/lo"

	"earlymark/harness/textfile"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

const (
	format = 1
	// DefaultTolerance allows for rounding, and is far below what one subject can change.
	DefaultTolerance = 1e-9
	maxFile          = 64 << 20
)

// A File holds the measures of every run on every board. An undefined value is nil.
type File struct {
	Format int `json:"format"`
	// Tolerance is the largest absolute difference that passes.
	Tolerance float64                                   `json:"tolerance"`
	Boards    map[string]map[string]map[string]*float64 `json:"boards"`
}

// Of measures the runs that have not failed, on the boards that have labels. Several seeds give their mean.
func Of(boards []result.Board, tolerance float64) File {
	f := File{Format: format, Tolerance: tolerance, Boards: map[string]map[string]map[string]*float64{}}
	for _, b := range boards {
		if !b.Labelled() {
			continue
		}
		f.Boards[b.Name] = map[string]map[string]*float64{}
		for _, run := range b.Runs {
			if run.Error != "" {
				continue
			}
			values := map[string]*float64{}
			for name, value := range leaderboard.Measure(b, run) {
				values[name] = lo.Ternary(math.IsNaN(value), nil, &value)
			}
			f.Boards[b.Name][run.Name] = values
		}
	}
	return f
}

// Read loads a file. If there is none, the error is fs.ErrNotExist.
func Read(path string) (File, error) {
	var f File
	text, err := textfile.Read(path, maxFile, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("%w; write it with --update", err)
	}
	if err != nil {
		return f, err
	}
	err = json.Unmarshal(text, &f)
	switch broken, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax:
		return f, textfile.Errorf(path, textfile.Line(text, int(broken.Offset)),
			"not valid JSON, so not a file of expected measures; mend it, or name a new file and use --update")
	case f.Format > format:
		return f, fmt.Errorf("%s: written by a newer earlymark; upgrade to read it", path)
	case err != nil || f.Format < 1 || f.Boards == nil || f.Tolerance < 0:
		return f, fmt.Errorf("%s: is not a file of expected measures; name a new file and use --update", path)
	}
	return f, nil
}

// Write stores the file atomically.
func (f File) Write(path string) error {
	text, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, append(text, '\n'), 0o666)
}

// A Difference is a measure that moved or, where Measure is empty, a run that only one side has.
type Difference struct {
	Board, Run, Measure string
	Old, New            Value
}

// A Value is one side of a Difference.
type Value struct {
	Present bool
	Number  *float64 // nil if undefined, and for a whole run
}

// Compare lists, in order, how now differs from f beyond now's tolerance.
func (f File) Compare(now File) []Difference {
	var found []Difference
	for _, board := range keys(f.Boards, now.Boards) {
		for _, run := range keys(f.Boards[board], now.Boards[board]) {
			before, after := f.Boards[board][run], now.Boards[board][run]
			if before == nil || after == nil {
				found = append(found, Difference{board, run, "", Value{Present: before != nil}, Value{Present: after != nil}})
				continue
			}
			for _, measure := range keys(before, after) {
				d := Difference{Board: board, Run: run, Measure: measure}
				d.Old.Number, d.Old.Present = before[measure]
				d.New.Number, d.New.Present = after[measure]
				if !d.Old.near(d.New, now.Tolerance) {
					found = append(found, d)
				}
			}
		}
	}
	return found
}

func (v Value) near(other Value, tolerance float64) bool {
	if v.Number == nil || other.Number == nil {
		return v == other
	}
	return math.Abs(*v.Number-*other.Number) <= tolerance
}

func keys[K cmp.Ordered, V any](a, b map[K]V) []K {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(all)
	return slices.Compact(all)
}
