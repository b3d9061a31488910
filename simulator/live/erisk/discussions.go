package erisk

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"

	"earlymark/harness/collection"
)

type discussion struct {
	ID       string    `json:"submissionId"`
	Author   string    `json:"author"`
	Date     string    `json:"date"`
	Body     string    `json:"body"`
	Title    string    `json:"title"`
	Number   *int      `json:"number"`
	Subject  string    `json:"targetSubject"`
	Comments []comment `json:"comments"`
}

type comment struct {
	ID     string `json:"commentId"`
	Author string `json:"author"`
	Date   string `json:"date"`
	Body   string `json:"body"`
	Parent string `json:"parent"`
	// Title is not in the official protocol, but a collection on disk can have one.
	Title string `json:"title,omitempty"`
}

func writeDiscussions(to *bytes.Buffer, round Round) error {
	date := func(m collection.Message) string { return string(appendDate(nil, m.Date, discussionZone)) }
	discussions := make([]discussion, len(round.Posts))
	for i, p := range round.Posts {
		messages := []collection.Message{{Title: p.Title, Text: p.Text, Date: p.Date}}
		if p.Thread != nil {
			messages = p.Thread.Messages
		}
		subject, _ := Number(p.Nick)
		thread := fmt.Sprint("s", postID(round.Number, subject))
		id := func(message int) string {
			switch message {
			case -1:
				return ""
			case 0:
				return thread
			}
			return fmt.Sprint(thread, "c", message)
		}
		// Others are known only within a thread, so no two threads share a name.
		author := func(m collection.Message) string {
			if m.Author == 0 {
				return p.Nick
			}
			return fmt.Sprint(thread, "user", m.Author)
		}
		first := messages[0]
		d := discussion{
			ID: thread, Author: author(first), Date: date(first),
			Body: first.Text, Title: first.Title, Number: &round.Number, Subject: p.Nick,
		}
		for n, m := range messages[1:] {
			d.Comments = append(d.Comments, comment{
				ID: id(n + 1), Author: author(m), Date: date(m),
				Body: m.Text, Parent: id(m.Parent), Title: m.Title,
			})
		}
		discussions[i] = d
	}
	return json.MarshalWrite(to, discussions, lenient)
}

func (r *Round) discussion(d discussion) (Post, *int) {
	submission := comment{ID: d.ID, Author: d.Author, Date: d.Date, Body: d.Body, Title: d.Title}
	var entries []collection.Entry
	for _, c := range append([]comment{submission}, d.Comments...) {
		entries = append(entries, collection.Entry{
			ID: c.ID, Parent: c.Parent, Author: c.Author, Own: c.Author == d.Subject,
			Title: c.Title, Text: c.Body, Date: r.date(c.Date),
		})
	}
	return Post{d.Subject, collection.NewThread(entries)}, d.Number
}
