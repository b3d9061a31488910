package leaderboard

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/result"
)

// compareWithOfficial finds what the options change, and who moves.
func (b *Board) compareWithOfficial(stored result.Board) error {
	official, err := prepare(stored, Options{BestPerTeam: b.options.BestPerTeam})
	if err != nil {
		return err
	}
	changes := b.changedValues(official.Params)
	if changes != nil && len(b.Published) > 0 {
		return errors.New("published figures hold under the official rules only, not with " + strings.Join(changes, " and "))
	}
	if b.By.Name != official.By.Name {
		changes = slices.Insert(changes, 0, fmt.Sprintf("ranked by %s, not %s", b.By.Title, official.By.Title))
	}
	if opt := b.options; opt.Params != nil && !slices.Equal(opt.Params.O, stored.Params.O) {
		changes = append(changes, "o = "+list(opt.Params.O))
	}
	if opt := b.options; opt.Params != nil && !slices.Equal(opt.Params.Checkpoints, stored.Params.Checkpoints) {
		changes = append(changes, "checkpoints at "+list(opt.Params.Checkpoints))
	}
	if b.options.BestPerTeam {
		changes = append(changes, "only each team's best run")
	}
	if changes == nil {
		return nil
	}

	official.order()
	was := lo.KeyBy(linesOf(official.Rows...), b.entrant)
	var before, after []int
	for i, l := range linesOf(b.Rows...) {
		b.Rows[i].OfficialRank = was[b.entrant(l)].Rank
		before, after = append(before, b.Rows[i].OfficialRank), append(after, l.Rank)
	}
	b.WhatIf = &WhatIf{changes, stats.Tau(before, after), b.options.Deadline}
	return nil
}

// changedValues describes the options that give a measure another value under the same name.
func (b *Board) changedValues(official metrics.Params) (changes []string) {
	if b.Params.Edition != official.Edition {
		changes = append(changes, "the rules of "+b.Params.Edition)
	}
	if b.Params.P != official.P {
		changes = append(changes, fmt.Sprintf("p = %g", b.Params.P))
	}
	if cost := b.Params.FalseAlarmCost; cost != nil && (official.FalseAlarmCost == nil || *cost != *official.FalseAlarmCost) {
		changes = append(changes, fmt.Sprintf("a false-positive cost of %g", *cost))
	}
	if b.options.Deadline > 0 {
		changes = append(changes, fmt.Sprintf("a deadline after post %d", b.options.Deadline))
	}
	if b.options.Prevalence > 0 {
		changes = append(changes, fmt.Sprintf("a prevalence of %.6g%%", 100*b.options.Prevalence))
	}
	return changes
}

func list(numbers []int) string { return strings.Join(collect(numbers, strconv.Itoa), ", ") }

// findPareto weighs accuracy against speed: that of the alerts or, where there are none, that of the
// replay, if every run's was recorded.
func (b *Board) findPareto() {
	if b.Params.Chunks {
		return
	}
	tradeoff, merits := "F1 and speed", func(r Row) (float64, float64) { return r.Values["f1"], r.Values["speed"] }
	if !b.Task.Rounds {
		if slices.ContainsFunc(b.Rows, func(r Row) bool { return r.Replay.Wall == 0 }) {
			return
		}
		tradeoff, merits = b.By.Title+" and replay time", func(r Row) (float64, float64) { return b.value(r), -r.Replay.Wall }
	}
	b.Tradeoff = tradeoff
	for i, r := range b.Rows {
		accuracy, speed := merits(r)
		b.Rows[i].Pareto = !slices.ContainsFunc(b.Rows, func(other Row) bool {
			a, s := merits(other)
			return a >= accuracy && s >= speed && (a > accuracy || s > speed)
		})
	}
}
