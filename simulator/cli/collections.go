package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/collection"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/render"
	"earlymark/simulator/synth"
)

func (cmd *command) inspect() action {
	cmd.Example = "  earlymark inspect posts.jsonl --truth truth.txt\n  earlymark inspect campaign.toml"
	posts := cmd.Flags().Bool("posts", false, "print the posts themselves, as a line of JSON for each subject")
	cmd.addInput()
	cmd.addTask()
	cmd.addFormat()
	return func(args []string) error {
		c, err := campaignToInspect(args, cmd.scoring)
		if err != nil {
			return err
		}
		if *posts {
			return simulator.WritePosts(cmd.stdout, c)
		}
		sets, notes, err := simulator.Inspect(c)
		cmd.note(notes...)
		if err != nil {
			return err
		}
		tables := lo.Map(sets, func(set simulator.Description, _ int) render.Table { return summaryTable(set) })
		return render.Write(cmd.stdout, cmd.layout.Format, render.Members("collections", sets), tables...)
	}
}

func campaignToInspect(args []string, how simulator.Scoring) (*campaign.Campaign, error) {
	if len(args) > 1 || !strings.EqualFold(filepath.Ext(args[0]), ".toml") {
		return &campaign.Campaign{Task: how.Task, Tests: []campaign.Set{{Name: strings.Join(args, ", "), Source: how.Source(args...)}}}, nil
	}
	if len(how.Columns)+len(how.TruthColumns) > 0 {
		return nil, fmt.Errorf("%s: a campaign gives the columns of each set itself, as columns = { … }; leave out the flag", args[0])
	}
	return campaign.Read(args[0])
}

func summaryTable(set simulator.Description) render.Table {
	table := render.NewTable(set.Name, "Class", "Subjects", "Share", "Posts", "Share")
	table.Keys = 1
	for _, group := range []string{"Posts a subject", "Words a post"} {
		for _, heading := range []string{"Min", "Median", "Max"} {
			table.Columns = append(table.Columns, render.Column{Heading: heading, Group: group})
		}
	}
	percent := func(share float64) render.Cell { return render.Figure(fmt.Sprintf("%.1f%%", 100*share), math.NaN()) }
	for _, s := range append(set.Classes, set.All) {
		row := []render.Cell{render.Text(s.Class), render.Int(s.Subjects), percent(s.SubjectShare), render.Int(s.Posts), percent(s.PostShare)}
		for _, d := range []collection.Distribution{s.PostsPerSubject, s.WordsPerPost} {
			row = append(row, render.Float(d.Min, -1), render.Float(d.Median, -1), render.Float(d.Max, -1))
		}
		table.Add(row...)
	}
	for _, file := range set.Files {
		table.Notes = append(table.Notes, file.String())
	}
	return table
}

func (cmd *command) synth() action {
	cmd.Long = cmd.Short + ", as DIR/posts.jsonl and DIR/truth.txt.\n\n" +
		"Its signal is noisy and starts at different times, so schedules matter. The same seed gives\n" +
		"the same collection; give training and test sets different seeds."
	cmd.Example = "  earlymark synth --out train --subjects 600 --seed 1\n  earlymark synth --out test --subjects 400 --seed 2 --xml"
	flags, options := cmd.Flags(), synth.Usual()
	out := flags.String("out", "", "a new or empty `folder`")
	flags.IntVar(&options.Subjects, "subjects", options.Subjects, "how many subjects")
	flags.IntVar(&options.MaxPosts, "max-posts", options.MaxPosts, "the longest history; the median is about a quarter of it")
	flags.Float64Var(&options.Positives, "positives", options.Positives, "the `share` of positive subjects")
	flags.Int64Var(&options.Seed, "seed", options.Seed, "picks the collection")
	asXML := flags.Bool("xml", false, "write eRisk's XML, a file for each subject, into DIR/posts")
	cmd.require("out")
	return func([]string) error {
		summary, err := synth.Write(*out, options, *asXML)
		if err == nil {
			fmt.Fprintln(cmd.stderr, summary)
		}
		return err
	}
}
