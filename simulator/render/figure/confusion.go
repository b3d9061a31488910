package figure

import (
	"slices"

	"github.com/dustin/go-humanize"

	"earlymark/harness/metrics"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// mostClasses is the size of the largest confusion matrix that can be read on a page.
const mostClasses = 40

// confusion draws each featured run's answers against the truth, as many abreast as leaves room for every count.
func (s Scene) confusion() *Figure {
	if len(s.Truth.Classes) > mostClasses {
		return nil
	}
	gold, answers := s.classLabels()
	const gap = 14
	side, across, down := small.width(gold...)+4, float64(len(answers)), float64(len(gold))
	least := max(16, small.width(humanize.Comma(int64(len(s.Truth.Labels))))+3)
	columns := columnsFor(len(s.Featured), max(1, min(3, int(fullWidth/(side+least*across+gap)))))
	width := min(fullWidth/float64(columns), max(200, side+36*across+gap))
	matrix := box{x: side, y: 22, width: width - side - gap}
	matrix.height = min(matrix.width/across*down, 22*down, max(160, 9.5*down))
	header := small.centred()
	if small.width(answers...) > matrix.width/across-2 {
		header, matrix.y = small.turned(), 16+small.width(answers...)
	}
	f := &Figure{
		Name: "confusion", Title: "Confusion", Width: max(narrowWidth, width*float64(columns)), traced: s.Featured,
		Caption: "Rows are the truth and columns are the run's answers. Cells give counts, and are shaded by their share of the row.",
	}
	for n, r := range s.Featured {
		left, top, area := width*float64(n%columns), (matrix.bottom()+10)*float64(n/columns), matrix
		area.x, area.y, f.Height = left+matrix.x, top+matrix.y, top+matrix.bottom()
		f.write(heading, left, top+5, heading.label(r.Label(), width-gap, s.names()...))
		for j, name := range answers {
			f.write(header, area.cell(0, 1, j, len(answers)).centre().x, area.y-4.5, name)
		}
		for i, name := range gold {
			f.write(small.flushRight(), area.x-4, area.cell(i, len(gold), 0, 1).centre().y, name)
		}
		counts := s.counts(r, len(answers))
		f.heatMap(area, len(gold), len(answers), func(i, j int) patch {
			share := float64(counts[i][j]) / float64(max(1, metrics.Confusion(counts).Support(i)))
			return patch{shade(share), humanize.Comma(int64(counts[i][j]))}
		})
	}
	for _, share := range []float64{0, 0.25, 0.5, 0.75} {
		f.cellKey(render.Percent(share).Text, style{colour: shade(share)})
	}
	f.cellKey("100% of the true class (row)", style{colour: shade(1)})
	return f
}

func (s Scene) classLabels() (gold, answers []string) {
	if !s.Task.ScorePerClass {
		return []string{"positive", "negative"}, []string{"alert", "no alert"}
	}
	for _, class := range s.Truth.Classes {
		gold = append(gold, small.fit(class, 60, s.Truth.Classes...))
	}
	if slices.ContainsFunc(s.Featured, func(r leaderboard.Row) bool { return len(r.Classes) > len(gold) }) {
		return gold, append(slices.Clone(gold), "(other)")
	}
	return gold, gold
}

// counts has a row for each class of the truth. Classes that only the run knows share the last column.
func (s Scene) counts(r leaderboard.Row, columns int) [][]int {
	if r.Confusion == nil {
		out := metrics.Tally(s.Truth.Labels, r.Answers)
		return [][]int{{out.Hits(), out.Misses}, {out.FalseAlarms, out.Subjects - out.Positives() - out.FalseAlarms}}
	}
	counts := make([][]int, len(s.Truth.Classes))
	for gold := range counts {
		counts[gold] = make([]int, columns)
		for answer, n := range r.Confusion[gold] {
			counts[gold][min(answer, columns-1)] += n
		}
	}
	return counts
}
