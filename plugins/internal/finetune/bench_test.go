package finetune

import (
	"slices"
	"testing"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modeltest"
)

// BenchmarkSteps trains on a workload, after a short first step that touches all the memory.
func BenchmarkSteps(b *testing.B) {
	w := modeltest.ReadWorkload(b)
	base := modeltest.Must(encoder.ReadModel(modeltest.Real(b, w.Model)))
	j := Job{Settings: Settings{Dropout: true}, Base: base, Labels: []string{"0", "1"}, Device: "cpu", Threads: w.Threads}
	trainer := modeltest.Must(j.start())
	defer trainer.Close()
	var examples []encoder.Example
	for i, tokens := range w.Tokens {
		examples = append(examples, encoder.Example{Tokens: tokens, Label: i % 2})
	}
	modeltest.Must(trainer.step(examples[:2], 2e-5, j.random(dropoutStream, 0)))
	modeltest.Time(b, func() any {
		for batch := range slices.Chunk(examples, w.Batch) {
			modeltest.Must(trainer.step(batch, 2e-5, j.random(dropoutStream, trainer.steps)))
		}
		return nil
	})
}
