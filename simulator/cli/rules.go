package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/result"
)

// rules holds the flags that set the parameters of the early-detection measures.
type rules struct {
	given   metrics.Params
	cost    float64
	changed func(flag string) bool
}

func (r *rules) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntSliceVar(&r.given.O, "o", nil, "ERDE's deadlines, in `posts` (eRisk: 5,50)")
	flags.Float64Var(&r.given.P, "p", 0, "how fast the penalty for delay grows (eRisk: 0.0078)")
	flags.Float64Var(&r.cost, "fp-cost", 0, "ERDE's cost of a false positive (eRisk: the share of positives)")
	flags.IntSliceVar(&r.given.Checkpoints, "checkpoints", nil, "`rounds` after which rankings are measured (eRisk: 1,100,500,1000)")
	r.changed = flags.Changed
}

// apply returns params with the values that were given in their place.
func (r *rules) apply(params metrics.Params) (metrics.Params, error) {
	if r.changed("o") {
		params.O = r.given.O
	}
	if r.changed("p") {
		params.P = r.given.P
	}
	if r.changed("fp-cost") {
		params.FalseAlarmCost = &r.cost
	}
	if r.changed("checkpoints") {
		params.Checkpoints = r.given.Checkpoints
	}
	return params, params.Check()
}

// change returns options that carry the values given, if there are rules and any were.
func (r *rules) change(options leaderboard.Options, b result.Board) (leaderboard.Options, error) {
	if r == nil || !slices.ContainsFunc([]string{"o", "p", "fp-cost", "checkpoints"}, r.changed) {
		return options, nil
	}
	params, err := r.apply(b.Params)
	options.Params = &params
	if b.Task == task.Classify { // has no parameters to check; ranking it says so
		return options, nil
	}
	return options, err
}
