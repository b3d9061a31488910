package submission

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/textfile"
)

// nameRuns gives the runs their names and teams. A team is sent the results of all its runs, so a folder
// that may as well hold rivals makes no team, and a note says so.
func nameRuns(runs []*Run) (notes []string) {
	for _, named := range lo.PartitionBy(runs, func(r *Run) string { return r.root }) {
		notes = append(notes, findTeams(named)...)
	}
	inTeams := lo.Filter(runs, func(r *Run, _ int) bool { return r.Team != "" })
	for _, team := range lo.PartitionBy(inTeams, func(r *Run) string { return r.Team }) {
		if a, b := mayBeRivals(team); a != nil {
			notes = append(notes, fmt.Sprintf("%s and %s may be one team's or two teams', so %q is no team; "+
				"give each team one folder, and name the folder that holds those", a.Origin, b.Origin, a.Team))
			for _, r := range team {
				r.Team = ""
			}
		}
	}
	for _, r := range runs {
		r.name()
	}
	return notes
}

// findTeams takes the teams from the folders, for the runs below one root.
func findTeams(runs []*Run) (notes []string) {
	root := runs[0].root
	ways := lo.Map(runs, func(r *Run, _ int) []string {
		relative, _ := filepath.Rel(root, r.dir) // it lies within
		return lo.Without(strings.Split(relative, string(filepath.Separator)), ".")
	})
	inOneFolder := func() bool {
		return lo.EveryBy(ways, func(way []string) bool { return len(way) > 0 && way[0] == ways[0][0] })
	}
	if isArchive(root) && inOneFolder() { // packing a folder puts its name first
		ways = lo.Map(ways, func(way []string, _ int) []string { return way[1:] })
	}
	if inOneFolder() && slices.ContainsFunc(runs, func(r *Run) bool { return r.dir != runs[0].dir }) {
		return []string{fmt.Sprintf("%q, the only folder in %s, may be a team or hold the teams, so its runs have none; "+
			"name that folder if it holds teams, and otherwise put the team's runs side by side in it", ways[0][0], root)}
	}
	for i, r := range runs {
		if len(ways[i]) > 0 {
			r.Team = textfile.Unpacked(ways[i][0])
		} else if r.form == rounds { // every team numbers its runs from 0, so no two can share a folder
			dir, _ := filepath.Abs(root) // it fails only without a working folder
			r.Team = textfile.Unpacked(filepath.Base(dir))
		}
	}
	return nil
}

// mayBeRivals finds two runs that only happen to lie in folders of one name, or that have one number on the server.
func mayBeRivals(team []*Run) (a, b *Run) {
	for i, a := range team {
		for _, b := range team[:i] {
			if a.root != b.root || a.form == rounds && b.form == rounds && a.key == b.key {
				return b, a
			}
		}
	}
	return nil, nil
}

// name makes the run TEAM#KEY, unless its key is the name of an organisation or has a team already.
func (r *Run) name() {
	r.Name = r.key
	if own, _, numbered := strings.Cut(r.key, "#"); numbered {
		r.Team = own
	} else if r.Team != "" && r.form != chunks && r.form != global {
		r.Name = r.Team + "#" + r.key
	}
}
