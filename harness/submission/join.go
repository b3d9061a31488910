package submission

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
)

// ErrOtherIDs is the fault of a file whose ids are not the truth's.
var ErrOtherIDs = errors.New("a submission must have every id of the truth and no other")

// A join matches a submission's ids with the truth's, and remembers those that do not match.
type join struct {
	ids     []string
	index   map[string]int
	seen    []bool
	unknown map[string]bool
	last    int
}

func newJoin(truth collection.Truth) *join {
	j := &join{ids: truth.IDs, index: map[string]int{}, seen: make([]bool, len(truth.IDs)), unknown: map[string]bool{}}
	for i, id := range truth.IDs {
		j.index[id] = i
	}
	return j
}

func (j *join) find(id string) (index int, known bool) {
	if j.ids[j.last] == id && j.seen[j.last] { // rows often come by subject
		return j.last, true
	}
	if index, known = j.index[id]; known {
		j.seen[index], j.last = true, index
	} else {
		j.unknown[id] = true
	}
	return index, known
}

func (j *join) check(path string) error {
	var missing, faults []string
	for i, seen := range j.seen {
		if !seen {
			missing = append(missing, j.ids[i])
		}
	}
	if len(missing) > 0 {
		faults = append(faults, fmt.Sprintf("lacks %s of the truth: %s", textfile.Count(len(missing), "id"), textfile.Some(missing)))
	}
	if len(j.unknown) > 0 {
		faults = append(faults, fmt.Sprintf("has %s not in the truth: %s",
			textfile.Count(len(j.unknown), "id"), textfile.Some(slices.Sorted(maps.Keys(j.unknown)))))
	}
	if len(faults) == 0 {
		return nil
	}
	lower := map[string]bool{}
	for id := range j.unknown {
		lower[strings.ToLower(id)] = true
	}
	if slices.ContainsFunc(missing, func(id string) bool { return lower[strings.ToLower(id)] }) {
		faults[1] += " (letter case counts)"
	}
	return fmt.Errorf("%s: %s; %w", path, strings.Join(faults, ", and "), ErrOtherIDs)
}
