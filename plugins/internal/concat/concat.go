// Package concat decides which of a subject's posts a text model reads together, in the three ways
// of Säuberli, Cho and Stahlhut (2022).
//
// An input has the ids of its posts' texts with a space between them. The newest post comes first,
// so that truncation drops the oldest.
package concat

import (
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/sdk"
)

// The values of Options.Concat.
const (
	// None reads each post alone: the paper's NO-CONCAT.
	None = "none"
	// Window reads the latest N posts: CONCAT1.
	Window = "concat1"
	// Groups trains on groups of many sizes and predicts from the whole history: CONCAT2.
	Groups = "concat2"
)

// groupSizes are the numbers of posts in the training samples of Groups.
var groupSizes = []int{1, 2, 3, 4, 10, 20, 30, 40, 50}

// maxGroupWords is the length past which Groups drops a group of several posts.
const maxGroupWords = 512

// Options are embedded in a plugin's own.
type Options struct {
	Concat string `json:"concat"`
	// N is how many posts Window reads.
	N int `json:"n"`
}

// Defaults reads each post alone, and has the paper's window.
func Defaults() Options { return Options{Concat: None, N: 5} }

// Check says what is wrong with the options.
func (o Options) Check() error {
	if !slices.Contains([]string{None, Window, Groups}, o.Concat) {
		return fmt.Errorf("option \"concat\" is %q; choose %q, %q or %q", o.Concat, None, Window, Groups)
	}
	if o.N < 1 {
		return fmt.Errorf("option \"n\" is %d; %s needs at least 1 post", o.N, Window)
	}
	return nil
}

// A Tokenizer is a tokenizer.Tokenizer.
type Tokenizer interface {
	Encode(text string) []int32
	EndsWord(text string) bool
	Wrap(ids []int32, limit int) []int32
}

// A Builder makes a model's inputs, for one training or one replay.
type Builder struct {
	options   Options
	tokenizer Tokenizer
	Shape
	histories map[int][]post // by subject, the posts that can still reach an input, oldest first
}

// A Shape is what else decides an input.
type Shape struct {
	// Clean, unless nil, changes each post first.
	Clean func(string) string
	// Prefix stands before the first post, with no space added.
	Prefix string
	// MaxTokens counts the two tokens that enclose an input.
	MaxTokens int
}

// New returns a Builder.
func New(o Options, tokenizer Tokenizer, shape Shape) *Builder {
	if o.Concat == None {
		o.N = 1
	}
	return &Builder{o, tokenizer, shape, map[int][]post{}}
}

// A Sample is a labelled run of posts. It shares their ids with other samples until asked for its own.
type Sample struct {
	Label int

	posts   []post // oldest first
	builder *Builder
}

// Tokens builds the input.
func (s Sample) Tokens() []int32 { return s.builder.join(s.posts) }

// Samples returns the training samples, subject by subject.
func (b *Builder) Samples(subjects []sdk.Subject) []Sample {
	var samples []Sample
	for _, subject := range subjects {
		posts := make([]post, len(subject.Posts))
		for i, p := range subject.Posts {
			posts[i] = b.encode(p)
		}
		add := func(from, to int) { samples = append(samples, Sample{subject.Label, posts[from:to], b}) }
		if b.options.Concat == Groups {
			eachGroup(subject.Posts, add)
			continue
		}
		for to := 1; to <= len(posts); to++ {
			add(max(to-b.options.N, 0), to)
		}
	}
	return samples
}

// eachGroup cuts the posts into groups of each size, and leaves out an incomplete last one.
func eachGroup(posts []sdk.Post, add func(from, to int)) {
	wordsBefore := make([]int, len(posts)+1)
	for i, post := range posts {
		wordsBefore[i+1] = wordsBefore[i] + len(strings.Fields(post.Content()))
	}
	for _, size := range groupSizes {
		for to := size; to <= len(posts); to += size {
			if size == 1 || wordsBefore[to]-wordsBefore[to-size] <= maxGroupWords {
				add(to-size, to)
			}
		}
	}
}

// Next takes in a round's posts, and returns the input for each. It must see every round.
func (b *Builder) Next(posts []sdk.Post) [][]int32 {
	inputs := make([][]int32, len(posts))
	for i, post := range posts {
		history := append(b.histories[post.Subject], b.encode(post))
		for len(history) > 1 && b.outOfReach(history) {
			history = history[1:]
		}
		b.histories[post.Subject] = history
		inputs[i] = b.join(history)
	}
	return inputs
}

// outOfReach says that the oldest post of a history will be in no further input.
func (b *Builder) outOfReach(history []post) bool {
	if b.options.Concat == Groups {
		return countTokens(history[1:]) >= b.MaxTokens
	}
	return len(history) > b.options.N
}
