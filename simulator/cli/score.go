package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"earlymark/harness/submission"
	"earlymark/harness/table"
	"earlymark/harness/task"
	"earlymark/harness/textfile"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

func (a *app) scoreCommand() *cobra.Command {
	var (
		gold      labelling
		out, name string
		v         view
		rules     rules
	)
	cmd := &cobra.Command{
		Use:   "score --truth FILE LOG...",
		Short: "Rank submitted files",
		Long: "Rank submitted files. A run is named after its file, less the extension; in a name like\nTEAM#2, TEAM is its team.\n\n" +
			"A decision log is a table with the columns subject, round (from 1), decision (0 or 1) and,\n" +
			"optionally, score. For --task classify, a file has the columns id and label.",
		Example: "  earlymark score --truth truth.txt runs/*.tsv\n  earlymark score --task classify --truth gold.csv team1.csv team2.csv",
		Args:    takes(1, -1),
		RunE: func(_ *cobra.Command, paths []string) error {
			b, err := gold.board(&rules)
			if err != nil {
				return err
			}
			b.Name = name
			if err := v.check(b); err != nil {
				return err
			}
			if b.Runs, err = a.readSubmissions(b, paths, gold.columns); err != nil {
				return err
			}
			if out != "" {
				notes, err := (&store.Store{Dir: out}).Save(b)
				if a.notes(notes); err != nil {
					return err
				}
			}
			return a.show(&v, []result.Board{b})
		},
	}
	gold.register(cmd)
	cmd.Flags().StringVar(&out, "out", "", "also store the runs in this results `folder`")
	cmd.Flags().StringVar(&name, "board", "test", "the board's `name`")
	v.register(cmd)
	rules.register(cmd)
	return cmd
}

func (a *app) readSubmissions(b result.Board, paths []string, columns table.Columns) ([]result.Entry, error) {
	read := submission.ReadLog
	if b.Task == task.Classify {
		read = submission.ReadLabels
	}
	runs, errs := make([]result.Entry, len(paths)), make([]error, len(paths))
	named := map[string]string{}
	for i, path := range paths {
		name := textfile.Stem(path)
		if other, taken := named[name]; taken {
			return nil, fmt.Errorf("%s and %s would both be the run %q; rename one", other, path, name)
		}
		named[name], runs[i] = path, result.Entry{Name: name, Origin: path, Provenance: result.NewProvenance(result.FromFile)}
		if team, _, numbered := strings.Cut(name, "#"); numbered {
			runs[i].Team = team
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			runs[i].Trace, errs[i] = read(path, columns, b.Truth)
			return nil
		})
	}
	if err := errors.Join(append(errs, group.Wait())...); err != nil { // an organiser wants all bad files at once
		return nil, err
	}
	var unscored []string
	for i, run := range runs {
		if b.Task == task.Early && run.Trace.ScoresAfter(run.Trace.Rounds) == nil {
			unscored = append(unscored, run.Name)
		} else if ids := neverScored(b, run); len(ids) > 0 {
			a.note("%s: has no score for %s; they come last in its rankings", paths[i], textfile.Some(ids))
		}
		if foreign := submission.Foreign(run.Trace.Classes, b.Truth); len(foreign) > 0 {
			a.note("%s: the truth has no label %s, so those answers count as wrong", paths[i], textfile.Some(foreign))
		}
	}
	if len(unscored) > 0 {
		a.note("no ranking measures for %s: found no column named score, or it is empty", textfile.Some(unscored))
	}
	return runs, nil
}

func neverScored(b result.Board, run result.Entry) (ids []string) {
	for i, h := range run.Trace.Subjects {
		if len(h.Scores) == 0 {
			ids = append(ids, b.Truth.IDs[i])
		}
	}
	return ids
}
