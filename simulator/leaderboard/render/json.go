package render

import (
	"math"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/simulator/grid"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
	"earlymark/simulator/stats"
)

type jsonBoard struct {
	Name       string          `json:"name"`
	Task       task.Task       `json:"task"`
	RankBy     string          `json:"rank_by"`
	Subjects   int             `json:"subjects"`
	Params     *metrics.Params `json:"params,omitempty"`
	Statistics *jsonStatistics `json:"statistics,omitempty"`
	WhatIf     *jsonWhatIf     `json:"what_if,omitempty"`
	Runs       []jsonRun       `json:"runs"`
	Published  []jsonPublished `json:"published,omitempty"`
	Pairs      []jsonPair      `json:"pairs,omitempty"`
}

type jsonStatistics struct {
	Seed  int64   `json:"seed"`
	Alpha float64 `json:"alpha"`
	Draws int     `json:"bootstrap_draws"`
}

type jsonWhatIf struct {
	Changes    []string    `json:"changes"`
	Deadline   int         `json:"deadline,omitempty"`
	Prevalence float64     `json:"prevalence,omitempty"`
	Tau        grid.Number `json:"kendall_tau"`
}

type jsonRun struct {
	Name         string             `json:"name"`
	Team         string             `json:"team,omitempty"`
	Rank         *int               `json:"rank"`
	Status       string             `json:"status"`
	Error        string             `json:"error,omitempty"`
	Unfinished   bool               `json:"unfinished,omitempty"`
	Unconfined   bool               `json:"unconfined,omitempty"`
	RankRange    *[2]int            `json:"rank_range"`
	Place        int                `json:"place,omitempty"`
	OfficialRank int                `json:"official_rank,omitempty"`
	Axes         grid.Object        `json:"axes,omitempty"`
	Schedule     *schedule.Schedule `json:"schedule"`
	Tuning       *result.Tuning     `json:"tuning,omitempty"`
	Metrics      grid.Object        `json:"metrics"`
	Intervals    grid.Object        `json:"intervals"`
	Classes      grid.Object        `json:"classes,omitempty"`
	Confusion    grid.Object        `json:"confusion,omitempty"`
	Holds        *float64           `json:"holds_rank,omitempty"`
	Stability    []float64          `json:"stability,omitempty"`
	Pareto       *bool              `json:"pareto,omitempty"`
	Training     result.Cost        `json:"training_cost,omitzero"`
	Replay       result.Cost        `json:"replay_cost,omitzero"`
}

type jsonPublished struct {
	Name    string      `json:"name"`
	Team    string      `json:"team,omitempty"`
	Place   int         `json:"place"`
	Source  string      `json:"source"`
	Metrics grid.Object `json:"metrics"`
}

type jsonPair struct {
	A           string  `json:"a"`
	B           string  `json:"b"`
	Difference  float64 `json:"difference"`
	P           float64 `json:"p"`
	Adjusted    float64 `json:"p_holm"`
	Significant bool    `json:"significant"`
}

type jsonClass struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int     `json:"support"`
}

// Document is the boards as a value that marshals to the JSON that scripts depend on. Details
// grow with the square of the runs: the paired tests, and each run's share of every rank.
func Document(boards []*leaderboard.Board, details bool) any {
	list := make([]jsonBoard, len(boards))
	for i, b := range boards {
		list[i] = boardDocument(b, details)
	}
	return map[string]any{"boards": list}
}

func boardDocument(b *leaderboard.Board, details bool) jsonBoard {
	doc := jsonBoard{Name: b.Name, Task: b.Task, RankBy: b.By.Name, Subjects: len(b.Truth.IDs), Runs: []jsonRun{}}
	if b.Task != task.Classify {
		doc.Params = &b.Params
	}
	if b.Draws > 0 {
		doc.Statistics = &jsonStatistics{b.Seed, stats.Alpha, b.Draws}
	}
	if w := b.WhatIf; w != nil {
		doc.WhatIf = &jsonWhatIf{w.Changes, w.Deadline, w.Prevalence, grid.Number(w.Tau)}
	}
	for _, r := range b.Rows {
		if r.Published != "" {
			doc.Published = append(doc.Published, jsonPublished{r.Name, r.Team, r.Place, r.Published, Values(b.Measures, r.Values)})
		} else {
			doc.Runs = append(doc.Runs, runDocument(b, r, details))
		}
	}
	if details {
		eachPair(b, func(x, y leaderboard.Row, p leaderboard.Pair) {
			doc.Pairs = append(doc.Pairs, jsonPair{x.Name, y.Name, p.Difference, p.P, p.Adjusted, p.Significant()})
		})
	}
	return doc
}

func runDocument(b *leaderboard.Board, r leaderboard.Row, details bool) jsonRun {
	doc := jsonRun{
		Name: r.Name, Team: r.Team, Status: status(r), Error: r.Error, Unfinished: r.Unfinished(), Unconfined: r.Unconfined(),
		Schedule: r.Schedule, Tuning: r.Provenance.Tuning, Metrics: Values(b.Measures, r.Values),
		Training: r.Training, Replay: r.Replay,
	}
	for _, axis := range r.Axes {
		doc.Axes.Add(axis.Name, axis.Value)
	}
	if r.Failed() {
		return doc
	}
	doc.Rank = &r.Rank
	if r.RankRange[0] > 0 {
		doc.RankRange = &r.RankRange
	}
	if hasPublished(b) {
		doc.Place = r.Place
	}
	if b.WhatIf != nil {
		doc.OfficialRank = r.OfficialRank
	}
	if b.Tradeoff != "" {
		doc.Pareto = &r.Pareto
	}
	if r.Stability != nil {
		doc.Holds = &r.Stability[r.Rank-1]
	}
	if details {
		doc.Stability = r.Stability
	}
	for _, m := range b.Resampled() {
		if interval, has := r.Intervals[m.Name]; has {
			doc.Intervals.Add(m.Name, interval)
		} else if b.Draws > 0 {
			doc.Intervals.Add(m.Name, nil)
		}
	}
	for i, class := range r.Classes {
		c := r.Confusion
		doc.Classes.Add(class, jsonClass{c.Precision(i), c.Recall(i), c.F1(i), c.Support(i)})
		var counts grid.Object
		for j, predicted := range r.Classes {
			counts.Add(predicted, c[i][j])
		}
		doc.Confusion.Add(class, counts)
	}
	return doc
}

// Values is a JSON object of measures in their usual order, null where undefined.
func Values(measures []metrics.Measure, values map[string]float64) grid.Object {
	var object grid.Object
	for _, m := range measures {
		object.Add(m.Name, grid.Number(values[m.Name]))
	}
	return object
}

func status(r leaderboard.Row) string {
	switch {
	case r.Failed():
		return "failed"
	case r.Published != "":
		return "published"
	}
	return "ok"
}

// eachPair visits the pairs that were tested, the better run first.
func eachPair(b *leaderboard.Board, visit func(x, y leaderboard.Row, p leaderboard.Pair)) {
	for i, pairs := range b.Pairs {
		for j := i + 1; j < len(pairs); j++ {
			if !math.IsNaN(pairs[j].P) {
				visit(b.Rows[i], b.Rows[j], pairs[j])
			}
		}
	}
}
