package metrics

// A Confusion counts texts by gold class (the row) and predicted class (the column).
type Confusion [][]int

// Confuse counts predictions against gold labels, both indexes below classes.
func Confuse(gold, predicted []int, classes int) Confusion {
	c := make(Confusion, classes)
	for i := range c {
		c[i] = make([]int, classes)
	}
	for i, label := range gold {
		c[label][predicted[i]]++
	}
	return c
}

// Support is the number of texts of a class in the gold labels.
func (c Confusion) Support(class int) int {
	n := 0
	for _, count := range c[class] {
		n += count
	}
	return n
}

// Predicted is the number of texts given a class.
func (c Confusion) Predicted(class int) int {
	n := 0
	for _, row := range c {
		n += row[class]
	}
	return n
}

// Precision is the share of a class's predictions that are right.
func (c Confusion) Precision(class int) float64 { return c.total(class).precision() }

// Recall is the share of a class's texts that are found.
func (c Confusion) Recall(class int) float64 { return c.total(class).recall() }

// F1 is the harmonic mean of a class's precision and recall.
func (c Confusion) F1(class int) float64 { return c.total(class).f1() }

// A ClassTotal is all that the measures of classification need to know of a class.
// The counts are whole unless subjects are weighed.
type ClassTotal struct{ Right, Support, Predicted float64 }

// Totals sums the matrix up by class.
func (c Confusion) Totals() []ClassTotal {
	totals := make([]ClassTotal, len(c))
	for class := range c {
		totals[class] = c.total(class)
	}
	return totals
}

func (c Confusion) total(class int) ClassTotal {
	return ClassTotal{float64(c[class][class]), float64(c.Support(class)), float64(c.Predicted(class))}
}

func (t ClassTotal) precision() float64 { return ratio(t.Right, t.Predicted) }

func (t ClassTotal) recall() float64 { return ratio(t.Right, t.Support) }

func (t ClassTotal) f1() float64 { return ratio(2*t.Right, t.Support+t.Predicted) }
