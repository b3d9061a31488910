package collection

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"earlymark/harness/table"
)

// An Entry is a submission or a comment under the names that a file or a server gives it.
type Entry struct {
	ID, Parent, Author string
	// Own says that the subject wrote it.
	Own         bool
	Title, Text string
	Date        Date
}

// NewThread makes a post of a submission followed by its comments. The post's title and text are
// the subject's own words, and its date is the submission's. No name or id is kept.
func NewThread(entries []Entry) Post {
	post := Post{Date: entries[0].Date, Thread: &Thread{}}
	index, authors := map[string]int{}, map[string]int{}
	for i, e := range entries {
		if e.ID != "" {
			index[e.ID] = i
		}
	}
	var own []string
	for _, e := range entries {
		m := Message{Parent: -1, Title: strings.TrimSpace(e.Title), Text: strings.TrimSpace(e.Text), Date: e.Date}
		// Reddit may prefix a parent's id with its kind.
		for _, id := range []string{strings.TrimPrefix(strings.TrimPrefix(e.Parent, "t1_"), "t3_"), e.Parent} {
			if parent, known := index[id]; known {
				m.Parent = parent
			}
		}
		if e.Own {
			post.Title += m.Title
			if m.Text != "" {
				own = append(own, m.Text)
			}
		} else if m.Author = authors[e.Author]; m.Author == 0 {
			m.Author = len(authors) + 1
			authors[e.Author] = m.Author
		}
		post.Thread.Messages = append(post.Thread.Messages, m)
	}
	post.Text = strings.Join(own, "\n")
	return post
}

// word is a JSON string or number, as ids and dates come.
type word string

func (w *word) UnmarshalJSON(value []byte) error {
	if kind := jsontext.Value(value).Kind(); kind == '{' || kind == '[' {
		return errors.New("not text or a number")
	}
	*w = word(strings.Clone(table.Scalar(value)))
	return nil
}

type threadEntry struct {
	Submission word   `json:"submission_id"`
	Comment    word   `json:"comment_id"`
	Parent     word   `json:"parent_id"`
	User       word   `json:"user_id"`
	Title      string `json:"title"`
	Body       string `json:"body"`
	Created    word   `json:"created_utc"`
	Target     *bool  `json:"target"`
}

// isThreads tells eRisk's threads from a list of posts by the keys of the first object.
func isThreads(text []byte) bool {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '[' {
		return false
	}
	var first struct {
		Submission jsontext.Value `json:"submission"`
	}
	return d.PeekKind() == ']' || json.UnmarshalDecode(d, &first, json.MatchCaseInsensitiveNames(true)) == nil && first.Submission != nil
}

// readThreads reads one subject's threads, the format of eRisk since 2025. The file names the subject.
func readThreads(path string, text []byte, id string) ([]part, error) {
	set := rowSet{errorf: atOffset(path, text)}
	var threads []*Thread
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true))
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != ']' {
		place := int(d.InputOffset())
		place += max(0, bytes.IndexByte(text[place:], '{'))
		var thread struct {
			Submission *threadEntry  `json:"submission"`
			Comments   []threadEntry `json:"comments"`
		}
		if json.UnmarshalDecode(d, &thread, json.MatchCaseInsensitiveNames(true)) != nil || thread.Submission == nil {
			return nil, set.errorf(place, `this is not a valid thread: {"submission": {…}, "comments": […]}`)
		}
		post, err := threadPost(append([]threadEntry{*thread.Submission}, thread.Comments...), id)
		if err != nil {
			return nil, set.errorf(place, "%w", err)
		}
		set.rows = append(set.rows, row{subject: id, title: post.Title, text: post.Text, date: string(thread.Submission.Created), place: place})
		threads = append(threads, post.Thread)
	}
	if _, err := d.ReadToken(); err != nil || len(bytes.TrimSpace(text[d.InputOffset():])) > 0 {
		return nil, set.errorf(int(d.InputOffset()), "the file must be one list of threads")
	}
	if len(set.rows) == 0 {
		return []part{{id: id}}, nil
	}
	return set.parts(Labels{}, threads)
}

func threadPost(thread []threadEntry, subject string) (Post, error) {
	dates, _, err := readDates(len(thread), func(i int) string { return string(thread[i].Created) })
	if err != nil {
		return Post{}, err
	}
	entries, size := make([]Entry, len(thread)), 0
	for i, e := range thread {
		entries[i] = Entry{
			ID: string(e.Comment), Parent: string(e.Parent), Author: string(e.User),
			Own: string(e.User) == subject, Title: e.Title, Text: e.Body, Date: dates[i],
		}
		if e.Target != nil {
			entries[i].Own = *e.Target
		}
		size += len(e.Title) + len(e.Body)
	}
	entries[0].ID = string(thread[0].Submission)
	if size > MaxPost {
		return Post{}, fmt.Errorf("the thread is over the limit of %d MiB", MaxPost>>20)
	}
	return NewThread(entries), nil
}
