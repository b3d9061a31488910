package combine

import "math"

// Evidence is what the learned method remembers of one subject.
type evidence struct {
	scales []scale
	rounds bool
	posts  int
	// There is a tally for each member or, in classification, for each member and class.
	tallies []tally
}

// A tally holds standard scores. The newest serves a member that reads the whole history, and the
// sum one that reads single posts. The sum of the squashed ones tells a few strong posts from many
// weak ones.
type tally struct{ newest, sum, squashed float64 }

func newEvidence(scales []scale, classes []string) *evidence {
	return &evidence{scales: scales, rounds: classes == nil, tallies: make([]tally, len(scales)*max(1, len(classes)))}
}

func (e *evidence) add(answers []answer) {
	e.posts++
	for member, a := range answers {
		for k, score := range a.scores {
			t := &e.tallies[member*len(a.scores)+k]
			t.newest = e.scales[member].standard(score)
			t.sum += t.newest
			t.squashed += 4*sigmoid(t.newest) - 2
		}
	}
}

// features appends the regression's inputs. With rounds, each also comes multiplied by the
// logarithm of the number of posts, since a mean of many posts is surer than one of few.
func (e *evidence) features(row []float32) []float32 {
	posts := float64(e.posts)
	for _, t := range e.tallies {
		row = append(row, float32(t.sum/posts), float32(t.squashed/posts))
		if e.rounds {
			row = append(row, float32(t.newest))
		}
	}
	if e.rounds {
		age := float32(math.Log(posts))
		for _, x := range row {
			row = append(row, x*age)
		}
		row = append(row, age)
	}
	return row
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
