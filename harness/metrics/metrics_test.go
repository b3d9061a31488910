package metrics

import (
	"math"
	"testing"
)

func find(t *testing.T, list []Measure, name string) Measure {
	t.Helper()
	m, err := Find(list, name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 5e-7 {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestDecisionMeasures(t *testing.T) {
	penalty := func(k float64) float64 { return -1 + 2/(1+math.Exp(-0.0078*(k-1))) }
	for name, c := range map[string]struct {
		labels, alerts []int
		want           map[string]float64
	}{
		"a right alert at the fifth post costs half": {[]int{1}, []int{5}, map[string]float64{"erde5": 0.5, "erde50": 0, "latency": 5}},
		"a false alarm costs the share of positives": {[]int{1, 0, 0, 0}, []int{0, 9, 0, 0}, map[string]float64{"erde50": 1.25 / 4}},
		"no true positives": {[]int{1, 0}, []int{0, 1}, map[string]float64{
			"precision": 0, "recall": 0, "f1": 0, "latency": math.NaN(), "speed": 0, "flatency": 0,
		}},
		"speed is of the median penalty, not the median delay": {[]int{1, 1}, []int{1, 999}, map[string]float64{
			"latency": 500, "speed": 1 - penalty(999)/2,
		}},
		"a very late alert is a miss": {[]int{1}, []int{1_000_000}, map[string]float64{"erde5": 1, "speed": 0}},
	} {
		for measure, want := range c.want {
			near(t, name+": "+measure, find(t, Official().Decision(), measure).Decision(Tally(c.labels, c.alerts)), want)
		}
	}
}

func TestParamsChangeTheMeasures(t *testing.T) {
	p := Official().Including("ERDE_30")
	p.FalseAlarmCost = new(0.5)
	near(t, "erde30", find(t, p.Decision(), "erde30").Decision(Tally([]int{1, 0}, []int{30, 1})), 0.5)
	for _, bad := range []Params{{P: 0}, {P: 1, O: []int{0}}, {P: 1, O: []int{5, 5}}, {P: 1, FalseAlarmCost: new(-1.0)}, {P: math.NaN()}} {
		if bad.Check() == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestTiedSubjectsShareTheirGain(t *testing.T) {
	for positive := range 4 {
		labels := make([]int, 4)
		labels[positive] = 1
		r := Rank(labels, []float64{7, 7, 7, 7})
		near(t, "ndcg", find(t, Official().Early(), "ndcg@10/1").Ranking(r), 0.782732)
		near(t, "p@10", find(t, Official().Early(), "p@10/1").Ranking(r), 0.1)
	}
}

func TestSubjectWithoutScoreRanksLast(t *testing.T) {
	r := Rank([]int{1, 0, 0}, []float64{math.NaN(), -1e300, 0})
	near(t, "ndcg", find(t, Official().Early(), "ndcg@10/1").Ranking(r), 1/math.Log2(3))
}

func TestWeightsComeFromTheGoldLabels(t *testing.T) {
	c := Confuse([]int{0, 0, 0, 0, 1, 2}, []int{0, 0, 0, 0, 0, 0}, 4)
	near(t, "weighted F1", WeightedF1(c.Totals()), 0.533333)
	near(t, "macro F1, without the class that nobody has", MacroF1(c.Totals()), 0.8/3)
	near(t, "accuracy", Accuracy(c.Totals()), 4.0/6)
}
