package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/simulator"
	"earlymark/simulator/campaign"
	"earlymark/simulator/render"
)

func (a *app) inspectCommand() *cobra.Command {
	var (
		truth   simulator.Truth
		columns table.Columns
		format  render.Format
	)
	cmd := &cobra.Command{
		Use:     "inspect POSTS... | CAMPAIGN.toml",
		Short:   "Show how a collection is read: its columns, subjects, posts and split",
		Example: "  earlymark inspect posts.jsonl --truth truth.txt\n  earlymark inspect campaign.toml",
		Args:    takes(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			c, err := campaignToInspect(args, truth, columns)
			if err != nil {
				return err
			}
			sets, notes, err := simulator.Inspect(c)
			if a.notes(notes); err != nil {
				return err
			}
			var tables []render.Table
			for _, set := range sets {
				tables = append(tables, summaryTable(set))
			}
			return render.Write(a.stdout, format, render.Members("collections", sets), tables...)
		},
	}
	registerInput(cmd, &truth, &columns)
	registerTask(cmd, &truth)
	registerFormat(cmd, &format)
	return cmd
}

func campaignToInspect(args []string, truth simulator.Truth, columns table.Columns) (*campaign.Campaign, error) {
	if len(args) == 1 && strings.EqualFold(filepath.Ext(args[0]), ".toml") {
		if len(columns)+len(truth.Columns) > 0 {
			return nil, fmt.Errorf("%s: a campaign gives the columns of each set itself, as columns = { … }; leave out the flag", args[0])
		}
		return campaign.Read(args[0])
	}
	source := collection.Source{Posts: args, Truth: truth.Path, Labels: truth.Labels(), Columns: columns}
	return &campaign.Campaign{Task: truth.Task, Tests: []campaign.Set{{Name: strings.Join(args, ", "), Source: source}}}, nil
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
