package metrics

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Params are the settings of the early-detection measures that shared tasks vary.
type Params struct {
	// O lists ERDE's deadlines, in posts.
	O []int `json:"o" toml:"o"`
	// P is how fast the penalty for delay grows.
	P float64 `json:"p" toml:"p"`
	// FalseAlarmCost is ERDE's cost of a false positive; nil means the scored set's share of positives.
	FalseAlarmCost *float64 `json:"false_positive_cost" toml:"false_positive_cost"`
	// Checkpoints are the rounds after which rankings are measured.
	Checkpoints []int `json:"checkpoints" toml:"checkpoints"`
	// Unreached says what a run has at a checkpoint after its last round.
	Unreached Unreached `json:"unreached,omitempty"`
	// Chunks says that posts were released in ten chunks, when there was no latency, speed or Flatency.
	Chunks bool `json:"chunks,omitempty"`
	// ByClass says that the measures of classes come first, as in MentalRiskES.
	ByClass bool `json:"by_class,omitempty"`
	// Edition names the rules that these settings started from. It is empty for the default ones.
	Edition string `json:"edition,omitempty"`
}

// Unreached is a rule for the checkpoints that a run did not reach. Without one, their measures are undefined.
type Unreached string

// The rules of the 2019 scorer, and of the 2026 tables.
const (
	Zero Unreached = "zero"
	Last Unreached = "last"
)

// Official returns eRisk's settings.
func Official() Params {
	return Params{O: []int{5, 50}, P: 0.0078, Checkpoints: []int{1, 100, 500, 1000}}
}

// Check refuses settings under which the measures mean nothing.
func (p Params) Check() error {
	if !(p.P > 0) || math.IsInf(p.P, 0) {
		return errors.New("p must be a number above 0")
	}
	if cost := p.FalseAlarmCost; cost != nil && (!(*cost >= 0) || math.IsInf(*cost, 0)) {
		return errors.New("the false-positive cost must be a number from 0")
	}
	return errors.Join(checkRounds("o", p.O), checkRounds("checkpoints", p.Checkpoints))
}

func checkRounds(name string, rounds []int) error {
	const most = 100
	if len(rounds) > most {
		return fmt.Errorf("%s lists %d values; the limit is %d", name, len(rounds), most)
	}
	for i, round := range rounds {
		if round < 1 || slices.Contains(rounds[:i], round) {
			return fmt.Errorf("%s must list different whole numbers from 1, not %v", name, rounds)
		}
	}
	return nil
}
