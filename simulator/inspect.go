package simulator

import (
	"io"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/simulator/campaign"
	"earlymark/simulator/plan"
)

// A Description counts a collection's subjects and posts, and says how its files were read.
type Description struct {
	Name    string               `json:"name"`
	All     collection.Summary   `json:"all"`
	Classes []collection.Summary `json:"classes"`
	Files   []table.Choice       `json:"files"`
}

// WritePosts prints the subjects of a campaign's one set as they were read.
func WritePosts(w io.Writer, c *campaign.Campaign) error {
	if len(c.Sets()) != 1 {
		return c.Errorf("has several sets; to print posts, name the files of one")
	}
	loaded, err := c.Sets()[0].Load()
	if err != nil {
		return err
	}
	return loaded.WriteHistories(w)
}

// Inspect describes each of a campaign's sets, and the parts into which a run divides the training subjects.
func Inspect(c *campaign.Campaign) (sets []Description, notes []string, err error) {
	describe := func(name string, set *collection.Collection, files []table.Choice) {
		classes, all := set.Summarize()
		if slices.Equal(c.Task.Classes, collection.Binary()) && len(classes) == 2 {
			classes[0].Class, classes[1].Class = "negative", "positive"
		}
		sets = append(sets, Description{name, all, classes, append([]table.Choice{}, files...)})
	}
	for _, set := range c.Sets() {
		loaded, err := set.Load()
		if err != nil {
			return nil, notes, err
		}
		notes = append(notes, loaded.Notes...)
		describe(set.Name, loaded, loaded.Choices)
	}
	parts, err := plan.Parts(c)
	if err != nil {
		return sets, append(notes, "a run would stop before it splits: "+err.Error()), nil
	}
	for _, part := range parts {
		describe(part.Name, part.Collection, nil)
	}
	return sets, notes, nil
}
