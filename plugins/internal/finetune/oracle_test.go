package finetune

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/modeltest"
)

// losses trains on a case's texts as one batch, and returns the loss before each step.
func losses(t *testing.T, j Job, c modeltest.Case, prepare func(*encoder.Weights)) (list []float64) {
	if err := json.Unmarshal(c.Settings, &j.Settings); err != nil {
		t.Fatal(err)
	}
	j.KeepHead, j.Device, j.Threads = true, "cpu", 2
	trainer := modeltest.Must(j.start())
	defer trainer.Close()
	prepare(trainer.weights)
	for step := range j.Epochs {
		list = append(list, modeltest.Must(trainer.step(c.Batch(), j.rate(step, j.Epochs), nil)))
	}
	return list
}

func TestLossCurveAgreesWithPyTorch(t *testing.T) {
	for _, family := range modeltest.Families {
		t.Run(family, func(t *testing.T) {
			base := modeltest.Must(encoder.ReadModel(modeltest.Tiny(t, family, "a", "b", "c")))
			want := modeltest.Oracle(t, "tiny-"+family)
			modeltest.Near(t, "losses", losses(t, Job{Base: base, Labels: base.Labels}, want, func(*encoder.Weights) {}), want.Losses, 1e-5)
		})
	}
}

func TestFirstStepsOnRealWeightsAgreeWithPyTorch(t *testing.T) {
	// The layers that a pretrained model lacks, made up as the oracle does.
	newLayers := func(w *encoder.Weights) {
		for _, tensor := range w.Tensors {
			if part, _, _ := strings.Cut(tensor.Name, "."); slices.Contains([]string{"classifier", "pre_classifier"}, part) {
				modeltest.Fill(tensor)
				for i := range tensor.Data {
					tensor.Data[i] /= 8
				}
			}
		}
	}
	for _, name := range modeltest.RealCases("bert", "distilbert") {
		t.Run(name, func(t *testing.T) {
			base := modeltest.Must(encoder.ReadModel(modeltest.Real(t, modeltest.Names[name])))
			want := modeltest.Oracle(t, name)
			modeltest.Near(t, "losses", losses(t, Job{Base: base, Labels: []string{"0", "1"}}, want, newLayers), want.Losses, 1e-4)
		})
	}
}
