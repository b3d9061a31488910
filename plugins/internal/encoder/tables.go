package encoder

import (
	"fmt"

	"gonum.org/v1/gonum/blas/gonum"

	"earlymark/plugins/internal/safetensors"
)

// The embedding tables stay in Go. A batch touches a few hundred of their rows, and a gradient
// computed in the graph would be as large as the table.

// eachRow visits, for each token of the packed texts, its row in packed and in every table.
// The tables are the first of tensors.
func (c Config) eachRow(texts [][]int32, packed []float32, tensors []safetensors.Tensor, visit func(token, table []float32)) {
	row := func(data []float32, i int) []float32 { return data[i*c.Width:][:c.Width] }
	next := 0
	for _, text := range texts {
		position := c.firstPosition
		for _, id := range text {
			token := row(packed, next)
			next++
			visit(token, row(tensors[0].Data, int(id)))
			if c.segments > 0 {
				visit(token, row(tensors[2].Data, 0))
			}
			if padding := c.firstPosition - 1; int(id) == padding { // a post may spell out "<pad>"
				visit(token, row(tensors[1].Data, padding))
			} else {
				visit(token, row(tensors[1].Data, position))
				position++
			}
		}
	}
}

// lookUp returns the sum of the embeddings of each token.
func (c Config) lookUp(texts [][]int32, tables []safetensors.Tensor) []float32 {
	packed := make([]float32, countTokens(texts)*c.Width)
	c.eachRow(texts, packed, tables, add)
	return packed
}

// add adds x to sum.
func add(sum, x []float32) { gonum.Implementation{}.Saxpy(len(x), 1, x, 1, sum, 1) }

func countTokens(texts [][]int32) int {
	count := 0
	for _, text := range texts {
		count += len(text)
	}
	return count
}

// bounds returns the first row of each packed text, and then the number of rows.
func bounds(texts [][]int32) []int64 {
	rows := make([]int64, len(texts)+1)
	for i, text := range texts {
		rows[i+1] = rows[i] + int64(len(text))
	}
	return rows
}

// check refuses texts that the tables have no rows for.
func (c Config) check(texts [][]int32) error {
	for _, text := range texts {
		if len(text) == 0 || len(text) > c.MaxTokens {
			return fmt.Errorf("an input has %d tokens, and the model takes 1 to %d", len(text), c.MaxTokens)
		}
		for _, id := range text {
			if id < 0 || int(id) >= c.Vocabulary {
				return fmt.Errorf("the tokenizer has more than the model's %d words; are they from the same model?", c.Vocabulary)
			}
		}
	}
	return nil
}
