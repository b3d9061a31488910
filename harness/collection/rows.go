package collection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// Limits on a collection, far above real use.
const (
	// MaxPost is the limit on a post's title and text, or on a thread, in bytes.
	MaxPost = 16 << 20
	// MaxRounds is the limit on a subject's posts.
	MaxRounds = 1_000_000
	// maxSubjectFile is the limit on a file that holds one subject, in bytes.
	maxSubjectFile = 256 << 20
	maxID          = 256
)

// A row is a post as any format gives it.
type row struct {
	subject, title, text, date, label string
	// round is the post's number in its history plus 1, where the file gives one.
	round int
	// place is a line or an offset, whichever the format has at hand.
	place int
}

func roundOf(cell string) int {
	if cell == "" { // as in most files, and Whole is slow to refuse
		return 0
	}
	if n, whole := table.Whole(cell); whole && n >= 0 {
		return n + 1
	}
	return 0
}

// A part is what one file holds of one subject.
type part struct {
	id, label string
	posts     []Post
	file      *file
	// choice is that of a table's columns; only its first part has it.
	choice *table.Choice
	// rounds are the first and the last, where the file numbers them.
	rounds [2]int
}

// A rowSet is one file's rows, and the way to name a place in it.
type rowSet struct {
	rows   []row
	errorf func(place int, format string, args ...any) error
}

// hasTies reports whether the dates leave the order of some subject's posts open.
func (set rowSet) hasTies() bool {
	seen := map[[2]string]bool{}
	for _, r := range set.rows {
		seen[[2]string{r.subject, r.date}] = true
	}
	return len(seen) < len(set.rows)
}

func atOffset(path string, text []byte) func(int, string, ...any) error {
	return func(offset int, format string, args ...any) error {
		return textfile.Errorf(path, textfile.Line(text, offset), format, args...)
	}
}

// parts gathers the rows by subject, with their posts in order of time. threads may be nil, or
// hold each row's thread.
func (set rowSet) parts(how Labels, threads []*Thread) ([]part, error) {
	rows := set.rows
	if slices.ContainsFunc(rows, func(r row) bool { return r.round > 0 }) && !how.Classify {
		if i := slices.IndexFunc(rows, func(r row) bool { return r.round == 0 }); i >= 0 {
			return nil, set.errorf(rows[i].place, "the round is not a whole number, as it is for other posts; number all or none")
		}
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.round, b.round) })
	}
	dates, failed, err := readDates(len(rows), func(i int) string { return rows[i].date })
	if err != nil {
		return nil, set.errorf(rows[failed].place, "%w", err)
	}
	var parts []part
	var sizes []int
	partOf, index := make([]int32, len(rows)), map[string]int{}
	at := -1
	for i, r := range rows {
		if at < 0 || parts[at].id != r.subject {
			var known bool
			if at, known = index[r.subject]; !known {
				at, index[r.subject] = len(parts), len(parts)
				parts, sizes = append(parts, part{id: r.subject, rounds: [2]int{r.round}}), append(sizes, 0)
			}
		}
		sizes[at]++
		partOf[i], parts[at].rounds[1] = int32(at), r.round
		if err := parts[at].admit(r, sizes[at], how); err != nil {
			return nil, set.errorf(r.place, "%w", err)
		}
	}
	room := make([]Post, len(rows))
	for i, size := range sizes {
		parts[i].posts, room = room[:0:size], room[size:]
	}
	for i, r := range rows {
		p := &parts[partOf[i]]
		p.posts = append(p.posts, Post{Title: r.title, Text: r.text, Date: dates[i]})
		if threads != nil {
			p.posts[len(p.posts)-1].Thread = threads[i]
		}
	}
	for at, p := range parts {
		if nth, err := putInOrder(p.posts); err != nil {
			for i, r := range rows {
				if int(partOf[i]) == at {
					if nth--; nth < 0 {
						return nil, set.errorf(r.place, "%w", err)
					}
				}
			}
		}
	}
	return parts, nil
}

// admit checks a part's nth row and takes its label.
func (p *part) admit(r row, nth int, how Labels) error {
	switch {
	case r.subject == "":
		return errors.New("the post has no subject")
	case len(r.subject) > maxID:
		return fmt.Errorf("the id is over the limit of %d bytes; is that the right column?", maxID)
	case len(r.title)+len(r.text) > MaxPost:
		return fmt.Errorf("the post is over the limit of %d MiB", MaxPost>>20)
	case nth > MaxRounds:
		return fmt.Errorf("subject %s is over the limit of %d posts", textfile.Quote(r.subject), MaxRounds)
	case nth > 1 && how.Classify:
		return fmt.Errorf("the id %s is repeated; give each text its own", textfile.Quote(r.subject))
	case r.label == "" || r.label == p.label:
		return nil
	}
	label, err := how.Clean(r.label)
	if err == nil && p.label != "" && p.label != label {
		err = fmt.Errorf("subject %s has another label on an earlier post; label subjects, not posts", textfile.Quote(r.subject))
	}
	p.label = label
	return err
}
