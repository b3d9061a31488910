// Package synth makes up collections, for demonstrations, tests and benchmarks.
//
// An easy collection would hide what the harness is for, so the signal behaves like the real one.
// It starts at a different time for each positive subject and shows in only some posts after that.
// Negative subjects have bad days and bad weeks too, and use the same words for other things. A
// threshold that is right for the first post is therefore wrong for the hundredth.
//
// The people and their words are invented; nothing here says anything about real depression.
package synth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"earlymark/harness/collection"
)

// Options say which collection to make. Equal options give equal collections.
type Options struct {
	Subjects int
	// MaxPosts is the length of the longest history. The median is about a quarter of it.
	MaxPosts int
	// Positives is the share of positive subjects. Between 0 and 1, both labels occur.
	Positives float64
	Seed      int64
}

// maxSize keeps a collection, which is made in memory, within about 15 GB.
const maxSize = 200_000_000

// Usual returns the options of a small collection.
func Usual() Options { return Options{Subjects: 300, MaxPosts: 200, Positives: 0.15, Seed: 1} }

// Check says what is wrong with the options.
func (o Options) Check() error {
	switch {
	case o.Subjects < 1:
		return fmt.Errorf("%d subjects: a collection needs at least 1", o.Subjects)
	case o.MaxPosts < 1:
		return fmt.Errorf("at most %d posts: a history needs at least 1", o.MaxPosts)
	case o.MaxPosts > collection.MaxRounds || float64(o.Subjects)*float64(max(o.MaxPosts, 20)) > maxSize:
		return fmt.Errorf("%d subjects of up to %d posts are over the limit of %d for subjects × posts", o.Subjects, o.MaxPosts, maxSize)
	case !(0 <= o.Positives && o.Positives <= 1):
		return fmt.Errorf("a share of %v positives: give a number from 0 to 1, such as 0.15", o.Positives)
	}
	return nil
}

// Generate makes a labelled collection from options that pass Check.
func Generate(o Options) *collection.Collection {
	positives := int(math.Round(o.Positives * float64(o.Subjects)))
	if 0 < o.Positives && o.Positives < 1 {
		positives = max(min(positives, o.Subjects-1), 1)
	}
	draw := rand.New(rand.NewPCG(uint64(o.Seed), 0))
	subjects := make([]collection.Subject, o.Subjects)
	for i, place := range draw.Perm(o.Subjects) {
		s := &subjects[i]
		s.ID = fmt.Sprintf("subject%0*d", len(fmt.Sprint(o.Subjects)), i+1)
		if place < positives {
			s.Label = 1
		}
		length := o.MaxPosts
		if i > 0 {
			shortest := min(10, (o.MaxPosts+3)/4)
			length = shortest + int(float64(o.MaxPosts-shortest+1)*math.Pow(draw.Float64(), 2))
		}
		s.Posts = newWriter(draw, s.Label == 1, length).history(length)
	}
	return collection.New(subjects, collection.Binary())
}

// A writer is one invented person. Rates are chances for each sentence.
type writer struct {
	*rand.Rand
	interests []topic
	// gloom is the rate of low sentences in ordinary times, and lowGloom from post lowFrom up to lowTo.
	gloom, lowGloom float64
	lowFrom, lowTo  int
	// inward is the rate of sentences about oneself, a weak sign that is there from the start.
	inward float64
}

func newWriter(draw *rand.Rand, positive bool, length int) *writer {
	w := &writer{Rand: draw}
	for range 3 {
		w.interests = append(w.interests, topics[w.IntN(len(topics))])
	}
	w.gloom = 0.09 * math.Pow(w.Float64(), 2)
	w.inward = w.between(0.05, 0.25)
	switch {
	case positive:
		w.inward += 0.08
		w.lowGloom, w.lowTo = w.between(0.1, 0.45), length
		if w.Float64() < 0.6 { // the others were low before their first post
			w.lowFrom = int(math.Pow(0.75*float64(length), w.Float64()))
		}
	case w.Float64() < 0.35: // a bad stretch that passes
		w.lowGloom, w.lowFrom = w.between(0.15, 0.4), w.IntN(length)
		w.lowTo = w.lowFrom + 2 + w.IntN(7)
	}
	return w
}

func (w *writer) between(low, high float64) float64 { return low + (high-low)*w.Float64() }

func (w *writer) history(length int) []collection.Post {
	date := time.Date(2019, time.January, 1+w.IntN(730), 0, 0, 0, 0, time.UTC)
	posts := make([]collection.Post, length)
	for i := range posts {
		date = date.Add(time.Duration(60+w.IntN(36*3600)) * time.Second)
		gloom := w.gloom
		if w.lowFrom <= i && i < w.lowTo {
			gloom = w.lowGloom
		}
		posts[i] = w.post(gloom)
		posts[i].Date = collection.DateOf(date)
	}
	return posts
}

func (w *writer) post(gloom float64) collection.Post {
	about := w.interests[w.IntN(len(w.interests))]
	var title, text strings.Builder
	if w.Float64() < 0.2 {
		w.say(&title, titles, about)
	}
	for more := true; more; more = w.Float64() < 0.55 {
		if text.Len() > 0 {
			text.WriteByte(' ')
		}
		switch x := w.Float64(); {
		case x < gloom:
			w.say(&text, low, about)
		case x < gloom+w.inward:
			w.say(&text, inward, about)
		case x > 0.92:
			w.say(&text, lookalikes, about)
		default:
			w.say(&text, everyday, about)
		}
	}
	return collection.Post{Title: title.String(), Text: text.String()}
}

// say writes one of the patterns, with a word chosen for each {slot}.
func (w *writer) say(out *strings.Builder, patterns []string, about topic) {
	for rest := patterns[w.IntN(len(patterns))]; rest != ""; {
		var literal, slot string
		literal, rest, _ = strings.Cut(rest, "{")
		slot, rest, _ = strings.Cut(rest, "}")
		out.WriteString(literal)
		if words := about.fillers(slot); len(words) > 0 {
			out.WriteString(words[w.IntN(len(words))])
		}
	}
}
