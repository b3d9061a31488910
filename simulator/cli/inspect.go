package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"earlymark/harness/collection"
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
		Short:   "Count a collection's subjects and posts, and their lengths",
		Example: "  earlymark inspect posts.jsonl --truth truth.txt\n  earlymark inspect campaign.toml",
		Args:    takes(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			sets, err := setsToInspect(args, gold)
			if err != nil {
				return err
			}
			var tables []grid.Grid
			var objects []grid.Object
			for _, set := range sets {
				c, err := set.Load()
				if err != nil {
					return err
				}
				for _, note := range c.Notes {
					a.note("%s", note)
				}
				classes, all := c.Summarize()
				if !set.Source.Labels.Classify && len(classes) == 2 {
					classes[0].Class, classes[1].Class = "negative", "positive"
				}
				tables = append(tables, summaryTable(set.Name, append(classes, all)))
				objects = append(objects, grid.Object{{Key: "name", Value: set.Name}, {Key: "all", Value: all}, {Key: "classes", Value: classes}})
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

func setsToInspect(args []string, gold labelling) ([]campaign.Set, error) {
	if len(args) == 1 && strings.EqualFold(filepath.Ext(args[0]), ".toml") {
		c, err := campaign.Read(args[0])
		if err != nil {
			return nil, err
		}
		return c.Sets(), nil
	}
	_, labels, err := gold.labels()
	return []campaign.Set{{Name: strings.Join(args, ", "), Source: collection.Source{Posts: args, Truth: gold.truth, Labels: labels}}}, err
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
