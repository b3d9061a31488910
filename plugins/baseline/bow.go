package baseline

import (
	"math"

	"earlymark/harness/logreg"
	"earlymark/harness/sdk"
	"earlymark/plugins/internal/modelfile"
)

// bow is logistic regression on the weighted counts of words and word pairs in the whole history
// so far. Its score is the logit, with the classes balanced, so 0 means "no evidence either way".
var bow = model{
	version: "1", classify: true,
	schedule: sdk.Schedule{Kind: "exponential", Values: map[string]float64{"min": 0.25, "max": 2, "c": 100}},
	grid: map[string][]float64{
		"min": bowThresholds, "max": bowThresholds, "c": {2, 5, 15, 50, 150},
	},
	train: trainBow,
	load:  loadBow,
}

// bowThresholds lie closer near 0, where the scores of a weak signal are.
var bowThresholds = []float64{-4, -2.5, -1.5, -1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 6}

// A bag is a trained bow. Terms, Scales and each row of weights have an entry for each column.
type bag struct {
	Terms []term `json:"terms"`
	// Scales multiply the damped counts, before the vector is brought to length 1.
	Scales []float32 `json:"scales"`
	logreg.Model
	// HashtagWords are frequent single words, kept only to split hashtags with.
	HashtagWords []string `json:"hashtag_words,omitempty"`
}

var bagFile = modelfile.File[bag]{Name: "bow.json", Format: 1}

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

func loadBow(o options, setup sdk.Setup) (scoreFunc, error) {
	b, err := bagFile.Read(setup.ModelDir, func(b bag) bool {
		return len(b.Scales) == len(b.Terms) && b.Fits(len(b.Terms), setup.Classes)
	})
	if err != nil {
		return nil, err
	}
	r := newReader(o.Preprocess.Cleaner(b.HashtagWords), b.Terms)
	tallies := map[int]*tally{}
	return func(scores []float64, _ int, post sdk.Post) []float64 {
		history := tallies[post.Subject]
		if history == nil {
			history = &tally{dots: make([]float64, len(b.Biases))}
			if setup.Task != sdk.Classify {
				tallies[post.Subject] = history
			}
		}
		b.add(history, r.read(post))
		return append(scores, logreg.Scores(setup.Width(), b.logits(history))...)
	}, nil
}
