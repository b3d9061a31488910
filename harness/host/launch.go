// Package host starts, confines, watches and stops a plugin process.
//
// It trusts no plugin. Every answer is checked, every wait has an end, and a failure comes back as
// a sentence for the user with the end of the plugin's log, from which quoted posts are removed.
package host

import (
	"cmp"
	"time"

	"earlymark/harness/host/internal/sandbox"
	"earlymark/harness/view"
)

// Phase is what a process is started for, which decides what it may touch.
type Phase int

// The phases, in the order of a run. Describe may be called in any of them.
const (
	Describing Phase = iota
	Preparing
	Training
	Replaying
)

// Launch says how to start a plugin.
type Launch struct {
	// Args is the command, and Dir the folder where it starts. It may also stand for an object in the
	// calling process; see object.go.
	Args []string
	Dir  string
	// OwnDir says that Dir is the plugin's own folder, wherever its command lies.
	OwnDir bool
	// Bundled marks a child of our own binary. It gets the lasting cache, and runs even where the
	// system cannot confine it.
	Bundled bool
	Phase   Phase
	// Files are the paths that the user adds to the view, and Site is where the campaign's own lie.
	Files []string
	Site  *view.Site
	// Inherited names the options that come from a trained folder, and so not from the user.
	Inherited []string
	// View is all that the plugin can read; see [Launch.Scan]. Without one, it sees what the launch names.
	View *view.View
	// ModelDir is writable in Training and read-only otherwise.
	ModelDir string
	// Network grants the network, which Preparing has in any case.
	Network bool
	// Cache grants a folder of the plugin's own that lasts between runs, in Training and Replaying.
	Cache bool
	// Debug, if not nil, lets the debugger of an outside plugin talk to the user.
	Debug *Console
	// Unconfined runs the plugin with all the user's rights. Limits still hold.
	Unconfined bool
	// Env names variables to pass on besides the harmless ones that every plugin gets.
	// Secrets does the same, but the values are no part of the view's key.
	Env, Secrets []string
	// Memory limits the plugin and its children, in bytes. The default is 80% of the machine's.
	Memory int64
	// Timeout limits one round. The default is an hour.
	Timeout time.Duration
	// StartTimeout limits the handshake and Describe, each. The default is a minute, or Timeout if
	// that is set and longer. A plugin that is still computing gets ten times as long to shake hands.
	StartTimeout time.Duration
	// Log is the file to which the plugin's output is appended, if any.
	Log string
	// LogPosts leaves the posts that a plugin quotes in its log and its errors.
	LogPosts bool
}

// Usage is what a plugin and its children consumed.
type Usage struct {
	Wall, CPU  time.Duration
	PeakMemory int64 // resident bytes; 0 where the system does not tell
	// Cached says that the plugin took some of its work from its cache, or was granted one.
	Cached bool
}

// ErrCannotConfine is in the error of [Start] for an outside plugin where the system offers no
// confinement and the launch is not Unconfined.
var ErrCannotConfine = sandbox.ErrUnavailable

// Init must be the first call of main, and of TestMain in a package that starts plugins. The host
// runs our own binary again as each plugin's supervisor, and there Init does not return.
func Init() { sandbox.Init() }

func (l Launch) online() bool { return l.Network || l.Phase == Preparing }

// ownDownload is our own code at work with no data in reach. It runs as the user, since package
// managers need their settings, credentials and caches.
func (l Launch) ownDownload() bool { return l.Bundled && l.Phase == Preparing }

func (l Launch) debugged() bool { return l.Debug != nil && !l.Bundled && !l.isObject() }

// interactive says that a person may stop the plugin and change it. It then has no limit on its time,
// and nothing that it gives is reused.
func (l Launch) interactive() bool { return l.debugged() || l.isObject() }

func (l Launch) roundLimit() time.Duration { return cmp.Or(l.Timeout, time.Hour) }

func (l Launch) startLimit() time.Duration {
	return cmp.Or(l.StartTimeout, max(l.Timeout, time.Minute))
}

// loadLimit is generous even where rounds must be quick, since models are big.
func (l Launch) loadLimit() time.Duration { return max(l.roundLimit(), 10*time.Minute) }
