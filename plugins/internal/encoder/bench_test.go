package encoder_test

import (
	"testing"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modeltest"
)

func BenchmarkEncode(b *testing.B) {
	w := modeltest.ReadWorkload(b)
	lastLayer := encoder.Pooling{Layers: 1, Mode: "mean"} // the one pooling that every peer can give
	e := modeltest.Must(read(modeltest.Real(b, w.Model)).Embedder(lastLayer, encoder.Options{Precision: w.Precision, Device: "cpu"}, w.Threads))
	defer e.Close()
	modeltest.Must(e.Encode(b.Context(), w.Tokens[:2]))
	modeltest.Time(b, func() any { return modeltest.Must(e.Encode(b.Context(), w.Tokens)) })
}
