package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/simulator/campaign"
	"earlymark/simulator/render"
)

func (a *app) inspectCommand() *cobra.Command {
	var (
		gold   labelling
		format render.Format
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
			var tables []render.Table
			var objects []render.Object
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
				objects = append(objects, render.Members("name", name, "all", all, "classes", classes, "files", append([]table.Choice{}, c.Choices...)))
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
			return render.Write(a.stdout, format, render.Members("collections", objects), tables...)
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

func summaryTable(name string, summaries []collection.Summary) render.Table {
	table := render.NewTable(name, "Class", "Subjects", "Share", "Posts", "Share")
	table.Keys = 1
	for _, group := range []string{"Posts a subject", "Words a post"} {
		for _, heading := range []string{"Min", "Median", "Max"} {
			table.Columns = append(table.Columns, render.Column{Heading: heading, Group: group})
		}
	}
	percent := func(share float64) render.Cell { return render.Figure(fmt.Sprintf("%.1f%%", 100*share), math.NaN()) }
	for _, s := range summaries {
		row := []render.Cell{render.Text(s.Class), render.Int(s.Subjects), percent(s.SubjectShare), render.Int(s.Posts), percent(s.PostShare)}
		for _, d := range []collection.Distribution{s.PostsPerSubject, s.WordsPerPost} {
			row = append(row, render.Float(d.Min, -1), render.Float(d.Median, -1), render.Float(d.Max, -1))
		}
		table.Add(row...)
	}
	return table
}
