package encoder

import (
	"fmt"

	"earlymark/plugins/internal/onnx"
)

// A mode supplies the parts of the network in which inference and training differ.
type mode interface {
	weight(name string) *onnx.Value
	// dense is the linear layer with this name.
	dense(x *onnx.Value, name string) *onnx.Value
	// attend is multi-head attention within each text.
	attend(query, key, value *onnx.Value) *onnx.Value
	dropout(x *onnx.Value, rate float64, over axis) *onnx.Value
}

// An axis says what the rows of a value stand for.
type axis int

const (
	overTokens axis = iota
	overTexts
	overGrid
)

// A network describes the model. Every value in it is a matrix with a row for each token.
type network struct {
	*onnx.Graph
	Config
	mode
}

// states returns the output of the embeddings and of each layer. If keep names a row of each text,
// the last layer computes those rows alone.
func (n network) states(embedded, keep *onnx.Value) []*onnx.Value {
	f, rows := n.family, overTokens
	x := n.dropout(n.norm(embedded, f.embeddingNorm()), n.Dropout.Hidden, rows)
	states := []*onnx.Value{x}
	for i := range n.Layers {
		layer := fmt.Sprintf(f.layer, i)
		context := n.attend(n.dense(x, layer+f.query), n.dense(x, layer+f.key), n.dense(x, layer+f.value))
		if keep != nil && i == n.Layers-1 {
			x, context, rows = n.Gather(x, keep), n.Gather(context, keep), overTexts
		}
		x = n.norm(n.Add(x, n.dropout(n.dense(context, layer+f.mix), n.Dropout.AfterAttention, rows)), layer+f.attentionNorm)
		inner := n.Gelu(n.dense(x, layer+f.expand))
		x = n.norm(n.Add(x, n.dropout(n.dense(inner, layer+f.reduce), n.Dropout.Hidden, rows)), layer+f.outputNorm)
		states = append(states, x)
	}
	return states
}

// sumOfLast adds up some of the last states.
func (n network) sumOfLast(count int, embedded *onnx.Value) *onnx.Value {
	states := n.states(embedded, nil)
	states = states[max(len(states)-count, 0):]
	sum := states[0]
	for _, state := range states[1:] {
		sum = n.Add(sum, state)
	}
	return sum
}

// logits classifies each text from its first row, which is [CLS].
func (n network) logits(embedded, firstRows *onnx.Value) *onnx.Value {
	first := n.states(embedded, firstRows)[n.Layers]
	pooled := n.family.squash(n.Graph, n.linear(n.dropout(first, n.Dropout.Pooler, overTexts), n.family.pooler))
	return n.linear(n.dropout(pooled, n.Dropout.Classifier, overTexts), n.family.last)
}

// linear is a dense layer in full precision.
func (n network) linear(x *onnx.Value, name string) *onnx.Value {
	return n.Linear(x, n.weight(name+".weight"), n.weight(name+".bias"))
}

func (n network) norm(x *onnx.Value, name string) *onnx.Value {
	return n.LayerNorm(x, n.weight(name+".weight"), n.weight(name+".bias"), n.epsilon)
}
