package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/simulator/campaign"
	"earlymark/simulator/grid"
)

func (a *app) inspectCommand() *cobra.Command {
	var (
		gold   labelling
		format grid.Format
	)
	cmd := &cobra.Command{
		Use:     "inspect POSTS... | CAMPAIGN.toml",
		Short:   "Show how a collection is read: its columns, subjects, posts and split",
		Example: "  earlymark inspect posts.jsonl --truth truth.txt\n  earlymark inspect campaign.toml",
		Args:    takes(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			plan, err := campaignToInspect(args, gold)
			if err != nil {
				return err
			}
			var tables []grid.Grid
			var objects []grid.Object
			describe := func(name string, c *collection.Collection, classify bool) {
				classes, all := c.Summarize()
				if !classify && len(classes) == 2 {
					classes[0].Class, classes[1].Class = "negative", "positive"
				}
				summary := summaryTable(name, append(classes, all))
				for _, choice := range c.Choices {
					summary.Notes = append(summary.Notes, choice.String())
				}
				tables = append(tables, summary)
				objects = append(objects, grid.Object{
					{Key: "name", Value: name}, {Key: "all", Value: all}, {Key: "classes", Value: classes}, {Key: "files", Value: append([]table.Choice{}, c.Choices...)},
				})
			}
			for i, set := range plan.Sets() {
				c, err := set.Load()
				if err != nil {
					return err
				}
				for _, note := range c.Notes {
					a.note("%s", note)
				}
				describe(set.Name, c, set.Source.Labels.Classify)
				if i == 0 && plan.Train != nil && plan.Holdout > 0 && c.Classes != nil {
					rest, held := c.Split(plan.Holdout, plan.Seed)
					rest.Choices, held.Choices = nil, nil
					describe(set.Name+" without the holdout", rest, set.Source.Labels.Classify)
					describe("holdout", held, set.Source.Labels.Classify)
				}
			}
			if format == grid.JSON {
				return grid.WriteJSON(a.stdout, grid.Object{{Key: "collections", Value: objects}})
			}
			return grid.Write(a.stdout, format, tables...)
		},
	}
	gold.register(cmd)
	registerFormat(cmd, &format)
	return cmd
}

func campaignToInspect(args []string, gold labelling) (*campaign.Campaign, error) {
	if len(args) == 1 && strings.EqualFold(filepath.Ext(args[0]), ".toml") {
		if len(gold.columns)+len(gold.truthColumns) > 0 {
			return nil, fmt.Errorf("%s: a campaign gives the columns of each set itself, as columns = { … }; leave out the flag", args[0])
		}
		return campaign.Read(args[0])
	}
	_, labels, err := gold.labels()
	source := collection.Source{Posts: args, Truth: gold.truth, Labels: labels, Columns: gold.columns}
	return &campaign.Campaign{Tests: []campaign.Set{{Name: strings.Join(args, ", "), Source: source}}}, err
}

func summaryTable(name string, summaries []collection.Summary) grid.Grid {
	const posts, words = "Posts a subject", "Words a post"
	table := grid.Grid{
		Title: name, Keys: 1,
		Header: []string{"Class", "Subjects", "Share", "Posts", "Share", "Min", "Median", "Max", "Min", "Median", "Max"},
		Groups: []string{"", "", "", "", "", posts, posts, posts, words, words, words},
	}
	percent := func(share float64) grid.Cell { return grid.Figure(fmt.Sprintf("%.1f%%", 100*share)) }
	for _, s := range summaries {
		row := []grid.Cell{grid.Text(s.Class), grid.Int(s.Subjects), percent(s.SubjectShare), grid.Int(s.Posts), percent(s.PostShare)}
		for _, d := range []collection.Distribution{s.PostsPerSubject, s.WordsPerPost} {
			row = append(row, grid.Float(d.Min, -1), grid.Float(d.Median, -1), grid.Float(d.Max, -1))
		}
		table.Add(row...)
	}
	return table
}
