package baseline

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"earlymark/harness/logreg"
	"earlymark/harness/sdk"
	"earlymark/plugins/internal/modelfile"
)

// postWords and postChars are logistic regression on the newest post alone. They learn from many
// more examples than bow, and leave it to a combined run or a schedule to add up the evidence.
var (
	postWords = singlePosts("post-words.json", wordsAndShapes, true)
	postChars = singlePosts("post-chars.json", characterRuns, false)
)

func singlePosts(file string, split splitter, telling bool) model {
	how := reading{file: modelfile.File[bag]{Name: file, Format: 1}, split: split}
	return model{
		version: "1", c: 100, load: how.load,
		schedule: sdk.Schedule{Kind: "average", Values: map[string]float64{"threshold": 1}},
		train: func(ctx context.Context, o options, t sdk.Training) error {
			t.Subjects = withPosts(t.Subjects)
			for i, s := range t.Subjects {
				t.Subjects[i].Posts = thinned(s.Posts)
			}
			b, r, err := how.vocabulary(ctx, o, t)
			if err != nil {
				return err
			}
			posts, histories := make([][]logreg.SparseRow, len(t.Subjects)), make([][]logreg.SparseRow, len(t.Subjects))
			err = eachSubject(ctx, t, "counting words", func(i int) {
				for j := range t.Subjects[i].Posts {
					posts[i] = append(posts[i], prefixes(t.Subjects[i].Posts[j:j+1], r)...)
				}
				if telling {
					histories[i] = prefixes(t.Subjects[i].Posts, r)
				}
			})
			if err != nil {
				return err
			}
			if telling {
				favourTelling(b.Scales, histories, t)
			}
			return how.fit(ctx, o, t, b, posts, mostToTheFirst)
		},
	}
}

// thinned keeps the first posts of a history and ever fewer of the later ones: about 120 of 2,000.
func thinned(posts []sdk.Post) (kept []sdk.Post) {
	const dense = 24
	for i := 0; i < len(posts); i += 1 + i/dense {
		kept = append(kept, posts[i])
	}
	return kept
}

// mostToTheFirst favours the posts on which an early alert is decided. How people start often
// differs from how they go on.
func mostToTheFirst(weight float64, rows int) []float64 {
	weights := make([]float64, rows)
	for i := range weights {
		weights[i] = math.Pow(float64(i+4), -0.7)
	}
	floats.Scale(weight/floats.Sum(weights), weights)
	return weights
}
