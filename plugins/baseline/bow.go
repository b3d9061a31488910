package baseline

import (
	"context"
	"slices"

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
	load:  wholeHistory.load,
}

// bowThresholds lie closer near 0, where the scores of a weak signal are.
var bowThresholds = []float64{-4, -2.5, -1.5, -1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 6}

var wholeHistory = reading{file: modelfile.File[bag]{Name: "bow.json", Format: 1}, split: wordsAndPairs, history: true}

func trainBow(ctx context.Context, o options, t sdk.Training) error {
	t.Subjects = withPosts(t.Subjects)
	b, r, err := wholeHistory.vocabulary(ctx, o, t)
	if err != nil {
		return err
	}
	histories := make([][]logreg.SparseRow, len(t.Subjects))
	err = eachSubject(ctx, t, "counting words", func(i int) {
		histories[i] = prefixes(t.Subjects[i].Posts, r)
	})
	if err != nil {
		return err
	}
	favourTelling(b.Scales, histories, t)
	return wholeHistory.fit(ctx, o, t, b, histories, halfToTheLast)
}

// halfToTheLast gives half of a subject's weight to its whole history, and spreads half over all its rows.
func halfToTheLast(weight float64, rows int) []float64 {
	weights := slices.Repeat([]float64{weight / 2 / float64(rows)}, rows)
	weights[rows-1] += weight / 2
	return weights
}
