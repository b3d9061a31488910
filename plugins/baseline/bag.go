package baseline

import (
	"math"

	"earlymark/harness/logreg"
	"earlymark/harness/sdk"
	"earlymark/plugins/internal/modelfile"
)

// A bag is a regression on the counts of terms. Terms, Scales and each row of weights have an entry for each column.
type bag struct {
	Terms []term `json:"terms"`
	// Scales multiply the damped counts, before the vector is brought to length 1.
	Scales []float32 `json:"scales"`
	logreg.Model
	// HashtagWords are frequent single words, kept only to split hashtags with.
	HashtagWords []string `json:"hashtag_words,omitempty"`
}

// A reading is what a model of bags makes of posts, in training and in scoring.
type reading struct {
	file  modelfile.File[bag]
	split splitter
	// history says that a score is of all posts so far, and not of the newest alone.
	history bool
}

// A tally is what scoring remembers of a history. A post changes only the columns of its own
// terms, so the sums are brought up to date at the cost of that post alone.
type tally struct {
	counts table[int32]
	square float64   // the vector's squared length
	dots   []float64 // its product with each row of weights
}

func (b *bag) add(t *tally, columns []int32) {
	t.counts.reserve(columns)
	for _, column := range columns {
		count := t.counts.add(column, 1)
		scale := float64(b.Scales[column])
		before, after := scale*damp(count-1), scale*damp(count)
		t.square += after*after - before*before
		for k, weights := range b.Weights {
			t.dots[k] += (after - before) * weights[column]
		}
	}
}

func (b *bag) logits(t *tally) []float64 {
	logits := make([]float64, len(b.Biases))
	for k, bias := range b.Biases {
		if logits[k] = bias; t.square > 0 {
			logits[k] += t.dots[k] / math.Sqrt(t.square)
		}
	}
	return logits
}

func (how reading) load(o options, setup sdk.Setup) (scoreFunc, error) {
	b, err := how.file.Read(setup.ModelDir, func(b bag) bool {
		return len(b.Scales) == len(b.Terms) && b.Fits(len(b.Terms), setup.Classes)
	})
	if err != nil {
		return nil, err
	}
	r := newReader(o.Preprocess.Cleaner(b.HashtagWords), how.split, b.Terms)
	tallies := map[int]*tally{}
	return func(scores []float64, _ int, post sdk.Post) []float64 {
		history := tallies[post.Subject]
		if history == nil {
			history = &tally{dots: make([]float64, len(b.Biases))}
			if how.history && setup.Task != sdk.Classify {
				tallies[post.Subject] = history
			}
		}
		b.add(history, r.read(post))
		return append(scores, logreg.Scores(setup.Width(), b.logits(history))...)
	}, nil
}
