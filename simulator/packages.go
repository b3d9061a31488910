package simulator

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/textfile"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

var packageFiles = map[string]render.Format{
	"results.html": render.HTML, "results.tex": render.LaTeX, "results.csv": render.CSV, "results.json": render.JSON,
}

// Packages writes a folder below out for each team, with the overview's tables of its own runs, and
// returns the folders. A team's runs are scored as if there were no others, so nothing of a rival's can get in.
func (r *Results) Packages(how Ranking, out string) (folders []string, err error) {
	current, corrected := lo.FilterReject(r.Boards, func(b result.Board, _ int) bool { return !b.Corrected })
	if len(current) == 0 { // it was asked for by name
		current = corrected
	} else if len(corrected) > 0 {
		r.notef("boards whose labels were corrected later are in no package: %s", boardNames(corrected))
	}
	runs := lo.FlatMap(current, func(b result.Board, _ int) []result.Entry { return b.Runs })
	teams := lo.Compact(lo.UniqMap(runs, func(e result.Entry, _ int) string { return e.Team }))
	if len(teams) == 0 {
		return nil, errors.New("no run has a team; name a submitted file as in north#0.tsv, score a folder with one for each team, " +
			"or give a campaign's run a team")
	}
	if alone := lo.Uniq(lo.FilterMap(runs, func(e result.Entry, _ int) (string, bool) { return e.Name, e.Team == "" })); len(alone) > 0 {
		r.notef("runs without a team are in no package: %s", textfile.Some(alone))
	}
	how.NoStatistics = true
	slices.Sort(teams)
	for _, team := range teams {
		boards, err := resultsOf(team, current).Rank(how)
		if err != nil {
			return nil, err
		}
		dir := filepath.Join(out, store.FileName(team))
		if err := writePackage(dir, boards); err != nil {
			return nil, fmt.Errorf("cannot write the package of team %q: %w", team, err)
		}
		folders = append(folders, dir)
	}
	r.noteStale(out, folders)
	return folders, nil
}

// noteStale names the packages in out that were not written now, as of a team that has since been withdrawn.
func (r *Results) noteStale(out string, written []string) {
	entries, _ := os.ReadDir(out) // it has just been written
	for _, entry := range entries {
		dir := filepath.Join(out, entry.Name())
		if _, err := os.Stat(filepath.Join(dir, "results.json")); err == nil && !slices.Contains(written, dir) {
			r.notef("%s is an earlier package, of a team that has no runs in these results; do not send it", dir)
		}
	}
}

// resultsOf has a team's runs alone, on the boards where it has any.
func resultsOf(team string, boards []result.Board) *Results {
	return &Results{Boards: lo.FilterMap(boards, func(b result.Board, _ int) (result.Board, bool) {
		b.Runs, b.Earlier = lo.Filter(b.Runs, func(e result.Entry, _ int) bool { return e.Team == team }), nil
		return b, len(b.Runs) > 0
	})}
}

func writePackage(dir string, boards []*leaderboard.Board) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return store.Unwritten(fmt.Errorf("%w; name another folder with --out", textfile.Plain(err)))
	}
	for name, format := range packageFiles {
		write := func(w io.Writer) error {
			return leaderboard.WriteOverview(w, boards, leaderboard.Layout{Format: format})
		}
		if err := writeFile(filepath.Join(dir, name), 0o666, write); err != nil {
			return err
		}
	}
	return nil
}
