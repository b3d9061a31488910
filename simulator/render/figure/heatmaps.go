package figure

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"earlymark/simulator/leaderboard"
	"earlymark/simulator/leaderboard/stats"
	"earlymark/simulator/render"
)

// shade is the colour of a share in a heat map. There are few, so that cells can share a shape.
func shade(share float64) (mixed colour) {
	const steps = 32
	t := 2 * math.Ceil(min(share, 1)*steps) / steps
	from, to := colour(0xf4f7fb), colour(0x6ba6d6)
	if t > 1 {
		from, to, t = to, 0x0b3d6e, t-1
	}
	for shift := 0; shift < 24; shift += 8 {
		mixed |= colour((1-t)*float64(from>>shift&0xff)+t*float64(to>>shift&0xff)) << shift
	}
	return mixed
}

// legibleOn is the colour for text on a background.
func legibleOn(background colour) colour {
	if r, g, b := background.rgb(); 299*r+587*g+114*b < 135_000 {
		return white
	}
	return ink
}

// A patch is a cell of a heat map, with words that are shown if they fit. The zero value is left blank.
type patch struct {
	colour colour
	words  string
}

// heatMap fills a box with patches. Those of a colour are one shape, which keeps files small.
func (f *Figure) heatMap(area box, rows, columns int, at func(row, column int) patch) {
	shapes, above := map[colour][][]point{}, &Figure{}
	for i := range rows * columns {
		p, cell := at(i/columns, i%columns), area.cell(i/columns, rows, i%columns, columns)
		if gap := min(cell.width, cell.height, 12) / 12; p.colour != 0 {
			shapes[p.colour] = append(shapes[p.colour], cell.centre().around(cell.width-gap, cell.height-gap).outline()[:4])
		}
		if cell.height >= 9 && small.width(p.words) < cell.width-1 {
			above.write(small.in(legibleOn(p.colour)).centred(), cell.centre().x, cell.centre().y, p.words)
		}
	}
	for _, c := range slices.Sorted(maps.Keys(shapes)) {
		f.draw(style{colour: c}, shapes[c]...)
	}
	f.marks = append(f.marks, above.marks...)
}

// matrix gives a figure a row and a column for each run. The columns have a title and numbers.
func (s Scene) matrix(f *Figure, title string, number func(column int) int) roster {
	r := f.list(s.standings(nil), 23, false)
	r.width = min(44*float64(r.lines), fullWidth-r.x)
	f.Width = max(narrowWidth, r.right())
	f.write(body, r.x, 5, title)
	for j := range r.lines {
		if column := r.cell(0, 1, j, r.lines); column.width >= 10 || j == 0 || j%5 == 4 {
			f.write(small.centred(), column.centre().x, r.y-6, strconv.Itoa(number(j)))
		}
	}
	return r
}

const better, worse, undecided colour = blue, 0xf0a868, 0xe6e9ee

// significance is the matrix of paired tests.
func (s Scene) significance() *Figure {
	if s.Pairs == nil {
		return nil
	}
	f := &Figure{
		Name: "significance", Title: "Which differences are real",
		Caption: fmt.Sprintf("Each run against every other on %s, by %ss at the 5%% level, "+
			"with Holm's correction over all pairs. The columns are the same runs in the same order.", s.By.Title, stats.TestName),
	}
	numbered := len(s.Rows) <= 11
	if numbered {
		f.Caption += " Cells give the corrected p-value."
	}
	patches := map[[2]int]patch{}
	for _, p := range s.Pairs {
		words := ""
		if numbered && p.Adjusted < 0.001 {
			words = "<0.001"
		} else if numbered {
			words = fmt.Sprintf("%.3f", p.Adjusted)
		}
		first, second := verdict(p)
		patches[[2]int{p.A, p.B}], patches[[2]int{p.B, p.A}] = patch{first, words}, patch{second, words}
	}
	r := s.matrix(f, "Against the run of rank", func(j int) int { return s.Rows[j].Rank })
	f.heatMap(r.box, r.lines, r.lines, func(i, j int) patch { return patches[[2]int{i, j}] })
	f.cellKey("row is better", style{colour: better})
	f.cellKey("row is worse", style{colour: worse})
	f.cellKey("no significant difference", style{colour: undecided})
	return f
}

// verdict colours a pair in the row of its first run, which is the better one, and in that of its second.
func verdict(p leaderboard.Pair) (first, second colour) {
	if p.Significant() {
		return better, worse
	}
	return undecided, undecided
}

// stability is a heat map of each run's ranks over the bootstrap samples.
func (s Scene) stability() *Figure {
	if s.Draws == 0 || len(s.Rows) < 2 {
		return nil
	}
	f := &Figure{
		Name: "stability", Title: "Rank stability",
		Caption: fmt.Sprintf("How often each run takes each rank when the test set is resampled, over %s draws. "+
			"This shows stability; it is no confidence interval for a rank.", humanize.Comma(int64(s.Draws))),
	}
	// Among many runs all shares are small, so the shades spend their range on those.
	colourOf := func(share float64) colour { return shade(math.Sqrt(share)) }
	r, frame := s.matrix(f, "Rank in a resampled test set", func(j int) int { return j + 1 }), stroke(orange, 0.7)
	f.draw(stroke(faint, 0.4), r.outline())
	f.heatMap(r.box, r.lines, r.lines, func(i, j int) (p patch) {
		share := s.Rows[i].Stability[j]
		if share > 0 {
			p.colour = colourOf(share)
		}
		if share > 0 && r.lines <= 16 {
			p.words = render.Percent(share).Text
		}
		return p
	})
	for i, row := range s.Rows[:r.lines] {
		f.draw(frame, r.cell(i, r.lines, row.Rank-1, r.lines).outline())
	}
	for _, share := range []float64{0.01, 0.1, 0.25, 0.5, 1} {
		f.cellKey(render.Percent(share).Text, style{colour: colourOf(share)})
	}
	f.cellKey("rank on the board", frame)
	return f
}
