package result

import (
	"runtime/debug"
	"time"

	"earlymark/harness/option"
)

// Provenance says where a run came from.
type Provenance struct {
	Source    Source        `json:"source"`
	Plugin    string        `json:"plugin,omitempty"`
	Version   string        `json:"version,omitempty"`
	Options   option.Values `json:"options,omitempty"`
	Seed      int64         `json:"seed"`
	Model     string        `json:"model,omitempty"`  // digest of the model folder
	Files     string        `json:"files,omitempty"`  // digest of the files that the plugin depends on
	Cache     bool          `json:"cache,omitempty"`  // the plugin has a cache of its own between runs
	Tuning    *Tuning       `json:"tuning,omitempty"` // nil unless the schedule was tuned
	Resets    int           `json:"resets,omitempty"` // how often a server sent the team back to the first round
	Earlymark string        `json:"earlymark"`
	Time      time.Time     `json:"time"`
}

// A Source is a way for a run to reach a board.
type Source string

// A run is replayed to a plugin, read from a submitted file, or played against the server.
const (
	FromReplay Source = "replay"
	FromFile   Source = "file"
	FromServer Source = "server"
)

// NewProvenance stamps a run with this build and the present time.
func NewProvenance(source Source) Provenance {
	return Provenance{Source: source, Earlymark: Build(), Time: time.Now().UTC().Truncate(time.Second)}
}

// version is set by the release script.
var version string

// Build is this program's version: a release's, or what the Go tools derive from git.
func Build() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Tuning says how a schedule was chosen.
type Tuning struct {
	Measure string `json:"measure"`
	// On is "validation", "holdout" or "train".
	On        string `json:"on"`
	Schedules int    `json:"schedules"`
	// Value is the measure's best value there; nil if it was undefined.
	Value *float64 `json:"value"`
}
