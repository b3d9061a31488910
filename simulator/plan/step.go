package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"earlymark/harness/combine"
	"earlymark/harness/host"
	"earlymark/harness/schedule"
	"earlymark/harness/sdk"
	"earlymark/harness/trace"
	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

// A Step is one piece of work. A new kind of step is one file, with a function that fills this in.
type Step struct {
	// Name says what the step is to its Run, which is the first that needs it: "replay of test".
	// Doing says the same of work under way.
	Name, Doing string
	Run         *Run
	// Inputs is all that determines the output, and Key its hash.
	Inputs Inputs
	Key    string
	// Model, if not nil, gives the model that the step works with. A stored output holds only for that
	// very model.
	Model *Step
	// Needs are the other steps to do first, unless the output is stored.
	Needs []*Step
	// Makes says what is stored. Anything else is a quick function of traces, and is computed each time.
	Makes Product
	// Plugin, if not nil, is started for the step.
	Plugin *host.Launch
	// Posts is how many the plugin has to score.
	// PostsWithin is how many it would be under another horizon.
	Posts       int
	PostsWithin func(horizon int) int
	Horizon     trace.Horizon
	// Steps of one Lane take turns, so that each can have all of a heavy plugin's share of the cores.
	Lane   string
	Weight int
	// Task says how `earlymark task` is told to do a step that starts a plugin.
	Task Task

	Do func(context.Context, Job) (Output, error)
}

// A Product is a kind of thing that the store keeps.
type Product string

// The products.
const (
	Model Product = "model"
	Trace Product = "trace"
)

// A Task picks one of a run's steps.
type Task struct {
	Seed int64
	// Fold counts from 1, and is 0 for the model that is trained on everything.
	Fold int
	// Set is the name of a test set, or one of the constants below.
	Set string
	// Shard counts from 1. Both are 0 for a whole set.
	Shard, Shards int
}

// What a Task may have in place of a test set.
const (
	Training   = "\x00train"
	Tuning     = "\x00tuning"
	Validating = "\x00validation"
)

// A Job is what a step has to work with.
type Job struct {
	// Model and Needs are the outputs of the step's own.
	Model Output
	Needs []Output
	// Earlier is the step's stored output under another horizon, if there is one.
	Earlier Output
	// Plugin is running, and may use Threads cores. Draft is where to write: a folder for a model, a
	// journal for a trace. It holds what an earlier attempt left.
	Plugin   *host.Process
	Threads  int
	Draft    string
	Progress sdk.Progress
	Notef    func(format string, args ...any)
}

// An Output is what a step gives.
type Output struct {
	// Dir holds a model, and Digest stands for its content.
	Dir, Digest string
	Manifest    store.Manifest
	// TraceKey is empty unless Trace is in the store.
	Trace    *trace.Trace
	TraceKey string
	Schedule *schedule.Schedule
	Tuning   *result.Tuning
	Combiner *combine.Combiner
	// Training and Replay are what the models and the traces behind the output cost.
	Training, Replay result.Cost
}

// Inputs holds digests and values under names that a user knows, such as "option c".
type Inputs map[string]string

// keyVersion changes when keys are made in another way. A test pins it.
const keyVersion = "step 1"

// Key hashes the inputs.
func (in Inputs) Key() string { return store.Key(keyVersion, in) }

func (in Inputs) with(more Inputs) Inputs {
	all := Inputs{}
	maps.Copy(all, in)
	maps.Copy(all, more)
	return all
}

// Changes says in words how the inputs differ from earlier ones.
func (in Inputs) Changes(before Inputs) (changes []string) {
	for _, name := range slices.Sorted(maps.Keys(in.with(before))) {
		then, was := before[name]
		now, is := in[name]
		kind, rest, _ := strings.Cut(name, " ")
		switch {
		case then == now && was == is:
		case kind == "link" && in["file "+rest] != before["file "+rest]:
		case name == "the training labels" && in["the training data"] != before["the training data"]:
		case !was:
			changes = append(changes, name+" is new")
		case !is:
			changes = append(changes, name+" is gone")
		case slices.Contains([]string{"option", "seed", "version", "package", "conda", "horizon"}, kind) && len(then+now) < 120:
			changes = append(changes, fmt.Sprintf("%s changed from %s to %s", name, then, now))
		default:
			changes = append(changes, name+" changed")
		}
	}
	return changes
}

// add keys a step and enters it in the graph. It returns the step that is there already, if any.
func (p *Plan) add(run *Run, s *split, step *Step) *Step {
	step.Run, step.Name, step.Task.Seed = run, step.Name+s.suffix, s.seed
	step.Doing += s.suffix
	if step.Key == "" {
		if step.Makes == "" {
			step.Inputs = step.Inputs.with(Inputs{"needs": keysOf(step.Needs)})
		}
		step.Key = step.Inputs.Key()
	}
	if p.steps[step.Key] == nil {
		p.steps[step.Key] = step
	}
	if step.Makes != "" {
		run.Steps[step.Name], run.Tasks[step.Task] = p.steps[step.Key], p.steps[step.Key]
	}
	return p.steps[step.Key]
}

func keysOf(steps []*Step) (keys string) {
	for _, step := range steps {
		keys += " "
		if step != nil {
			keys += step.Key
		}
	}
	return keys
}

// given is a step whose output is known.
func given(key string, output Output, err error) *Step {
	return &Step{Key: key, Do: func(context.Context, Job) (Output, error) { return output, err }}
}
