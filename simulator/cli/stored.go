package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// whatIf holds the flags of the commands that rank stored runs.
type whatIf struct {
	ranking
	scenario
}

func (w *whatIf) register(cmd *cobra.Command) {
	w.ranking.register(cmd)
	w.scenario.register(cmd, &w.options)
	cmd.Flags().BoolVar(&w.options.BestPerTeam, "best-per-team", false, "keep only each team's best run")
}

// rankStored loads, merges and ranks the boards of results folders.
func (a *app) rankStored(w *whatIf, dirs []string) ([]*leaderboard.Board, error) {
	if err := w.readPublished(); err != nil {
		return nil, err
	}
	boards, err := a.load(&w.scenario, w.options, dirs)
	if err != nil {
		return nil, err
	}
	return w.rank(boards, &w.rules)
}

// A scenario holds the flags that pick a stored board and change how its runs are scored.
type scenario struct {
	board string
	rules rules
}

func (s *scenario) register(cmd *cobra.Command, options *leaderboard.Options) {
	s.rules.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&s.board, "board", "", "use only the board with this `name`")
	flags.IntVar(&options.Deadline, "deadline", 0, "count only the alerts within this many `posts`")
	flags.Float64Var(&options.Prevalence, "prevalence", 0, "weigh the negatives so that positives are this `share`, such as 0.02")
}

// load gives the labelled boards of some folders, merged.
func (a *app) load(s *scenario, options leaderboard.Options, dirs []string) ([]result.Board, error) {
	if s.rules.changed("deadline") && options.Deadline < 1 {
		return nil, errors.New("--deadline must be a number of posts from 1")
	}
	if share := options.Prevalence; s.rules.changed("prevalence") && !(share >= 1e-9 && share < 1) {
		return nil, errors.New("--prevalence must be above 0 and below 1; write 2% as 0.02")
	}
	var folders []leaderboard.Folder
	for _, dir := range dirs {
		boards, err := store.Load(dir)
		if err != nil {
			return nil, err
		}
		if boards, err = named(boards, s.board); err != nil {
			return nil, fmt.Errorf("%s %w", dir, err)
		}
		if boards = a.labelled(boards); len(boards) == 0 {
			return nil, fmt.Errorf("%s has no runs on a labelled test set; give the campaign its truth and run it again, or export a run and score it", dir)
		}
		folders = append(folders, leaderboard.Folder{Dir: filepath.Clean(dir), Boards: boards})
	}
	boards, notes, err := leaderboard.Merge(folders)
	for _, note := range notes {
		a.note("%s", note)
	}
	return boards, err
}

// named keeps the boards with a name, or all if it is empty.
func named(boards []result.Board, name string) ([]result.Board, error) {
	kept := slices.DeleteFunc(slices.Clone(boards), func(b result.Board) bool { return name != "" && !strings.EqualFold(b.Name, name) })
	if len(kept) == 0 {
		return nil, fmt.Errorf("has no board %q (it has: %s)", name, boardNames(boards))
	}
	return kept, nil
}

func boardNames(boards []result.Board) string {
	names := make([]string, len(boards))
	for i, b := range boards {
		names[i] = b.Name
	}
	return strings.Join(names, ", ")
}
