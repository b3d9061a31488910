package collection

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A discussion is a thread, or one of its comments, as eRisk's server sends it since 2025.
type discussion struct {
	Submission word         `json:"submissionId"`
	Comment    word         `json:"commentId"`
	Parent     word         `json:"parent"`
	Author     word         `json:"author"`
	Title      string       `json:"title"`
	Body       string       `json:"body"`
	Date       word         `json:"date"`
	Number     word         `json:"number"`
	Subject    word         `json:"targetSubject"`
	Comments   []discussion `json:"comments"`
}

// isDiscussions tells a saved round of threads from a list of posts, whose subject would be the author.
func isDiscussions(text []byte) bool {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true))
	var first struct {
		Subject jsontext.Value `json:"targetSubject"`
	}
	token, err := d.ReadToken()
	return err == nil && token.Kind() == '[' && json.UnmarshalDecode(d, &first) == nil && first.Subject != nil
}

// readDiscussions reads a saved round, which has a thread for each subject.
func readDiscussions(path string, text []byte) ([]part, error) {
	set := rowSet{errorf: atOffset(path, text)}
	threads := map[int]*Thread{} // by place
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true))
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != ']' {
		place := int(d.InputOffset())
		place += max(0, bytes.IndexByte(text[place:], '{'))
		var thread discussion
		if json.UnmarshalDecode(d, &thread) != nil {
			return nil, set.errorf(place, `this is not a valid thread: {"targetSubject": …, "body": …, "comments": […]}`)
		}
		var entries []threadEntry
		for _, e := range append([]discussion{thread}, thread.Comments...) {
			entries = append(entries, threadEntry{
				Submission: e.Submission, Comment: e.Comment, Parent: e.Parent, User: e.Author, Title: e.Title, Body: e.Body, Created: e.Date,
			})
		}
		post, err := threadPost(entries, string(thread.Subject))
		if err != nil {
			return nil, set.errorf(place, "%w", err)
		}
		threads[place] = post.Thread
		set.rows = append(set.rows, row{
			subject: string(thread.Subject), title: post.Title, text: post.Text,
			date: string(thread.Date), round: roundOf(string(thread.Number)), place: place,
		})
	}
	if _, err := d.ReadToken(); err != nil || len(bytes.TrimSpace(text[d.InputOffset():])) > 0 {
		return nil, set.errorf(int(d.InputOffset()), "the file must be one list of threads")
	}
	slices.SortStableFunc(set.rows, func(a, b row) int { return cmp.Compare(a.round, b.round) })
	inOrder := make([]*Thread, len(set.rows))
	for i, r := range set.rows {
		inOrder[i] = threads[r.place]
	}
	return set.parts(Labels{}, inOrder)
}
