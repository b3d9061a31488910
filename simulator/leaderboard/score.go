package leaderboard

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/result"
)

// Measure gives every measure of a run on a labelled board, as the mean of its seeds. It is NaN where
// it is undefined or the run failed.
func Measure(stored result.Board, run result.Entry) map[string]float64 {
	b := &Board{Board: stored, Measures: stored.Measures()}
	return lo.PickByKeys(b.score(run).Values, collect(b.Measures, func(m metrics.Measure) string { return m.Name }))
}

// score makes a row of a run under all its seeds.
func (b *Board) score(run result.Entry) Row {
	seeds := collect(run.All(), b.scoreSeed)
	row := seeds[0]
	row.Repeats, row.Replicates = run.Repeats, seeds
	row.Values, row.Spread = map[string]float64{}, map[string]float64{}
	for name := range seeds[0].Values {
		row.Values[name], row.Spread[name] = average(collect(seeds, func(r Row) float64 { return lo.ValueOr(r.Values, name, math.NaN()) }))
	}
	for _, r := range run.Repeats {
		row.Training, row.Replay = row.Training.Plus(r.Training), row.Replay.Plus(r.Replay)
		row.Overlap = max(row.Overlap, r.Overlap)
	}
	row.Training, row.Replay = row.Training.Per(len(seeds)), row.Replay.Per(len(seeds))
	return row
}

// average gives the mean and the sample standard deviation. Both are NaN if any value is, since leaving
// out a seed without alerts would flatter the run. Sorting and Welford's method keep ties between runs exact.
func average(values []float64) (mean, spread float64) {
	squares := 0.0
	slices.Sort(values)
	for i, value := range values {
		step := value - mean
		mean += step / float64(i+1)
		squares += step * (value - mean)
	}
	return mean, math.Sqrt(squares / float64(len(values)-1))
}

// valueOf is NaN for a measure that has no value.
func valueOf(values map[string]float64, m metrics.Measure) float64 {
	return lo.ValueOr(values, m.Name, math.NaN())
}

// A classFigure is one that a classifier has for each class.
type classFigure struct {
	name, title string
	of          func(metrics.Confusion, int) float64
}

var classFigures = []classFigure{
	{"precision", "P", metrics.Confusion.Precision}, {"recall", "R", metrics.Confusion.Recall}, {"f1", "F1", metrics.Confusion.F1},
}

func (b *Board) scoreSeed(run result.Entry) Row {
	row := Row{Entry: run, Values: map[string]float64{}}
	for _, m := range b.Measures {
		row.Values[m.Name] = math.NaN()
	}
	if run.Error != "" {
		return row
	}
	decisions := b.Decide(run)
	if b.options.Deadline > 0 {
		inTime := collect(decisions.Alerts, func(round int) int { return lo.Ternary(b.pastDeadline(round), 0, round) })
		decisions = b.Task.Alerting(run.Trace, inTime, b.Truth.Classes)
	}
	if b.Task.ScorePerClass {
		row.Answers, row.Predicted, row.Classes = decisions.Predicted, decisions.Predicted, decisions.Classes
		row.Confusion = metrics.Confuse(b.Truth.Labels, row.Predicted, len(row.Classes))
		totals := row.Confusion.Totals()
		for _, m := range filter(b.Measures, func(m metrics.Measure) bool { return m.Class != nil }) {
			row.Values[m.Name] = m.Class(totals)
		}
		for i, class := range row.Classes {
			for _, f := range classFigures {
				row.Values[f.name+":"+class] = f.of(row.Confusion, i)
			}
		}
	}
	if b.Task.Rounds {
		row.Answers = decisions.Alerts
		b.scoreAlerts(row)
	}
	return row
}

func (b *Board) scoreAlerts(row Row) {
	outcomes := metrics.Tally(b.AtRisk(), b.delays(row))
	outcomes.NegativeWeight = b.negativeWeight()
	for checkpoint, measures := range lo.GroupBy(b.Measures, func(m metrics.Measure) int { return m.Checkpoint }) {
		var ranking metrics.Ranking
		if scores := b.scoresAfter(row, checkpoint); scores != nil {
			ranking = metrics.Rank(b.Truth.Labels, scores)
		} else if b.blankAfter(row, checkpoint) {
			ranking = metrics.Blank()
		}
		for _, m := range measures {
			if m.Decision != nil {
				row.Values[m.Name] = m.Decision(outcomes)
			} else if m.Ranking != nil && ranking.Gains != nil {
				row.Values[m.Name] = m.Ranking(ranking)
			}
		}
	}
}

// delays are a run's alerts as the measures take them. Only the rules of chunks know a delay of 0.
func (b *Board) delays(row Row) []int {
	if !b.Params.Chunks {
		return row.Answers
	}
	return lo.Map(row.Answers, func(round, subject int) int {
		return lo.Ternary(round == 1 && row.Trace.Subjects[subject].AtOnce, metrics.AtOnce, round)
	})
}

func (b *Board) pastDeadline(round int) bool {
	return b.options.Deadline > 0 && round > b.options.Deadline
}

// scoresAfter is nil where the run has no ranking, and for the checkpoint 0 of a measure that looks at none.
func (b *Board) scoresAfter(row Row, checkpoint int) []float64 {
	if checkpoint == 0 || b.pastDeadline(checkpoint) {
		return nil
	}
	if b.Params.Unreached == metrics.Last {
		checkpoint = min(checkpoint, row.Trace.Rounds)
	}
	return row.Trace.ScoresAfter(checkpoint)
}

// blankAfter reports whether a run that has scores gets 0 at a checkpoint, for having stopped before it.
func (b *Board) blankAfter(row Row, checkpoint int) bool {
	return b.Params.Unreached == metrics.Zero && checkpoint > row.Trace.Rounds && !b.pastDeadline(checkpoint) &&
		row.Trace.Head().ScoresAfter(row.Trace.Head().Rounds) != nil
}

// AtRisk is 1 for each subject who should get an alert, and else 0, on a board of early detection.
func (b *Board) AtRisk() []int { return b.Task.AtRisk(b.Truth) }

// Positives is the number of subjects at risk, on a board of early detection.
func (b *Board) Positives() int { return lo.Sum(b.AtRisk()) }

// negativeWeight gives the positives the share that was asked for. It is 0 if none was.
func (b *Board) negativeWeight() float64 {
	share, positives := b.options.Prevalence, b.Positives()
	if share == 0 {
		return 0
	}
	return float64(positives) * (1 - share) / share / float64(len(b.Truth.Labels)-positives)
}
