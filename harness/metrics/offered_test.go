package metrics

import (
	"math"
	"testing"
)

func TestEarlyDetectionOffersMoreOnRequest(t *testing.T) {
	labels := []int{1, 1, 0, 0, 0}
	out, ranking := Tally(labels, []int{3, 0, 1, 0, 0}), Rank(labels, []float64{3, 1, 2, 1, math.NaN()})
	usual := Official().Early()
	for name, want := range map[string]float64{
		"Accuracy": 0.6, "macro-F1": (0.5 + 2.0/3) / 2, "macro_recall": (0.5 + 2.0/3) / 2, "AUC/1": 4.5 / 6, "p@3/7": 0.5,
	} {
		list := Offering(usual, name, name, "f1", "auc/0")
		m, err := Find(list, name)
		if err != nil || len(list) != len(usual)+1 {
			t.Fatalf("%s: %d measures, %v", name, len(list), err)
		}
		var got float64
		if m.Decision != nil {
			got = m.Decision(out)
		} else {
			got = m.Ranking(ranking)
		}
		if math.Abs(got-want) > 1e-15 {
			t.Errorf("%s is %v, not %v", name, got, want)
		}
	}
	out.NegativeWeight = 2
	if got := Offering(nil, "accuracy")[0].Decision(out); got != 5.0/8 {
		t.Errorf("with each negative twice, the accuracy is %v", got)
	}
	if list := Offering(Classify(), "auc/1"); len(list) != len(Classify()) {
		t.Error("a classifier has no ranking")
	}
}
