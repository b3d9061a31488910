package collection

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

const orSkip = "or list them under skip in the campaign"

// join sorts parts by id and makes one of each subject's chunks, or of its numbered rounds.
func (l *loader) join(parts []part) ([]part, error) {
	if len(parts) == 0 {
		return nil, fmt.Errorf("%s: holds no subjects", l.name())
	}
	if slices.ContainsFunc(parts, func(p part) bool { return p.rounds[0] > 0 }) { // a server's last answer is [], and no subject
		parts = slices.DeleteFunc(parts, func(p part) bool { return p.posts == nil && p.file.format == jsonFormat })
	}
	slices.SortFunc(parts, func(a, b part) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.file.chunk, b.file.chunk), cmp.Compare(a.rounds[0], b.rounds[0]), cmp.Compare(a.file.Path, b.file.Path))
	})
	var joined []part
	var chunks []int
	for i, p := range parts {
		if p.label = cmp.Or(p.label, l.folderLabel(p)); i == 0 || parts[i-1].id != p.id {
			joined, chunks = append(joined, p), append(chunks, 1)
			continue
		}
		before, whole := parts[i-1].file, &joined[len(joined)-1]
		if before.Path == p.file.Path {
			return nil, fmt.Errorf("%s is listed twice; list it once", before.Path)
		}
		follows := before.chunk > 0 && before.chunk != p.file.chunk || parts[i-1].rounds[1] > 0 && p.rounds[0] == parts[i-1].rounds[1]+1
		if !follows || whole.label != p.label {
			return nil, fmt.Errorf("subject %s is in both %s and %s; remove one, list it under skip in the campaign or, "+
				"if they are parts of one history, number the rounds without a gap, or name their folders chunk1, chunk2 and so on",
				textfile.Quote(p.id), before.Path, p.file.Path)
		}
		whole.posts = append(whole.posts, p.posts...)
		chunks[len(chunks)-1]++
	}
	var short []string
	most := slices.Max(chunks)
	for i, p := range joined {
		if chunks[i] > 1 && !slices.ContainsFunc(p.posts, func(post Post) bool { return post.Date == NoDate }) {
			sortByDate(p.posts)
		}
		if p.file.chunk > 0 && chunks[i] < most {
			short = append(short, p.id)
		}
	}
	if len(short) > 0 {
		l.notef("%s: some subjects are in fewer than %d chunks: %s", l.name(), most, textfile.Some(short))
	}
	return joined, l.checkChunks(parts)
}

// checkChunks refuses a gap, which would bring all later posts forward.
func (l *loader) checkChunks(parts []part) error {
	found := map[int]bool{}
	for _, p := range parts {
		if p.file.chunk > 0 {
			found[p.file.chunk-1] = true
		}
	}
	numbers := slices.Sorted(maps.Keys(found))
	for i := 1; i < len(numbers); i++ {
		if missing := numbers[i-1] + 1; numbers[i] != missing {
			return fmt.Errorf("%s: has chunk %d and not chunk %d; add it", l.name(), numbers[i], missing)
		}
	}
	return nil
}

func (l *loader) folderLabel(p part) string {
	if l.Labels.Classify || l.Labels.Named {
		return ""
	}
	return p.file.label
}

// label gives the truth of sorted parts, from the truth file or from the parts themselves. It is
// empty for an unlabelled collection.
func (l *loader) label(parts []part, skip map[string]bool) (Truth, error) {
	labels := map[string]string{}
	if l.Truth != "" {
		t, err := table.Open(l.Truth, l.Labels.layout())
		if err == nil {
			labels, err = readLabels(t, l.Labels)
		}
		if err != nil {
			return Truth{}, err
		}
		maps.DeleteFunc(labels, func(id, _ string) bool { return skip[id] })
		l.paths, l.choices = append(l.paths, textfile.OnDisk(l.Truth)), append(l.choices, t.Choice())
	}
	var unlabelled, disputed []string
	for _, p := range parts {
		switch label, known := labels[p.id]; {
		case !known && (l.Truth != "" || p.label == ""):
			unlabelled = append(unlabelled, p.id)
		case !known:
			labels[p.id] = p.label
		case p.label != "" && p.label != label:
			disputed = append(disputed, p.id)
		}
	}
	where := cmp.Or(l.Truth, l.name())
	switch {
	case l.Truth == "" && len(labels) == 0:
		return Truth{}, nil
	case len(unlabelled) > 0:
		return Truth{}, fmt.Errorf("%s: %s with posts and no label: %s; label them, %s",
			where, textfile.Count(len(unlabelled), "subject"), textfile.Some(unlabelled), orSkip)
	case len(disputed) > 0:
		return Truth{}, fmt.Errorf("%s: the labels of %s contradict their pos/ or neg/ folders; mend them, %s", where, textfile.Some(disputed), orSkip)
	case len(labels) > len(parts):
		for _, p := range parts {
			delete(labels, p.id)
		}
		return Truth{}, fmt.Errorf("%s: %s with a label and no posts in %s: %s; add them, %s",
			where, textfile.Count(len(labels), "subject"), l.name(), textfile.Some(slices.Sorted(maps.Keys(labels))), orSkip)
	}
	truth, err := l.Labels.truth(labels)
	if err != nil {
		return Truth{}, fmt.Errorf("%s: %w", where, err)
	}
	return truth, nil
}
