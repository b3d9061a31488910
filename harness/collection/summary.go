package collection

import (
	"slices"
	"strings"
)

// A Summary describes the subjects of one class, or all of them.
type Summary struct {
	Class    string `json:"class"`
	Subjects int    `json:"subjects"`
	Posts    int    `json:"posts"`
	// SubjectShare and PostShare are of the whole collection.
	SubjectShare    float64      `json:"subject_share"`
	PostShare       float64      `json:"post_share"`
	PostsPerSubject Distribution `json:"posts_per_subject"`
	// WordsPerPost counts what white space separates, in title and text.
	WordsPerPost Distribution `json:"words_per_post"`
}

// A Distribution is the five-number summary of some counts.
type Distribution struct {
	Min    float64 `json:"min"`
	Lower  float64 `json:"q1"`
	Median float64 `json:"median"`
	Upper  float64 `json:"q3"`
	Max    float64 `json:"max"`
}

// Summarize describes each class, and the whole collection.
func (c *Collection) Summarize() (classes []Summary, all Summary) {
	posts, words := make([][]int, max(1, len(c.Classes))), make([][]int, max(1, len(c.Classes)))
	for _, s := range c.Subjects {
		posts[s.Label] = append(posts[s.Label], len(s.Posts))
		for _, post := range s.Posts {
			words[s.Label] = append(words[s.Label], countWords(post.Title)+countWords(post.Text))
		}
	}
	summary := func(class string, posts, words []int) Summary {
		return Summary{
			Class: class, Subjects: len(posts), Posts: len(words),
			SubjectShare: float64(len(posts)) / float64(len(c.Subjects)), PostShare: float64(len(words)) / float64(max(1, c.Posts())),
			PostsPerSubject: distribution(posts), WordsPerPost: distribution(words),
		}
	}
	classes = []Summary{}
	for i, class := range c.Classes {
		classes = append(classes, summary(class, posts[i], words[i]))
	}
	return classes, summary("all", slices.Concat(posts...), slices.Concat(words...))
}

func countWords(text string) int {
	n := 0
	for range strings.FieldsSeq(text) {
		n++
	}
	return n
}

// distribution interpolates between neighbours, as NumPy does.
func distribution(counts []int) Distribution {
	if len(counts) == 0 {
		return Distribution{}
	}
	slices.Sort(counts)
	quartile := func(q int) float64 {
		at, part := q*(len(counts)-1)/4, q*(len(counts)-1)%4
		return float64(counts[at]) + float64(part*(counts[min(at+1, len(counts)-1)]-counts[at]))/4
	}
	return Distribution{quartile(0), quartile(1), quartile(2), quartile(3), quartile(4)}
}
