package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Outcome is what makes two stored entries with equal traces one and the same run, whenever and
// wherever they were made.
func (e Entry) Outcome() []any {
	outcome := []any{e.Name, e.Team, e.Error, e.Schedule, e.Overlap, e.Training.Unconfined || e.Replay.Unconfined}
	for _, r := range e.Repeats {
		outcome = append(outcome, r.Seed, r.TraceKey, r.Outcome())
	}
	return outcome
}

// TellApart renames the runs that share a name after their origins, as in "bow (north.toml)", and
// gives a note that says so if there are any.
func TellApart(runs []Entry) (notes []string) {
	namesakes := map[string][]string{}
	for _, e := range runs {
		namesakes[e.Name] = append(namesakes[e.Name], e.Origin)
	}
	var renamed []string
	for i, e := range runs {
		if origins := namesakes[e.Name]; len(origins) > 1 {
			label := cmp.Or(distinctive(e.Origin, origins), string(e.Provenance.Source))
			name := fmt.Sprintf("%s (%s)", e.Name, label)
			for n := 2; namesakes[name] != nil; n++ {
				name = fmt.Sprintf("%s (%s, %d)", e.Name, label, n)
			}
			runs[i].Name, namesakes[name], renamed = name, []string{e.Origin}, append(renamed, name)
		}
	}
	if renamed == nil {
		return nil
	}
	return []string{"different runs have the same name, so each is shown with its origin: " + strings.Join(renamed, ", ")}
}

// distinctive is the shortest end of a path that no other path has.
func distinctive(path string, paths []string) string {
	parts := strings.Split(path, "/")
	for from := len(parts) - 1; from > 0; from-- {
		end := strings.Join(parts[from:], "/")
		if !slices.ContainsFunc(paths, func(other string) bool { return other != path && strings.HasSuffix("/"+other, "/"+end) }) {
			return end
		}
	}
	return path
}
