package encoder

// A grid packs texts into rows as long as the longest, several short ones to a row. Attention works
// on whole rows, with a bias that keeps each text to itself.
type grid struct {
	rows, length int
	// slots gives the place of each token, counted row by row.
	slots []int64
	// bias has a length × length block for each row.
	bias []float32
}

// blocked is the bias between tokens of different texts, which softmax turns into zero.
const blocked = -1e9

// newGrid puts each text in the first row with room for it, which packs best when the longest come first.
func newGrid(texts [][]int32) grid {
	var g grid
	for _, text := range texts {
		g.length = max(g.length, len(text))
	}
	var used []int
	for _, text := range texts {
		row := 0
		for row < g.rows && used[row]+len(text) > g.length {
			row++
		}
		if row == g.rows {
			g.rows, used = g.rows+1, append(used, 0)
			for range g.length * g.length {
				g.bias = append(g.bias, blocked)
			}
		}
		start := used[row]
		used[row] += len(text)
		for i := range text {
			slot := row*g.length + start + i
			g.slots = append(g.slots, int64(slot))
			clear(g.bias[slot*g.length+start:][:len(text)])
		}
	}
	return g
}
