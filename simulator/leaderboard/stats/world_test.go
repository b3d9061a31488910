package stats

import (
	"math"
	"math/rand/v2"
)

// A system answers for a subject. Subjects differ in how plain their label is, a standard normal
// number that all systems share, so that runs agree more than by chance, as real ones do.
type system func(random *rand.Rand, label int, plainness float64) (answer int, score float64)

// A delay is the round of an alert.
type delay func(*rand.Rand) int

func uniform(from, to int) delay { return func(r *rand.Rand) int { return from + r.IntN(to-from+1) } }

func logNormal(median, sigma float64) delay {
	return func(r *rand.Rand) int { return max(1, int(math.Round(median*math.Exp(sigma*r.NormFloat64())))) }
}

// A detector has a recall and a rate of false alarms. At a likeness of 1 all detectors err on the
// same subjects, and at 0 independently.
func detector(recall, falseAlarms, likeness float64, when delay) system {
	probit := func(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }
	limits := [2]float64{probit(1 - falseAlarms), probit(1 - recall)}
	return func(r *rand.Rand, label int, plainness float64) (int, float64) {
		score := likeness*plainness + math.Sqrt(1-likeness*likeness)*r.NormFloat64() - limits[label]
		if score < 0 {
			return 0, score
		}
		return when(r), score
	}
}

// straying takes the other decision on a share of the subjects.
func straying(share float64, s system, when delay) system {
	return func(r *rand.Rand, label int, plainness float64) (int, float64) {
		answer, score := s(r, label, plainness)
		switch {
		case r.Float64() >= share:
			return answer, score
		case answer > 0:
			return 0, score
		}
		return when(r), score
	}
}

// A classifier guesses unless a text is plain enough for its skill.
func classifier(classes int, skill float64) system {
	return func(r *rand.Rand, label int, plainness float64) (int, float64) {
		if skill+plainness+r.NormFloat64() > 0 {
			return label, 0
		}
		return r.IntN(classes), 0
	}
}

// A world makes test sets with so many subjects of each label, and a run of each system on them.
type world struct {
	name, measure string
	sizes         []int
	systems       []system
}

func (w world) draw(seed int) (Study, []Entrant) {
	random := rand.New(rand.NewPCG(uint64(seed), 7))
	s, runs := Study{Classify: len(w.sizes) > 2, Classes: len(w.sizes), Seed: int64(seed)}, make([]Run, len(w.systems))
	for label, size := range w.sizes {
		for range size {
			s.Labels = append(s.Labels, label)
			plainness := random.NormFloat64()
			for i, system := range w.systems {
				answer, score := system(random, label, plainness)
				runs[i] = Run{Answers: append(runs[i].Answers, answer), Scores: append(runs[i].Scores, score), Rounds: 2000}
			}
		}
	}
	var entrants []Entrant
	for _, run := range runs {
		entrants = append(entrants, Entrant{run})
	}
	return s, entrants
}
