package view

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Site is what the plugins of one campaign have in common. It serves one command, and remembers
// what it has looked up.
type Site struct {
	// campaign is the campaign's file, or empty.
	campaign string
	// private holds the data, the results and the campaign, and above the folders that lead to them.
	private, above map[string]bool
	// shared holds the folders with the campaign or a collection somewhere in them.
	shared map[string]bool
	// homes are the plugins' own folders.
	homes map[string]bool

	shims sync.Map // of func() string
}

// NewSite takes the campaign's file, its collections' files and folders, its results folders, and
// the command and folder of each of its outside plugins. Any may be empty.
func NewSite(campaign string, data, results []string, plugins []Request) *Site {
	s := &Site{campaign: campaign, private: map[string]bool{}, above: map[string]bool{}, shared: map[string]bool{}, homes: map[string]bool{}}
	folders := map[string]string{} // thousands of files share a few
	for _, path := range append([]string{campaign}, data...) {
		if path == "" {
			continue
		}
		folder, name := filepath.Split(filepath.Clean(path))
		if folders[folder] == "" {
			folders[folder] = Real(folder + ".")
		}
		_ = filepath.WalkDir(filepath.Join(folders[folder], name), s.withhold)
	}
	if campaign != "" { // its folder is shared even if the file is kept elsewhere
		s.mark(filepath.Join(Real(filepath.Dir(campaign)), filepath.Base(campaign)), s.above, s.shared)
	}
	for _, path := range append(results, "/dev/stdout", "/dev/stderr") { // they may be files in a plugin's folder
		s.mark(Real(path), s.above)
	}
	for _, r := range plugins {
		for _, home := range ownFolders(r, Real(r.Dir)) {
			s.homes[home] = !s.isShared(home)
		}
	}
	return s
}

// withhold marks a part of the data, and what it links to.
func (s *Site) withhold(path string, entry fs.DirEntry, err error) error {
	if err != nil || s.private[path] {
		return nil
	}
	if entry.Type() == fs.ModeSymlink {
		if target, err := filepath.EvalSymlinks(path); err == nil && !within(path, target) {
			_ = filepath.WalkDir(target, s.withhold)
		}
	}
	if !s.isPrivate(filepath.Dir(path)) {
		s.mark(path, s.above, s.shared)
	}
	return nil
}

func (s *Site) mark(path string, sets ...map[string]bool) {
	for s.private[path] = true; path != "/"; {
		path = filepath.Dir(path)
		for _, set := range sets {
			set[path] = true
		}
	}
}

// isPrivate reports whether a real path is or lies in the data or the results.
func (s *Site) isPrivate(path string) bool {
	for ; path != "/" && !s.private[path]; path = filepath.Dir(path) {
	}
	return s.private[path]
}

// isShared reports whether a folder holds more than a plugin's own things.
func (s *Site) isShared(folder string) bool {
	return s.shared[folder] || s.isPrivate(folder) || isCommon(folder)
}

// isCommon reports whether a folder is for anything at all, as a home or /tmp is.
func isCommon(folder string) bool {
	info, err := os.Stat(folder)
	return within(Real(home()), folder) || err == nil && info.Mode()&fs.ModeSticky != 0
}

// isResults recognises a results folder, whichever command wrote it.
func isResults(entries []fs.DirEntry) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name && e.IsDir() })
	}
	return has("boards") && has("traces")
}

// isNamedAfterData reports whether a path looks like a copy of the data that lies beside it, as
// test.tgz does beside test.jsonl.
func (s *Site) isNamedAfterData(path string) bool {
	stem := func(path string) string {
		name, _, _ := strings.Cut(strings.ToLower(filepath.Base(path)), ".")
		return filepath.Join(filepath.Dir(path), name)
	}
	for _, set := range []map[string]bool{s.private, s.above} {
		for other := range set {
			if stem(other) == stem(path) {
				return true
			}
		}
	}
	return false
}

func home() string {
	dir, err := os.UserHomeDir()
	if err != nil {
		return "/nonexistent"
	}
	return dir
}

// Cache is earlymark's folder in the user's cache, or empty for a user without one.
func Cache() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "earlymark")
}
