package encoder_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas/blas32"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modeltest"
)

var (
	fp32 = encoder.Defaults()
	int8 = encoder.Options{Precision: "int8", Device: "cpu"}
)

func read(dir string) *encoder.Model { return modeltest.Must(encoder.ReadModel(dir)) }

func lastFour(m *encoder.Model) func(encoder.Options, int) (*encoder.Encoder, error) {
	return func(o encoder.Options, threads int) (*encoder.Encoder, error) {
		return m.Embedder(encoder.LastFour, o, threads)
	}
}

// encode opens an encoder just for these texts.
func encode(t *testing.T, open func(encoder.Options, int) (*encoder.Encoder, error), o encoder.Options, texts [][]int32) [][]float32 {
	e := modeltest.Must(open(o, 2))
	defer e.Close()
	return modeltest.Must(e.Encode(t.Context(), texts))
}

func near(t *testing.T, what string, got, want [][]float32, tolerance float64) {
	t.Helper()
	modeltest.Near(t, what, slices.Concat(got...), slices.Concat(want...), tolerance)
}

func TestTinyModelsAgreeWithTransformers(t *testing.T) {
	for _, family := range modeltest.Families {
		t.Run(family, func(t *testing.T) {
			want, model := modeltest.Oracle(t, "tiny-"+family), read(modeltest.Tiny(t, family, "a", "b", "c"))
			near(t, "embeddings", encode(t, lastFour(model), fp32, want.Tokens), want.Embeddings, 1e-5)
			near(t, "logits", encode(t, model.Logits, fp32, want.Tokens), want.Logits, 1e-5)
			near(t, "int8 logits", encode(t, model.Logits, int8, want.Tokens), want.Logits, 0.02)
			if want := want.Padded; want != nil {
				near(t, "with <pad>", encode(t, lastFour(model), fp32, want.Tokens), want.Embeddings, 1e-5)
			}
		})
	}
}

func TestGradientsAgreeWithPyTorch(t *testing.T) {
	for _, family := range modeltest.Families {
		t.Run(family, func(t *testing.T) {
			want, model := modeltest.Oracle(t, "tiny-"+family), read(modeltest.Tiny(t, family, "a", "b", "c"))
			weights := modeltest.Must(model.Classifier(model.Labels, true, nil))
			weights.Dropout = encoder.Dropout{}
			learner := modeltest.Must(weights.Learner("cpu", 2))
			defer learner.Close()
			modeltest.Must(learner.Learn(want.Batch()[:3], nil)) // must leave nothing behind
			loss := modeltest.Must(learner.Learn(want.Batch(), nil))
			modeltest.Near(t, "loss", []float64{loss}, want.Losses[:1], 1e-6)
			if len(learner.Gradients) != len(want.Gradients) {
				t.Errorf("%d gradients, want %d", len(learner.Gradients), len(want.Gradients))
			}
			var got, wanted []float32
			for _, g := range learner.Gradients {
				got = append(got, g.Data[:min(len(g.Data), 1280)]...)
				wanted = append(wanted, want.Gradients[g.Name]...)
			}
			modeltest.Near(t, "gradients", got, wanted, 1e-5) // the oracle keeps five digits
		})
	}
}

// PyTorch draws other masks, so the gradient under dropout is checked against the slope of the loss.
func TestGradientsUnderDropout(t *testing.T) {
	model := read(modeltest.Tiny(t, "bert", "a", "b", "c"))
	batch := modeltest.Oracle(t, "tiny-bert").Batch()[:4]
	weights := modeltest.Must(model.Classifier(model.Labels, true, nil))
	learner := modeltest.Must(weights.Learner("cpu", 1))
	defer learner.Close()
	loss := func(seed uint64) float64 { return modeltest.Must(learner.Learn(batch, rand.NewPCG(seed, 0))) }
	if other := loss(2); other == loss(1) {
		t.Fatal("the masks do not depend on the seed")
	}
	const h = 1e-3
	direction := weights.Zeros()
	var squares float64
	for i, g := range learner.Gradients {
		copy(direction[i].Data, g.Data)
		squares += float64(blas32.Dot(vector(g.Data), vector(g.Data)))
	}
	move := func(by float32) float64 {
		for i, d := range direction {
			blas32.Axpy(by, vector(d.Data), vector(weights.Tensors[i].Data))
		}
		return loss(1)
	}
	slope := (move(h) - move(-2*h)) / (2 * h)
	modeltest.Near(t, "slope over squared norm", []float64{slope / squares}, []float64{1}, 1e-3)
}

func vector(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }

func TestRealModelsAgreeWithTransformers(t *testing.T) {
	for _, name := range modeltest.RealCases("bert", "distilbert", "sentiment") {
		t.Run(name, func(t *testing.T) {
			want, model := modeltest.Oracle(t, name), read(modeltest.Real(t, modeltest.Names[name]))
			if len(model.Labels) > 0 {
				near(t, "logits", encode(t, model.Logits, fp32, want.Tokens), want.Logits, 1e-4)
			} else {
				near(t, "embeddings", encode(t, lastFour(model), fp32, want.Tokens), want.Embeddings, 1e-4)
			}
		})
	}
}

func TestInt8StaysCloseOnRealWeights(t *testing.T) {
	want := modeltest.Oracle(t, "bert")
	for i, got := range encode(t, lastFour(read(modeltest.Real(t, modeltest.BERT))), int8, want.Tokens) {
		a, b := vector(got), vector(want.Embeddings[i])
		cosine := blas32.Dot(a, b) / blas32.Nrm2(a) / blas32.Nrm2(b)
		tolerance := 0.01
		if want.Texts[i] == "" {
			tolerance = 0.3 // with only [CLS] and [SEP] to go on, BERT magnifies any rounding
		}
		modeltest.Near(t, fmt.Sprint("cosine of text ", i), []float32{cosine}, []float32{1}, tolerance)
	}
}

func TestResultsIgnoreBatchAndThreads(t *testing.T) {
	for _, o := range []encoder.Options{fp32, int8} {
		t.Run("tiny "+o.Precision, func(t *testing.T) {
			model := read(modeltest.Tiny(t, "bert", "a", "b"))
			sameAloneAsTogether(t, lastFour(model), o, modeltest.Oracle(t, "tiny-bert").Tokens)
			sameAloneAsTogether(t, model.Logits, o, modeltest.Oracle(t, "tiny-bert").Tokens)
		})
		t.Run("real "+o.Precision, func(t *testing.T) {
			sameAloneAsTogether(t, read(modeltest.Real(t, modeltest.Sentiment)).Logits, o, modeltest.Oracle(t, "sentiment").Tokens)
		})
	}
}

func sameAloneAsTogether(t *testing.T, open func(encoder.Options, int) (*encoder.Encoder, error), o encoder.Options, texts [][]int32) {
	texts = append(texts, texts[0])
	together := encode(t, open, o, texts)
	e := modeltest.Must(open(o, 1))
	defer e.Close()
	near(t, "one thread", modeltest.Must(e.Encode(t.Context(), texts)), together, 0)
	for i := range texts {
		near(t, "alone", modeltest.Must(e.Encode(t.Context(), texts[i:i+1])), together[i:i+1], 0)
	}
}
