// Package collection reads subjects, their posts and their labels from the files that people have.
//
// Whatever the format, the result is the same value: subjects in order of id, each with its posts
// oldest first. What cannot be read in just one way is refused, with the place and the remedy, and
// no message ever quotes a post.
package collection

import (
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"earlymark/harness/table"
)

// A Collection is a set of subjects. Make one with [Load] or [New].
type Collection struct {
	// Subjects are in order of id, which is also their order in a trace and a [Truth].
	Subjects []Subject
	// Classes names the labels, or is nil if there are none.
	Classes []string
	// Notes are oddities that the user should hear of.
	Notes []string
	// Paths are the files and folders that hold the collection.
	Paths []string
	// Choices say which columns were read, once for all the files that are alike.
	Choices []table.Choice

	// prints remembers fingerprints, for the collection and all its parts: every split and seed asks for them.
	prints *sync.Map
}

// A Subject is one person's history or, for classification, one text.
type Subject struct {
	ID string
	// Label is an index into the collection's Classes.
	Label int
	Posts []Post
	// Number is the only name, and the only order, that a plugin or a client sees. It follows from
	// a hash of the first post, so it tells nothing that round 1 does not.
	Number int

	content digest
}

// A Post is one writing.
type Post struct {
	Title string
	Text  string
	Date  Date
	// Thread is the discussion that the post is the subject's part of, or nil.
	Thread *Thread
}

// A Thread is a submission followed by its comments.
type Thread struct{ Messages []Message }

// A Message is one entry of a thread.
type Message struct {
	// Author is 0 for the subject. Others count from 1 in the order that they enter the thread.
	Author int
	// Parent is the index of the message that this one answers, or -1.
	Parent int
	Title  string
	Text   string
	Date   Date
}

// A Date is an instant in microseconds since 1970. It takes a third of the room of a time.Time.
type Date int64

// NoDate is the date of an undated post.
const NoDate Date = math.MinInt64

// DateOf converts a time; the zero time gives NoDate.
func DateOf(t time.Time) Date {
	if t.IsZero() {
		return NoDate
	}
	return Date(t.UnixMicro())
}

// Time is the date in UTC, or the zero time for NoDate.
func (d Date) Time() time.Time {
	if d == NoDate {
		return time.Time{}
	}
	return time.UnixMicro(int64(d)).UTC()
}

// Binary names the classes of early detection, where a label is its own index.
func Binary() []string { return []string{"0", "1"} }

// New makes a collection of subjects whose ids differ and whose posts are oldest first.
func New(subjects []Subject, classes []string) *Collection {
	slices.SortFunc(subjects, func(a, b Subject) int { return strings.Compare(a.ID, b.ID) })
	c := &Collection{Subjects: subjects, Classes: classes, prints: new(sync.Map)}
	c.hashContents()
	c.number()
	return c
}

// Rounds is the length of the longest history.
func (c *Collection) Rounds() int {
	rounds := 0
	for _, s := range c.Subjects {
		rounds = max(rounds, len(s.Posts))
	}
	return rounds
}

// Posts is the number of posts in all.
func (c *Collection) Posts() int {
	posts := 0
	for _, s := range c.Subjects {
		posts += len(s.Posts)
	}
	return posts
}

// Truth is the collection without its posts.
func (c *Collection) Truth() Truth {
	truth := Truth{Classes: c.Classes}
	for _, s := range c.Subjects {
		truth.IDs = append(truth.IDs, s.ID)
		if c.Classes != nil {
			truth.Labels = append(truth.Labels, s.Label)
		}
	}
	return truth
}

// A Truth gives each subject's label. Without Classes it only lists the subjects.
type Truth struct {
	// IDs are sorted.
	IDs     []string `json:"ids"`
	Labels  []int    `json:"labels"`
	Classes []string `json:"classes"`
}
