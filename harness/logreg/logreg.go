// Package logreg fits logistic regression with an L2 penalty, as scikit-learn defines it.
//
// The problem is convex, so there is one right answer, and Fit runs until it has that answer rather
// than for a set number of steps. It never copies the rows, and its result is the same to the last
// bit however many threads there are.
package logreg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

const (
	// tolerance bounds the gradient at the end, for each square root of the rows' total weight.
	tolerance = 1e-5
	maxSteps  = 2000
)

// A Problem is to minimise C times the weighted sum of the rows' cross-entropy, plus half the
// squared length of the weights. The biases go free.
type Problem struct {
	Rows Rows
	// Labels gives each row's index in Classes. Two classes get one logit, more get a softmax.
	Labels  []int
	Classes []string
	// Weights gives each row's weight; nil means 1.
	Weights []float64
	C       float64

	Threads  int
	Progress func(done, total int64, note string) // may be nil
}

// A Model has a row of weights and a bias for each class or, with two classes, for the second alone.
type Model struct {
	Weights [][]float64 `json:"weights"`
	Biases  []float64   `json:"biases"`
}

// CheckC says what is wrong with a plugin's option for [Problem.C].
func CheckC(c float64) error {
	if !(c > 0) {
		return fmt.Errorf(`option "c" is %v; give a number above 0, higher for a weaker penalty`, c)
	}
	return nil
}

// Fit solves the problem.
func (p Problem) Fit(ctx context.Context) (Model, error) {
	if len(p.Classes) < 2 {
		return Model{}, errors.New("the training subjects all have one label; training needs two or more")
	}
	for class, name := range p.Classes {
		if !slices.Contains(p.Labels, class) {
			return Model{}, fmt.Errorf("no training post has the label %q; training needs some of each", name)
		}
	}
	o := newObjective(p)
	goal := tolerance * math.Sqrt(o.totalWeight)
	result, err := optimize.Minimize(optimize.Problem{
		Func: o.value,
		Grad: o.gradient,
		Status: func() (optimize.Status, error) {
			if p.Progress != nil {
				p.Progress(o.digitsGained(goal))
			}
			return optimize.NotTerminated, ctx.Err()
		},
	}, make([]float64, o.size()), &optimize.Settings{GradientThreshold: goal, MajorIterations: maxSteps}, &optimize.LBFGS{})
	// A line search that finds no lower point has reached the precision of the sum.
	if err != nil && !errors.Is(err, optimize.ErrLinesearcherFailure) && !errors.Is(err, optimize.ErrNoProgress) {
		return Model{}, fmt.Errorf("logistic regression: %w", err)
	}
	if result.Status == optimize.IterationLimit {
		return Model{}, fmt.Errorf(`logistic regression has not settled after %d steps; lower the option "c"`, maxSteps)
	}
	return o.model(result.X), nil
}

// Logits returns one number for each row of weights.
func (m Model) Logits(rows Rows, i int) []float64 {
	logits := slices.Clone(m.Biases)
	for k, weights := range m.Weights {
		logits[k] += rows.dot(i, weights)
	}
	return logits
}

// Scores turns a row's logits into as many scores as a task asks for. One score is the logit itself,
// which still tells sure subjects apart; more are the probabilities of the classes.
func Scores(width int, logits []float64) []float64 {
	if width == 1 {
		return logits
	}
	if len(logits) == 1 {
		logits = []float64{0, logits[0]}
	}
	total := floats.LogSumExp(logits)
	probabilities := make([]float64, len(logits))
	for k, logit := range logits {
		probabilities[k] = math.Exp(logit - total)
	}
	return probabilities
}

// Fits says whether the model has the shape for rows of this width and these classes.
func (m Model) Fits(width int, classes []string) bool {
	n := outputs(len(classes))
	return len(m.Weights) == n && len(m.Biases) == n &&
		!slices.ContainsFunc(m.Weights, func(w []float64) bool { return len(w) != width })
}

func outputs(classes int) int {
	if classes == 2 {
		return 1
	}
	return classes
}
