package collection

import (
	"cmp"
	"errors"
	"slices"
)

var errSomeUndated = errors.New("this post has no date and others of its subject do, so its place is unknown; date all or none")

// putInOrder sorts one file's posts of one subject, oldest first. Equal dates keep the file's
// order, reversed if the file runs newest first. With an error comes the index of the post at fault.
func putInOrder(posts []Post) (int, error) {
	first := slices.IndexFunc(posts, func(p Post) bool { return p.Date != NoDate })
	if first < 0 {
		return 0, nil
	}
	last, falls := posts[first].Date, 0
	for i := range posts {
		p := &posts[i]
		if p.Date == NoDate {
			if p.Title != "" || p.Text != "" {
				return i, errSomeUndated
			}
			p.Date = last // an empty writing stays beside its neighbour
		}
		falls += cmp.Compare(last, p.Date)
		last = p.Date
	}
	if falls > 0 || falls == 0 && posts[0].Date > last {
		slices.Reverse(posts)
	}
	sortByDate(posts)
	return 0, nil
}

func sortByDate(posts []Post) {
	byDate := func(a, b Post) int { return cmp.Compare(a.Date, b.Date) }
	if !slices.IsSortedFunc(posts, byDate) {
		slices.SortStableFunc(posts, byDate)
	}
}
