package baseline

import (
	"context"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/modelfile"
)

// fixed gives every post the same score.
func fixed(score float64) model {
	return model{version: "1", schedule: constant(0.5), load: func(options, sdk.Setup) (scoreFunc, error) {
		return repeat(score), nil
	}}
}

func repeat(values ...float64) scoreFunc {
	return func(scores []float64, _ int, _ sdk.Post) []float64 { return append(scores, values...) }
}

// random is uniform from 0 to 1, and a pure function of seed, subject and round.
var random = model{version: "1", classify: true, schedule: constant(0.5), load: func(_ options, setup sdk.Setup) (scoreFunc, error) {
	width, seed := setup.Width(), mix(uint64(setup.Seed))
	return func(scores []float64, round int, post sdk.Post) []float64 {
		bits := mix(seed+uint64(post.Subject)) + uint64(round)
		for range width {
			bits = mix(bits)
			scores = append(scores, float64(bits>>11)/(1<<53))
		}
		return scores
	}, nil
}}

// mix is one step of SplitMix64: every bit of the result depends on every bit of x.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

var sharesFile = modelfile.File[[]float64]{Name: "majority.json", Format: 1}

// majority scores each class with its share of the training subjects.
var majority = model{
	version: "1", classify: true, schedule: constant(0.5),
	train: func(_ context.Context, _ options, t sdk.Training) error {
		return sharesFile.Write(t.ModelDir, classShares(t))
	},
	load: func(_ options, setup sdk.Setup) (scoreFunc, error) {
		shares, err := sharesFile.Read(setup.ModelDir, func(shares []float64) bool { return len(shares) == len(setup.Classes) })
		if err != nil {
			return nil, err
		}
		if !setup.Task.ScorePerClass() {
			shares = shares[1:]
		}
		return repeat(shares...), nil
	},
}

func classShares(t sdk.Training) []float64 {
	shares := make([]float64, len(t.Classes))
	for _, subject := range t.Subjects {
		shares[subject.Label]++
	}
	for class := range shares {
		shares[class] /= float64(max(len(t.Subjects), 1))
	}
	return shares
}
