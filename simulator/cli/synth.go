package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
			if entries, _ := os.ReadDir(out); len(entries) > 0 {
				return fmt.Errorf("%s is not empty; name a new folder", out)
			}
			if err := options.Check(); err != nil {
				return err
			}
			if err := os.MkdirAll(out, 0o777); err != nil {
				return err
			}
			c := synth.Generate(options)
			write, posts, truth := c.WriteJSONLines, filepath.Join(out, "posts.jsonl"), filepath.Join(out, "truth.txt")
			if asXML {
				write, posts = c.WriteXML, filepath.Join(out, "posts")
			}
			if err := errors.Join(write(posts), c.WriteTruth(truth)); err != nil {
				return err
			}
			fmt.Fprintf(a.stderr, "wrote %d posts of %d subjects to %s, and their labels to %s\n", c.Posts(), len(c.Subjects), posts, truth)
			return nil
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
