package view

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A scan is a view being put together.
type scan struct {
	*View
	Request
	dir string // the real Request.Dir
	// files holds the real path of each part that counts by its content.
	files map[string]string
	// done holds the folders and programs that were dealt with, and how.
	done map[any]bool
	// owned holds what the installers of packages have made.
	owned map[string]bool
	// entries counts what was walked through, towards maxEntries.
	entries int
	// What the program has turned out to be.
	python, launcher, readsHub bool
	namedModels                []string
	err                        error
}

// A RefusalError says that a plugin's run asks for what no plugin may have.
type RefusalError struct{ error }

func (s *scan) refuse(format string, args ...any) {
	s.err = cmp.Or[error](s.err, RefusalError{fmt.Errorf(format, args...)})
}

// Scan makes a plugin's view. The site may be nil.
func (site *Site) Scan(r Request) (*View, error) {
	if site == nil {
		site = NewSite("", nil, nil, nil)
	}
	s := &scan{Request: r, dir: Real(r.Dir), files: map[string]string{}, done: map[any]bool{}, owned: map[string]bool{}}
	s.View = &View{Dir: s.dir, Links: map[string]string{}, Parts: map[string]string{}, site: site, stamps: Stamps{}}
	var err error
	if s.Program, err = findProgram(r.Command[0], s.dir); err != nil {
		return nil, err
	}
	s.system()
	if r.Bundled {
		s.bundled()
	} else {
		s.outside()
	}
	if s.err != nil {
		return nil, s.err
	}
	digests := s.stamps.digests(slices.Collect(maps.Values(s.files)))
	for part, path := range s.files {
		s.Parts[part] = digests[path]
	}
	slices.Sort(s.Paths)
	s.Paths = slices.Compact(s.Paths)
	return s.View, nil
}

func (s *scan) outside() {
	s.own = ownFolders(s.Request, s.dir)
	s.command()
	for _, folder := range s.own {
		s.add(folder, s.label(folder), rule{apart: true})
	}
	for _, name := range s.Files {
		s.declared(name)
	}
	eachText(s.Options, s.named)
	s.variables()
	if s.Described != nil {
		s.described()
	}
	s.downloads()
	s.withheld()
}

// forReaders matches the names of what is unlikely to be a plugin's data.
var forReaders = regexp.MustCompile(`(?i)^\.|^(readme|licen[cs]e|notes|makefile|requirements)|\.(md|rst|tex|pdf|html|ipynb|log|out|toml|lock)$`)

// withheld lists what a plugin would miss in silence, if it reads whatever files are there.
func (s *scan) withheld() {
	for _, folder := range s.own {
		if !s.site.shared[folder] || isCommon(folder) {
			continue
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			var inner []fs.DirEntry
			if entry.IsDir() { // opening a pipe would wait for ever
				inner, _ = os.ReadDir(path)
			}
			known := s.site.isPrivate(path) || s.site.above[path] || s.site.homes[path] || isResults(inner) || isInstallation(path)
			if !known && !forReaders.MatchString(entry.Name()) && !litter.MatchString(entry.Name()) && !s.shows(Real(path)) {
				s.Withheld = append(s.Withheld, s.site.typed(path))
			}
		}
	}
}

// bundled shows our own code its caches. Its description lists the files that count; until it is
// there, the options name what the plugin may have to look at.
func (s *scan) bundled() {
	for _, path := range []string{s.Program, HubCache(), filepath.Join(Cache(), "onnxruntime"), filepath.Dir(os.Getenv("EARLYMARK_ONNXRUNTIME"))} {
		s.trust(path)
	}
	for _, folder := range filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")) {
		s.trust(folder)
	}
	eachText(s.Options, s.named)
	clear(s.Parts)
	clear(s.files)
	clear(s.stamps)
	if s.Described == nil {
		return
	}
	for i, path := range s.Described.Files {
		if real, ok := s.reach(s.absolute(path)); ok {
			s.Paths = append(s.Paths, real)
			s.files[fmt.Sprintf("file %s (number %d)", filepath.Base(path), i+1)] = real
		}
	}
}

// absolute reads a path as the plugin would.
func (s *scan) absolute(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return home() + "/" + rest
	}
	if filepath.IsAbs(path) {
		return path
	}
	return s.dir + "/" + path // not cleaned, since ".." may follow a link
}

// reach resolves an absolute path, and lets the plugin do the same.
func (s *scan) reach(path string) (real string, found bool) {
	real, _, found = s.follow(path)
	return real, found
}

// follow is reach, and also lists the links on the way.
func (s *scan) follow(path string) (real string, links []string, found bool) {
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		return "", nil, false
	}
	real = "/"
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		next := filepath.Join(real, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			real = next
			continue
		}
		s.Links[next], rest = target, append(strings.Split(target, "/"), rest...)
		links = append(links, next)
		if filepath.IsAbs(target) {
			real = "/"
		}
	}
	return real, links, !within(real, "/proc", "/sys", "/dev") || within(real, "/dev/shm")
}

// first reports whether something is met for the first time.
func (s *scan) first(thing any) bool {
	met := s.done[thing]
	s.done[thing] = true
	return !met
}

// trust shows a path whose content is not in the key, less any of the campaign's things in it and
// the folders to omit.
func (s *scan) trust(path string, omit ...string) {
	if real, ok := s.reach(path); ok && !s.site.isPrivate(real) && !within(Real(home()), real) {
		s.trustReal(real, omit)
	}
}

func (s *scan) trustReal(path string, omit []string) {
	if !s.site.above[path] && !slices.ContainsFunc(omit, func(inner string) bool { return within(inner, path) }) {
		s.Paths = append(s.Paths, path)
		return
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		switch inner := filepath.Join(path, entry.Name()); {
		case s.site.private[inner] || slices.Contains(omit, inner) || s.holdsPrivate(inner):
		case entry.Type() == fs.ModeSymlink:
			s.Links[inner], _ = os.Readlink(inner)
		default:
			s.trustReal(inner, omit)
		}
	}
}

// holdsPrivate reports whether the campaign or its data lies directly in a folder.
func (s *scan) holdsPrivate(folder string) bool {
	if s.site.shared[folder] {
		for path := range s.site.private {
			if filepath.Dir(path) == folder {
				return true
			}
		}
	}
	return false
}
