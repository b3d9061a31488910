package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A pool is what samples are drawn from: a study's subjects, and a few made-up phantoms.
//
// A plain bootstrap takes whatever the test set lacks to be impossible, so a run that found all of
// 23 positives would be sure to find every other. Half of the samples may therefore also draw an easy
// phantom, which every run gets right, and the other half a hard one, which every run gets wrong.
// For a share, this comes close to the mid-p interval. Since all runs treat a phantom alike, it
// hardly blurs their difference, unless a median or a ratio rests on few subjects.
type pool struct {
	Study
	// members are in order of label: the easy phantom, the subjects, then the hard phantoms.
	members []member
	strata  []stratum
	// sizes counts the subjects of each label, in the study and in every sample.
	sizes []int
}

// A member is a subject of the study, or a phantom with the answer that every run gives it.
type member struct{ label, subject, answer int }

const (
	phantom   = -1 // in place of a subject
	lastRound = -1 // in place of an answer: a run's Rounds
)

// A stratum is the members of a label: size subjects from first on, and hard phantoms after them.
type stratum struct{ first, size, hard int }

func (s Study) newPool() *pool {
	p := &pool{Study: s, sizes: s.sizes()}
	subjects := make([][]member, len(p.sizes))
	for subject, label := range s.Labels {
		subjects[label] = append(subjects[label], member{label: label, subject: subject})
	}
	for label, size := range p.sizes {
		if size == 0 {
			continue
		}
		// The label is also the best answer in early detection: an alert at the first post, or none.
		easy, hard := []member{{label, phantom, label}}, []member{{label, phantom, (label + 1) % len(p.sizes)}}
		if !s.Classify && label == 1 {
			hard = append(hard, member{label, phantom, lastRound})
		}
		p.strata = append(p.strata, stratum{len(p.members) + len(easy), size, len(hard)})
		p.members = append(p.members, slices.Concat(easy, subjects[label], hard)...)
	}
	return p
}

// extend gives the members' labels, and a run on them. In a ranking, a phantom that is alerted at
// once ties with the middle one of the ranks that positives could fill, and any other comes last.
func (p *pool) extend(run Run, depth int) (labels []int, whole Run) {
	whole.Blank = run.Blank
	for _, m := range p.members {
		answer := m.answer
		if m.subject != phantom {
			answer = run.Answers[m.subject]
		} else if answer == lastRound {
			answer = max(1, run.Rounds)
		}
		labels, whole.Answers = append(labels, m.label), append(whole.Answers, answer)
	}
	if depth == 0 || run.Scores == nil {
		return labels, whole
	}
	falling := slices.SortedFunc(slices.Values(run.Scores), func(a, b float64) int { return cmp.Compare(b, a) })
	for _, m := range p.members {
		score := math.NaN()
		if m.subject != phantom {
			score = run.Scores[m.subject]
		} else if m.answer == 1 {
			score = falling[(min(depth, p.sizes[1])-1)/2]
		}
		whole.Scores = append(whole.Scores, score)
	}
	return labels, whole
}

// draw takes from each stratum, with replacement, as many members as it has subjects. Of the classes
// of a classifier only one has a phantom, or hundreds of them would outweigh the texts.
func (p *pool) draw(into *sample, random *rand.PCG, easy bool) {
	clear(into.times)
	local := *random
	withPhantom := int(local.Uint64() % uint64(len(p.strata)))
	for i, s := range p.strata {
		from, to := s.first, s.first+s.size
		switch {
		case p.Classify && i != withPhantom:
		case easy:
			from--
		default:
			to += s.hard
		}
		// Each half of a random number picks a member; the bias is n in 2^32.
		times, n := into.times[from:to], uint64(to-from)
		for left := s.size; left > 0; left -= 2 {
			x := local.Uint64()
			times[(x>>32)*n>>32]++
			if left > 1 {
				times[uint64(uint32(x))*n>>32]++
			}
		}
	}
	*random = local
}
