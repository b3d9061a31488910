package logreg

// Rows are [Dense] or [Sparse]. They are stored in single precision, and summed in double.
type Rows interface {
	width() int
	entries() int
	dot(i int, weights []float64) float64
	addTo(sum []float64, scale float64, i int)
}

// Dense rows all have the same length. Equal rows may share their memory.
type Dense [][]float32

func (d Dense) width() int { return len(d[0]) }

func (d Dense) entries() int { return len(d) * d.width() }

// dot keeps four sums, so that no addition waits for the one before.
func (d Dense) dot(i int, w []float64) float64 {
	var a, b, c, e float64
	x := d[i]
	for ; len(x) >= 4 && len(w) >= 4; x, w = x[4:], w[4:] {
		a += float64(x[0]) * w[0]
		b += float64(x[1]) * w[1]
		c += float64(x[2]) * w[2]
		e += float64(x[3]) * w[3]
	}
	for f, value := range x {
		a += float64(value) * w[f]
	}
	return a + b + c + e
}

func (d Dense) addTo(sum []float64, scale float64, i int) {
	sum = sum[:len(d[i])]
	for f, value := range d[i] {
		sum[f] += scale * float64(value)
	}
}

// Sparse rows list the columns that are not zero.
type Sparse struct {
	Width int
	Rows  []SparseRow
}

// A SparseRow has a value for each of its columns, which may come in any order.
type SparseRow struct {
	Columns []int32
	Values  []float32
}

func (s Sparse) width() int { return s.Width }

func (s Sparse) entries() (n int) {
	for _, row := range s.Rows {
		n += len(row.Columns)
	}
	return n
}

func (s Sparse) dot(i int, weights []float64) (sum float64) {
	row := s.Rows[i]
	for j, column := range row.Columns {
		sum += float64(row.Values[j]) * weights[column]
	}
	return sum
}

func (s Sparse) addTo(sum []float64, scale float64, i int) {
	row := s.Rows[i]
	for j, column := range row.Columns {
		sum[column] += scale * float64(row.Values[j])
	}
}
