package onnx

import "slices"

// A rule turns the gradient of an operator's result into that of one operand.
type rule func(dy *Value) *Value

// A step records that result was computed from operand.
type step struct {
	result, operand *Value
	back            rule
}

// derive records how the gradient of result flows back to one of its operands.
func (g *Graph) derive(result, operand *Value, back rule) *Value {
	if operand.varies {
		result.varies = true
		g.tape = append(g.tape, step{result, operand, back})
	}
	return result
}

// Gradients adds the backward pass to the graph. Given dy, the gradient of a loss by y, it returns
// the gradient of that loss by each variable; nil for one that y does not depend on.
func (g *Graph) Gradients(y, dy *Value, variables []*Value) []*Value {
	sums := map[*Value]*Value{y: dy}
	for _, s := range slices.Backward(g.tape) {
		if sums[s.result] == nil {
			continue
		}
		part := s.back(sums[s.result])
		if sum := sums[s.operand]; sum != nil {
			part = g.Op("Add", sum, part)
		}
		sums[s.operand] = part
	}
	gradients := make([]*Value, len(variables))
	for i, v := range variables {
		gradients[i] = sums[v]
	}
	return gradients
}
