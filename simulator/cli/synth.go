package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"earlymark/simulator/synth"
)

func (a *app) synthCommand() *cobra.Command {
	var (
		options synth.Options
		out     string
		asXML   bool
	)
	cmd := &cobra.Command{
		Use:   "synth --out DIR",
		Short: "Write a made-up collection of any size",
		Long: "Write a made-up collection of any size, as DIR/posts.jsonl and DIR/truth.txt.\n\n" +
			"Its signal is noisy and starts at different times, so schedules matter. The same seed gives\nthe same collection; give training and test sets different seeds.",
		Example: "  earlymark synth --out train --subjects 600 --seed 1\n  earlymark synth --out test --subjects 400 --seed 2 --xml",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if out == "" {
				return errors.New("--out is missing: name a new folder for the collection")
			}
			summary, err := synth.Write(out, options, asXML)
			if err == nil {
				fmt.Fprintln(a.stderr, summary)
			}
			return err
		},
	}
	flags, usual := cmd.Flags(), synth.Usual()
	flags.StringVar(&out, "out", "", "a new or empty `folder`")
	flags.IntVar(&options.Subjects, "subjects", usual.Subjects, "how many subjects")
	flags.IntVar(&options.MaxPosts, "max-posts", usual.MaxPosts, "the longest history; the median is about a quarter of it")
	flags.Float64Var(&options.Positives, "positives", usual.Positives, "the `share` of positive subjects")
	flags.Int64Var(&options.Seed, "seed", usual.Seed, "picks the collection")
	flags.BoolVar(&asXML, "xml", false, "write eRisk's XML, a file for each subject, into DIR/posts")
	return cmd
}
