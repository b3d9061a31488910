package leaderboard

import (
	"fmt"
	"slices"
	"strings"

	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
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

func linesOf(rows ...Row) []line {
	lines := make([]line, len(rows))
	for i, r := range rows {
		lines[i].Row = r
	}
	return lines
}

// lines lists the runs and the published results in order of merit, and then the failures.
func (b *Board) lines() []line {
	lines := linesOf(b.Rows...)
	for _, p := range b.Published {
		l := line{source: p.Source}
		l.Name, l.Team, l.Values = p.Name, p.Team, p.Values
		lines = append(lines, l)
	}
	if len(b.Published) > 0 {
		slices.SortStableFunc(lines, func(x, y line) int { return b.byMerit(x.Name, x.Values, y.Name, y.Values) })
		for i, place := range stats.Ranks(collect(lines, func(l line) float64 { return b.value(l.Row) }), b.By) {
			lines[i].place = place
		}
	}
	for _, failure := range b.Failures {
		lines = append(lines, line{Row: Row{Entry: failure, Values: b.undefined()}})
	}
	return lines
}

func (l line) status() string {
	switch {
	case l.Error != "":
		return "failed"
	case l.source != "":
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
	{"unconfined", line.Unconfined, note("An unconfined run's plugin was free to read the truth and later posts.")},
	{"overlap", func(l line) bool { return l.Overlap > 0 }, func(marked []line) []string {
		counts := collect(marked, func(l line) int { return l.Overlap })
		span := distinct([]string{count(slices.Min(counts)), count(slices.Max(counts))})
		return []string{"A run with overlap was trained or tuned on " + strings.Join(span, " to ") + " of the board's subjects."}
	}},
	{"published", func(l line) bool { return l.source != "" }, func(marked []line) []string {
		sources := distinct(collect(marked, func(l line) string { return l.source }))
		return []string{"Published rows take no part in ranks or tests, and compare only if the test set is the same. " +
			"Source: " + strings.Join(sources, "; ") + "."}
	}},
	{"failed", func(l line) bool { return l.Error != "" }, func(marked []line) []string {
		return collect(marked, func(l line) string {
			cause, _, _ := strings.Cut(l.Error, "\n")
			return fmt.Sprintf("Run %q: %s", l.Name, strings.TrimSuffix(strings.TrimSuffix(cause, " and ends:"), "; its output ends:"))
		})
	}},
}

// cachedMark goes with a cost.
var cachedMark = mark{"cached", func(l line) bool { return l.Cost().Cached },
	note("A cached cost is too low, since the plugin took some of its work from a cache.")}

func note(text string) func([]line) []string { return func([]line) []string { return []string{text} } }

// label is the line's name with its marks.
func (l line) label() render.Cell {
	cell := render.Text(l.Name)
	for _, m := range nameMarks {
		if m.on(l) {
			cell.Marks = append(cell.Marks, m.word)
		}
	}
	return cell
}

// Label is the run's name with the marks that must go with it.
func (r Row) Label() render.Cell { return line{Row: r}.label() }

// explain gives the notes on those of some marks that the lines have.
func explain(lines []line, marks ...mark) (notes []string) {
	for _, m := range marks {
		if marked := filter(lines, m.on); len(marked) > 0 {
			notes = append(notes, m.notes(marked)...)
		}
	}
	return notes
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func collect[T, U any](list []T, of func(T) U) []U {
	collected := make([]U, len(list))
	for i, item := range list {
		collected[i] = of(item)
	}
	return collected
}

// distinct keeps the first of equal words.
func distinct(words []string) []string {
	seen := map[string]bool{}
	return filter(words, func(word string) bool {
		first := !seen[word]
		seen[word] = true
		return first
	})
}
