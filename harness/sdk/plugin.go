// Package sdk is all that a plugin author imports.
//
// A plugin only scores. It reads one round of posts at a time and answers with a number for
// each; thresholds, alerts and measures are the harness's business. Implement [Plugin], add
// [Trainer] if it learns and [Preparer] if it downloads, and hand it to [Serve].
//
// Preparing, training and replay each happen in a process of their own, so all that passes from
// one to the next is what the plugin wrote to its model folder.
package sdk

import "context"

// A Plugin is a classifier that the harness can replay a collection to.
type Plugin interface {
	// Describe checks the options and says what the plugin is under them. It must be quick and
	// work offline. For a Preparer it is asked again after Prepare, when its files exist.
	Describe(Config) (Description, error)
	// Load returns a Scorer that has seen no post yet.
	Load(context.Context, Setup) (Scorer, error)
}

// A Preparer downloads what it needs. Prepare has the network and sees no data.
type Preparer interface {
	Prepare(context.Context, Config, Progress) error
}

// A Trainer learns from labelled subjects and writes a model into Setup.ModelDir. What an
// interrupted training left there is still there at the next try, so it can resume.
type Trainer interface {
	Train(context.Context, Training) error
}

// A Scorer answers the rounds of one replay, in order. A round too big for one message comes in
// several calls with the same Number.
type Scorer interface {
	Score(context.Context, Round) (Answer, error)
}

// ScorerFunc makes a Scorer of a function.
type ScorerFunc func(context.Context, Round) (Answer, error)

// Score calls f.
func (f ScorerFunc) Score(ctx context.Context, round Round) (Answer, error) { return f(ctx, round) }

// Task is the kind of evaluation that a campaign runs.
type Task string

const (
	// Early is early risk detection: many rounds, and one score for each post, higher for more risk.
	Early Task = "early"
	// Classify is one round of single texts, with a score for each class; the highest wins.
	Classify Task = "classify"
	// EarlyClasses is early detection with several classes: many rounds, with a score for each class.
	EarlyClasses Task = "early-classes"
)

// ScorePerClass reports whether a post needs a score for each class, and not just one.
func (t Task) ScorePerClass() bool { return t == Classify || t == EarlyClasses }

// Config is what the campaign asks of the plugin.
type Config struct {
	Task    Task
	Options Options
	// Trained says that the run brings its model folder, so what only training needs may be missing.
	Trained bool
}

// Description is what a plugin says of itself, given a Config.
type Description struct {
	Name    string
	Version string
	// Options holds every option with the value in force: a struct or map that marshals to a JSON
	// object. The harness refuses a campaign's option that is not among them.
	Options any
	// Trains says that the plugin needs Train before Load.
	Trains bool
	// TrainingOptions names the options that only training reads. A run that brings its model folder
	// may not change them.
	TrainingOptions []string
	// ScoringOptions names the options that only scoring reads. Training gets their defaults, so
	// runs that differ in nothing else share a model.
	ScoringOptions []string
	// IgnoresSeed says that nothing is random. The plugin then gets the seed 0, so runs that differ
	// only in seed share their work.
	IgnoresSeed bool
	// ValidationShare asks that this share of the training subjects, such as 0.1, come as
	// [Training.Validation] instead.
	ValidationShare float64
	// Schedule turns scores into alerts unless the run overrides or tunes it. For EarlyClasses, only
	// the kind "plugin" counts.
	Schedule Schedule
	// Grid lists, by schedule parameter, the values that tuning tries. What it leaves out is derived
	// from the scores.
	Grid map[string][]float64
	// Files are those that the plugin reads in a folder that it shares with the campaign, where it
	// would otherwise see only its code.
	Files []string
	// Independent promises that a subject's scores depend on that subject's posts alone, which lets
	// a replay be split into shards.
	Independent bool
}

// Schedule names a rule that turns scores into alerts, such as
// {"constant", {"threshold": 0.5}} or {"exponential", {"min": -3, "max": 3, "c": 8}}.
// The kind "plugin" takes the alerts from [Answer.Alerts].
type Schedule struct {
	Kind   string
	Values map[string]float64
}

// Setup is what a plugin is given to train or to replay.
type Setup struct {
	Config
	// Seed is the source of all randomness: the same seed must give the same scores.
	Seed int64
	// Classes names the labels. For Early they are "0" and "1".
	Classes []string
	// ModelDir is writable in training and read-only in replay; empty if nothing was trained.
	ModelDir string
	// ScratchDir is writable, new for each process, and removed after it.
	ScratchDir string
	// CacheDir is writable and lasts between runs. It is empty unless the plugin is bundled, or its run
	// has cache = true. Several processes may use it at a time.
	CacheDir string
	// UsedCache is to be called when CacheDir has spared the plugin work, so that boards mark its
	// cost. It is nil outside the harness.
	UsedCache func()
	// Threads is how many cores the plugin should use. Scores must not depend on it.
	Threads int
}

// Width is how many scores each post needs: one for Early, and else one for each class.
func (s Setup) Width() int {
	if s.Task.ScorePerClass() {
		return len(s.Classes)
	}
	return 1
}

// Training is the input of [Trainer.Train].
type Training struct {
	Setup
	Subjects []Subject
	// Validation is for early stopping, if the description asks for it. No board scores these
	// subjects with this model. Their numbers follow those of Subjects.
	Validation []Subject
	Progress   Progress
}

// A Subject is one labelled history, oldest post first. For Classify it has one post.
type Subject struct {
	// Label is an index into Setup.Classes.
	Label int
	Posts []Post
}

// Progress reports that done of total steps are over. The note names the work, such as
// "epoch 2, loss 0.41", and must hold no post text. The harness estimates the time left.
type Progress func(done, total int64, note string)
