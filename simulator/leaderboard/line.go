package leaderboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
	"earlymark/simulator/result"
)

// A line is what a table shows of a ranked run, a failure or a published result. The last two have
// no rank and no statistics, so their cells are undefined.
type line struct {
	Row
	// source is that of a published result, and place counts those among the runs. Both are zero on
	// a board that has none.
	source string
	place  int
}

func linesOf(rows ...Row) []line { return collect(rows, func(r Row) line { return line{Row: r} }) }

// lines lists the runs and the published results in order of merit, and then the failures.
func (b *Board) lines() []line {
	lines := b.byMerit(append(linesOf(b.Rows...), collect(b.Published, Published.line)...))
	if len(b.Published) > 0 {
		for i, place := range stats.Ranks(collect(lines, func(l line) float64 { return b.value(l.Row) }), b.By) {
			lines[i].place = place
		}
	}
	return append(lines, collect(b.Failures, func(e result.Entry) line { return line{Row: Row{Entry: e}} })...)
}

// byMerit sorts lines, with failures last. If only each team's best run counts, it drops the others.
func (b *Board) byMerit(lines []line) []line {
	slices.SortStableFunc(lines, func(x, y line) int {
		switch {
		case b.By.Better(b.value(x.Row), b.value(y.Row)) || !x.failed() && y.failed():
			return -1
		case b.By.Better(b.value(y.Row), b.value(x.Row)) || x.failed() && !y.failed():
			return 1
		}
		return cmp.Compare(x.Name, y.Name)
	})
	if b.options.BestPerTeam {
		return lo.UniqBy(lines, b.entrant)
	}
	return lines
}

// An entrant is what holds one line of the board: a run or, if only their best runs count, a team.
type entrant struct{ team, run, source string }

func (b *Board) entrant(l line) entrant {
	if b.options.BestPerTeam && l.Team != "" {
		return entrant{team: l.Team, source: l.source}
	}
	return entrant{run: l.Name, source: l.source}
}

func (l line) failed() bool    { return l.Error != "" }
func (l line) published() bool { return l.source != "" }
func (l line) seeded() bool    { return len(l.Replicates) > 1 }
func (l line) reset() bool     { return l.Provenance.Resets > 0 }
func (l line) seeds() int      { return len(l.Replicates) }
func (l line) cached() bool    { return l.Cost().Cached }

func (l line) status() string {
	switch {
	case l.failed():
		return "failed"
	case l.published():
		return "published"
	}
	return "ok"
}

// A mark is a word that must go with a line wherever it is shown, and the notes that explain it.
type mark struct {
	word  string
	on    func(line) bool
	notes func(marked []line) []string
}

// nameMarks go with a line's name.
var nameMarks = []mark{
	{"unfinished", line.Unfinished, note("An unfinished run has not answered every round, and is scored on what it sent.")},
	{"reset", line.reset, note("A reset run's team started again, and so may have seen posts ahead of their round.")},
	{"unconfined", line.Unconfined, note("An unconfined run's plugin was free to read the truth and later posts.")},
	{"cached", func(l line) bool { return l.Provenance.Cache },
		note("A cached run's plugin keeps a cache between runs, which could carry later posts into an earlier round.")},
	{"overlap", func(l line) bool { return l.Overlap > 0 }, func(marked []line) []string {
		overlap := span(marked, func(l line) int { return l.Overlap })
		return []string{"A run with overlap was trained or tuned on " + overlap + " of the board's subjects."}
	}},
	{"published", line.published, func(marked []line) []string {
		sources := lo.Uniq(collect(marked, func(l line) string { return l.source }))
		return []string{"Published rows take no part in ranks or tests, and compare only if the test set is the same. " +
			"Source: " + strings.Join(sources, "; ") + "."}
	}},
	{"failed", line.failed, func(marked []line) []string {
		return collect(marked, func(l line) string {
			cause, _, _ := strings.Cut(l.Error, "\n")
			return fmt.Sprintf("Run %q: %s", l.Name, strings.TrimSuffix(strings.TrimSuffix(cause, " and ends:"), "; its output ends:"))
		})
	}},
}

// cachedMark goes with a cost.
var cachedMark = mark{"cached", line.cached,
	note("A cached cost is too low, since the plugin took some of its work from a cache.")}

func note(text string) func([]line) []string { return func([]line) []string { return []string{text} } }

// span reads like "3", or "3 to 5" if the lines differ.
func span(lines []line, of func(line) int) string {
	counts := collect(lines, of)
	return strings.Join(lo.Uniq([]string{count(slices.Min(counts)), count(slices.Max(counts))}), " to ")
}

// label is the line's name with its marks.
func (l line) label() render.Cell {
	cell := render.Text(l.Name)
	for _, m := range filter(nameMarks, func(m mark) bool { return m.on(l) }) {
		cell.Marks = append(cell.Marks, m.word)
	}
	return cell
}

// Label is the run's name with the marks that must go with it.
func (r Row) Label() render.Cell { return line{Row: r}.label() }

// marks is the line's marks for a spreadsheet.
func (l line) marks() string { return strings.Join(l.label().Marks, " ") }

func labels(lines []line) string {
	return strings.Join(collect(lines, func(l line) string { return l.label().String() }), ", ")
}

// explain gives the notes on those of some marks that the lines have.
func explain(lines []line, marks ...mark) (notes []string) {
	for _, m := range marks {
		if marked := filter(lines, m.on); len(marked) > 0 {
			notes = append(notes, m.notes(marked)...)
		}
	}
	return notes
}

// remarks are what a reader must know of some of the board's lines, wherever their figures are shown.
func (b *Board) remarks(lines []line) (notes []string) {
	if b.Validation {
		notes = []string{"This is the validation board, for choosing runs without a test set: " +
			"each " + b.unit() + " is judged by what was trained and tuned on others."}
	}
	if seeded := filter(lines, line.seeded); len(seeded) > 0 {
		seeds := span(seeded, line.seeds)
		notes = append(notes, "With ±, a figure is the mean and standard deviation of "+seeds+" seeds; – if one of them has none.")
		if b.Draws > 0 {
			notes = append(notes, "Intervals and tests are of the means. They cover the choice of "+b.unit()+"s, and not further seeds.")
		}
	}
	return slices.Concat(notes, b.training(lines), explain(lines, nameMarks...))
}

// training says in one note what each run was trained on, where that is known.
func (b *Board) training(lines []line) []string {
	runs := filter(lines, func(l line) bool { return l.Replicates != nil })
	var sentences []string
	for _, size := range lo.Without(lo.Uniq(collect(runs, func(l line) int { return l.TrainedOn })), 0) {
		these, others := lo.FilterReject(runs, func(l line, _ int) bool { return l.TrainedOn == size })
		who := labels(these)
		if len(others) < len(these) {
			who = strings.TrimSuffix("every run but "+labels(others), " but ")
		}
		sentences = append(sentences, fmt.Sprintf("Trained on %s: %s.", plural(size, b.unit()), who))
	}
	return lo.Compact([]string{strings.Join(sentences, " ")})
}

func filter[T any](list []T, keep func(T) bool) []T {
	return lo.Filter(list, func(item T, _ int) bool { return keep(item) })
}

func collect[T, U any](list []T, of func(T) U) []U {
	return lo.Map(list, func(item T, _ int) U { return of(item) })
}
