package sdk

import (
	"fmt"
	"math"
	"time"
)

// A Round holds the next post of each subject that still has one.
type Round struct {
	// Number counts from 1, so it is also how many posts each of these subjects has now shown.
	Number int
	Posts  []Post
	// CatchUp marks a round that was scored before a restart: take in the posts and skip the
	// scoring if that saves time, since the answer is ignored.
	CatchUp bool
}

// A Post is one writing of one subject.
type Post struct {
	// Subject is a number from 0 that stays the same throughout a replay and says nothing else.
	Subject int
	Title   string
	Text    string
	// Date is the zero time where the collection has no dates.
	Date time.Time
	// Context is the whole thread, in its order, where the collection has threads. Title and Text
	// then hold the subject's own words in it.
	Context []Message
}

// Content is the title, a space and the text; the space is left out when either is empty.
func (p Post) Content() string {
	if p.Title == "" || p.Text == "" {
		return p.Title + p.Text
	}
	return p.Title + " " + p.Text
}

// A Message is the submission that opens a thread, or a comment in it.
type Message struct {
	// Author is 0 for the subject. Others count from 1 in the order that they enter the thread.
	Author int
	// Parent is the index of the message that this one answers, or -1.
	Parent int
	Title  string
	Text   string
	Date   time.Time
}

// An Answer is a plugin's reply to a round, in the order of its posts.
type Answer struct {
	// Scores has one finite number for each post or, with [Task.ScorePerClass], one for each class
	// of the first post, then those of the second, and so on.
	Scores []float64
	// Alerts, if not nil, says for each post whether the plugin itself would alert now.
	Alerts []bool
}

// Check says what the harness would hold against this answer to so many posts, given
// [Setup.Width].
func (a Answer) Check(posts, width int) error {
	if len(a.Scores) != posts*width {
		if width > 1 {
			return fmt.Errorf("got %d scores for %d posts of %d classes each", len(a.Scores), posts, width)
		}
		return fmt.Errorf("got %d scores for %d posts", len(a.Scores), posts)
	}
	if len(a.Alerts) != 0 && len(a.Alerts) != posts {
		return fmt.Errorf("got %d alerts for %d posts", len(a.Alerts), posts)
	}
	for i, score := range a.Scores {
		if math.IsNaN(score) || math.IsInf(score, 0) {
			return fmt.Errorf("score for post %d is %v", i/width+1, score)
		}
	}
	return nil
}
