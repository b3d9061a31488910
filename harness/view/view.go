// Package view decides what a plugin sees, and sums it up for the keys of its results.
//
// A view is an allow-list. One scan gives both the paths that the sandbox shows and the digests that
// the keys are made of, so a plugin cannot read a file that its key leaves out, and nothing has to
// know what is secret or guess what a program reads.
package view

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A Request says whose view is wanted.
type Request struct {
	// Command starts the plugin in Dir.
	Command []string
	Dir     string
	// OwnDir says that the user gave Dir to the plugin as its own folder.
	OwnDir bool
	// Bundled marks our own code, which counts as its version and not as its files.
	Bundled bool
	// Unconfined lets the description name any path, since the plugin can read it anyway.
	Unconfined bool
	// Files are the paths and hub models that the user adds.
	Files []string
	// Options, Env and Secrets are what the user passes. The last two are NAME=VALUE.
	Options      map[string]any
	Env, Secrets []string
	// Described holds the files and the options that the plugin has listed, once it has.
	Described *Described
}

// Described is what a plugin's description adds to its view.
type Described struct {
	Files    []string
	Options  map[string]any
	Prepares bool
}

// A View is all that one plugin may read.
type View struct {
	// Program is the command's first word as a path, and Dir the real folder where it starts.
	Program, Dir string
	// Paths are the real files and folders to show, and Links the symbolic links that lead to them.
	Paths []string
	Links map[string]string
	// Env points the plugin at what is in view.
	Env []string
	// Parts is what the key covers: a digest or a version under a name that a user knows, such as
	// "file lexicon.txt" or "package numpy".
	Parts map[string]string
	// Downloads is the folder that the plugin prepares, and Models those of the user's hub cache that it sees.
	Downloads string
	Models    []string
	// Withheld names what lies beside the plugin's code, is not in view, and may yet be the plugin's data.
	Withheld []string

	site   *Site
	own    []string
	stamps Stamps
}

// Changed names a path of the view that was written to since the scan, even if it was put back. It is
// empty if there is none.
func (v *View) Changed() string { return v.label(v.stamps.Changed()) }

// Stamp is the same for two scans only if nothing was written between them. Work that was left
// unfinished may go on only under the same stamp, since nobody checked the view as it ended.
func (v *View) Stamp() string {
	h := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(v.stamps)) {
		if !within(path, v.Downloads) { // preparing may write the same bytes at each command
			fmt.Fprintln(h, v.label(path), v.stamps[path])
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:6])
}

// label names a path from the folder where the plugin starts, so that the two can move together.
func (v *View) label(path string) string {
	if rest, inside := strings.CutPrefix(path, v.Dir+"/"); inside {
		return rest
	}
	return path
}

// shows reports whether the plugin finds a real path.
func (v *View) shows(path string) bool {
	return slices.ContainsFunc(v.Paths, func(shown string) bool { return within(path, shown) || within(shown, path) })
}

// within reports whether a clean path is one of the folders or lies in one.
func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return folder == "/" || folder != "" && strings.HasPrefix(path+"/", folder+"/")
	})
}

// Real is absolute and free of symbolic links, as far as the path exists.
func Real(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(real) {
		return real
	}
	path, _ = filepath.Abs(path)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return filepath.Join(Real(filepath.Dir(path)), filepath.Base(path))
}
