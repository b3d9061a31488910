package leaderboard

import (
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/metrics"
	"earlymark/simulator/result"
)

// Measure gives every measure of a run on a labelled board, NaN where it is undefined or the run failed.
func Measure(stored result.Board, run result.Entry) map[string]float64 {
	b := &Board{Board: stored, Measures: stored.Measures()}
	if failed(run) {
		return b.undefined()
	}
	return b.score(run).Values
}

func failed(run result.Entry) bool { return run.Error != "" }

// scoreAll makes a row of each run with results.
func (b *Board) scoreAll() {
	runs := slices.DeleteFunc(slices.Clone(b.Runs), failed)
	b.Rows = make([]Row, len(runs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, run := range runs {
		group.Go(func() error {
			b.Rows[i] = b.score(run)
			return nil
		})
	}
	_ = group.Wait() // scoring cannot fail
}

// undefined is a value for each measure, all NaN.
func (b *Board) undefined() map[string]float64 {
	values := map[string]float64{}
	for _, m := range b.Measures {
		values[m.Name] = math.NaN()
	}
	return values
}

func (b *Board) score(run result.Entry) Row {
	row, decisions := Row{Entry: run, Values: b.undefined()}, b.Decide(run)
	if b.Task.ScorePerClass {
		row.Answers, row.Classes = decisions.Predicted, decisions.Classes
		row.Confusion = metrics.Confuse(b.Truth.Labels, row.Answers, len(row.Classes))
		totals := row.Confusion.Totals()
		for _, m := range filter(b.Measures, func(m metrics.Measure) bool { return m.Class != nil }) {
			row.Values[m.Name] = m.Class(totals)
		}
	}
	if b.Task.Rounds {
		row.Answers = decisions.Alerts
		b.scoreAlerts(row)
	}
	return row
}

func (b *Board) scoreAlerts(row Row) {
	for subject, round := range row.Answers {
		if b.pastDeadline(round) {
			row.Answers[subject] = 0
		}
	}
	outcomes := metrics.Tally(b.Truth.Labels, row.Answers)
	outcomes.NegativeWeight = b.negativeWeight()
	var ranking metrics.Ranking
	checkpoint := 0
	for _, m := range b.Measures {
		if m.Decision != nil {
			row.Values[m.Name] = m.Decision(outcomes)
		}
		if m.Ranking == nil {
			continue
		}
		if m.Checkpoint != checkpoint {
			checkpoint, ranking = m.Checkpoint, metrics.Ranking{}
			if scores := b.scoresAfter(row, checkpoint); scores != nil {
				ranking = metrics.Rank(b.Truth.Labels, scores)
			}
		}
		if ranking.Gains != nil {
			row.Values[m.Name] = m.Ranking(ranking)
		}
	}
}

func (b *Board) pastDeadline(round int) bool {
	return b.options.Deadline > 0 && round > b.options.Deadline
}

// scoresAfter is nil where the run has no ranking.
func (b *Board) scoresAfter(row Row, checkpoint int) []float64 {
	if b.pastDeadline(checkpoint) {
		return nil
	}
	return row.Trace.ScoresAfter(checkpoint)
}

// Positives is the number of subjects at risk, on a board of early detection.
func (b *Board) Positives() int {
	positives := 0
	for _, label := range b.Truth.Labels {
		positives += label
	}
	return positives
}

// negativeWeight gives the positives the share that was asked for. It is 0 if none was.
func (b *Board) negativeWeight() float64 {
	share := b.options.Prevalence
	if share == 0 {
		return 0
	}
	positives := b.Positives()
	return float64(positives) * (1 - share) / share / float64(len(b.Truth.Labels)-positives)
}
