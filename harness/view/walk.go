package view

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A rule says how much of a folder is in view.
type rule struct {
	// code leaves out all but code; packages puts Python packages back, whole.
	code, packages bool
	// shallow leaves out the folders that are not packages.
	shallow bool
	// follow takes in what links lead to. Otherwise a link works only if its target is in view anyway.
	follow bool
	// apart shows the entries one by one, so that a file which appears meanwhile, such as an editor's,
	// is no change.
	apart bool
	// unread counts files by size and time, where there is too much to read.
	unread bool
}

// maxEntries is the limit on the files and folders that one scan looks at.
const maxEntries = 500_000

// add shows a file or folder, and counts it under a label.
func (s *scan) add(path, label string, r rule) {
	real, links, ok := s.follow(path)
	info, err := os.Stat(real)
	if !ok || err != nil {
		return
	}
	var targets []string // the plugin can read a file under each of its names
	for _, link := range links {
		s.stamps.take(link)
		targets = append(targets, s.label(s.Links[link]))
		s.Parts["link "+label] = strings.Join(targets, " to ")
	}
	private := s.site.isPrivate(real)
	switch {
	case info.Mode().IsRegular() && (!private || !s.site.private[real] && isCode(real)):
		s.count(real, label, r)
		s.Paths = append(s.Paths, real)
	case !info.IsDir() || private && !slices.Contains(s.own, real) && !isInstallation(real):
	case isInstallation(real) && !slices.Contains(s.own, real):
		s.environment(real)
	default:
		if s.site.isShared(real) {
			r.code, r.shallow = true, private || isCommon(real)
		}
		if s.first([2]any{real, r}) {
			s.walk(real, label, r)
		}
	}
}

func (s *scan) count(real, label string, r rule) {
	if r.unread {
		s.Parts["file "+label] = s.stamps.take(real).lasting()
	} else {
		s.files["file "+label] = real
	}
}

// walk shows what the rule allows of a real folder, and reports whether that is all of it.
func (s *scan) walk(folder, label string, r rule) (whole bool) {
	before := stampOf(folder)
	entries, _ := os.ReadDir(folder)
	if s.entries += len(entries); s.entries > maxEntries {
		s.refuse("the plugin's folders hold over %d files; give it a folder of its own with dir = \"…\", and name fewer", maxEntries)
	}
	if s.err != nil || isResults(entries) && !r.shallow {
		return false
	}
	if r.packages && isPackage(folder) && !s.site.isShared(folder) {
		r.code, r.shallow = false, false
	}
	whole, r.apart = !r.apart && !r.code, false
	var shown []string
	for _, entry := range entries {
		path, name := filepath.Join(folder, entry.Name()), label+"/"+entry.Name()
		if label == s.dir {
			name = entry.Name()
		}
		from := len(s.Paths)
		switch all := s.visit(entry, path, name, r); {
		case !all:
			whole = false
		case len(s.Paths) > from && s.Paths[len(s.Paths)-1] == path:
			shown, s.Paths = append(shown, path), s.Paths[:len(s.Paths)-1]
		}
	}
	if whole {
		shown, s.stamps[folder] = []string{folder}, before
	}
	if whole && len(entries) == 0 {
		s.Parts["empty folder "+label] = ""
	}
	s.Paths = append(s.Paths, shown...)
	return whole
}

// visit deals with one entry of a folder, and reports whether all of it is in view.
func (s *scan) visit(entry fs.DirEntry, path, label string, r rule) bool {
	switch {
	case s.site.private[path] || litter.MatchString(entry.Name()):
		return false
	case slices.Contains([]string{"bin", "lib", "lib64"}, entry.Name()) && exists(filepath.Dir(path)+"/pyvenv.cfg"):
		return false // of a venv that was made in the plugin's very folder
	case entry.IsDir() && isInstallation(path):
		if s.launcher {
			s.environment(path)
		}
		return false
	case entry.IsDir():
		if entry.Name() == "node_modules" {
			r.code = false
		}
		skipped := strings.HasPrefix(entry.Name(), ".") || s.site.homes[path] || r.shallow && !isPackage(path)
		return (!r.code || !skipped) && s.walk(path, label, r)
	case r.code && !isCode(Real(path)):
		return false
	case entry.Type() == fs.ModeSymlink:
		s.stamps.take(path)
		s.Links[path], _ = os.Readlink(path)
		s.Parts["link "+label] = s.label(s.Links[path])
		if r.follow || r.code {
			s.add(path, label, r)
		}
		return true
	case entry.Type().IsRegular():
		s.count(path, label, r)
		s.Paths = append(s.Paths, path)
		return true
	}
	return false
}

// litter is what tools and editors leave in a folder. Bytecode is among it, since Python would
// trust it over a source that was changed within the second.
var litter = regexp.MustCompile(`^(\.(git|hg|svn|dvc|idea|vscode|tox|nox|locks|DS_Store|ipynb_checkpoints|(mypy|ruff|pytest)_cache)|` +
	`__pycache__|nohup\.out|\..*\.sw[op]|.*~|.*\.incomplete)$`)

var codeName = regexp.MustCompile(`(?i)\.(py|pyc|pyz|sh|bash|r|jl|js|mjs|cjs|ts|rb|pl|pm|lua|php|go|java|jar|class|dylib|so(\.\d+)*)$|` +
	`^(go\.(mod|sum|work)|pyproject\.toml|uv\.lock|\.python-version|package\.json)$`)

// isCode reports whether a file is source, a library or a program.
func isCode(path string) bool {
	if codeName.MatchString(filepath.Base(path)) {
		return true
	}
	_, is := readProgram(path)
	return is
}

func isPackage(folder string) bool { return exists(filepath.Join(folder, "__init__.py")) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
