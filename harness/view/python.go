package view

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An interpreter is found from its files, and never asked: it may be a stranger's program.

// environment adds an installation as a whole, with its Python if it has one.
func (s *scan) environment(prefix string) {
	s.installation(prefix)
	if python := glob(prefix, "bin/python*"); python != nil {
		s.program(python[0])
	}
}

// interpreter adds what the Python at a path can import.
func (s *scan) interpreter(path, real string) {
	base, inherits := prefixOf(real), true
	venv := prefixOf(filepath.Join(Real(filepath.Dir(path)), "python"))
	if text, err := os.ReadFile(venv + "/pyvenv.cfg"); err == nil {
		setting := func(name string) string {
			match := regexp.MustCompile(`(?m)^` + name + `\s*=\s*(.*?)\s*$`).FindSubmatch(text)
			return string(bytes.Join(match[min(1, len(match)):], nil))
		}
		if bin, ok := s.reach(setting("home")); ok && base == venv { // the interpreter is a copy
			base = filepath.Dir(bin)
		}
		inherits = strings.EqualFold(setting("include-system-site-packages"), "true")
		s.stamps.take(venv + "/pyvenv.cfg")
		s.installation(venv)
		s.packagesOf(venv)
	}
	if isInstallation(base) {
		s.installation(base)
	}
	if inherits {
		s.packagesOf(base)
		if base == "/usr" {
			s.packagesOf("/usr/local")
		}
		for _, standard := range glob(base, "lib*/python3*/os.py") {
			user := cmp.Or(os.Getenv("PYTHONUSERBASE"), home()+"/.local")
			s.packages(filepath.Join(user, "lib", filepath.Base(filepath.Dir(standard)), "site-packages"))
		}
	}
	if s.python {
		return
	}
	s.python = true
	s.add(home()+"/nltk_data", "~/nltk_data", rule{})
	var order []string
	for _, folder := range filepath.SplitList(os.Getenv("PYTHONPATH")) {
		folder = filepath.Clean(s.absolute(folder))
		s.importable(folder, rule{follow: true, apart: true})
		order = append(order, s.label(folder+"/"))
	}
	if order != nil {
		s.Parts["variable PYTHONPATH"] = fmt.Sprintf("%q", order)
	}
}

// sitePackages lists an installation's real folders of packages.
func sitePackages(prefix string) []string {
	return slices.DeleteFunc(glob(prefix, "lib*/py*/*-packages"), func(folder string) bool { return Real(folder) != folder })
}

func (s *scan) packagesOf(prefix string) {
	for _, folder := range sitePackages(prefix) {
		s.packages(folder)
	}
	if isSystemPrefix(prefix) || !s.first(unowned{prefix}) {
		return
	}
	if data := prefix + "/nltk_data"; Real(data) == data {
		s.add(data, "nltk_data", rule{})
	}
	for _, path := range glob(prefix, "conda-meta/*.json") {
		for _, name := range readCondaRecord(path, s.stamps.take(path)) {
			s.owned[filepath.Join(prefix, name)] = true
		}
	}
	for _, part := range []string{"bin", "share", "etc"} {
		_ = filepath.WalkDir(filepath.Join(prefix, part), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && !s.owned[path] && !ofTheInterpreter.MatchString(path[len(prefix):]) {
				s.files["file "+path[len(prefix)+1:]+" of the environment"] = path
			}
			return nil
		})
	}
}

// unowned marks an installation whose files that belong to no package have been counted.
type unowned struct{ prefix string }

// ofTheInterpreter matches what comes with any Python, and often holds the path of its folder.
var ofTheInterpreter = regexp.MustCompile(`(?i)^/bin/((de)?activate|python|pypy|pydoc|idle|2to3)[^/]*$|\.pyc$`)

// readCondaRecord lists the files of a conda package.
func readCondaRecord(path string, now stamp) []string {
	identity := fmt.Sprintln(path, now)
	if files, ok := records.Load(identity); ok {
		return files.([]string)
	}
	var record struct{ Files []string }
	text, _ := os.ReadFile(path)
	_ = json.Unmarshal(text, &record) // the files of a damaged one count by content
	records.Store(identity, record.Files)
	return record.Files
}

// importable adds an entry of Python's search path.
func (s *scan) importable(path string, r rule) {
	if glob(path, "*.dist-info") != nil && !s.site.isShared(Real(path)) {
		s.packages(path)
	} else {
		s.add(path, s.label(path), r)
	}
}

// packages adds a folder of installed packages. Each counts as its version and its installer's list
// of checksums; whatever no installer put there counts by content.
func (s *scan) packages(path string) {
	folder, ok := s.reach(path)
	if !ok || !s.first(installed{folder}) {
		return
	}
	s.trustReal(folder, nil)
	s.stamps.take(folder)
	entries, _ := os.ReadDir(folder)
	s.owned[folder+"/__pycache__"] = true
	for _, entry := range entries {
		if stem, kind := splitExtension(entry.Name()); kind == ".dist-info" || kind == ".egg-info" {
			name, version, _ := strings.Cut(stem, "-")
			path := filepath.Join(folder, entry.Name(), "RECORD")
			r := readRecord(path, s.stamps.take(path))
			s.Parts["package "+name] = strings.TrimSpace(s.Parts["package "+name] + " " + version + " " + r.digest)
			s.readsHub = s.readsHub || name == "huggingface_hub"
			for _, name := range append(r.made, entry.Name()) {
				s.owned[filepath.Join(folder, name)] = true
			}
		}
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if _, kind := splitExtension(entry.Name()); kind == ".pth" || kind == ".py" && strings.Contains(entry.Name(), "editable") {
			s.editable(path)
		} else if Real(path) != path {
			s.linked(path)
		} else if !s.owned[path] && !within(folder, "/usr/lib", "/usr/lib64") { // there, the system's installer keeps the lists
			s.add(path, "site-packages/"+entry.Name(), rule{})
		}
	}
}

func splitExtension(name string) (stem, extension string) {
	return strings.TrimSuffix(name, filepath.Ext(name)), filepath.Ext(name)
}

var quotedPath = regexp.MustCompile(`['"](/[^'"\n]+)['"]`)

// editable follows the paths by which an editable install leads to its source.
func (s *scan) editable(pointer string) {
	if Real(pointer) != pointer {
		return
	}
	s.files["file site-packages/"+filepath.Base(pointer)] = pointer
	text, _ := os.ReadFile(pointer)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); filepath.Ext(pointer) == ".pth" && filepath.IsAbs(line) {
			s.linked(line)
		} else if filepath.Ext(pointer) == ".pth" && strings.HasPrefix(line, ".") {
			s.linked(filepath.Join(filepath.Dir(pointer), line))
		}
		for _, match := range quotedPath.FindAllStringSubmatch(line, -1) {
			s.linked(match[1])
			s.linked(match[1] + ".py")
		}
	}
}

// linked adds source that an environment points to. Whoever made the environment chose the path, so
// it shows only modules and packages, and none in the folder of another plugin.
func (s *scan) linked(path string) {
	real := Real(path)
	for folder := real; folder != "/"; folder = filepath.Dir(folder) {
		if s.site.homes[folder] && !within(real, s.own...) {
			return
		}
	}
	if info, err := os.Stat(real); err == nil && (info.IsDir() || isCode(real)) {
		s.importable(path, rule{code: true, packages: true})
	}
}

// A record is what an installer's RECORD says: what it made, from the folder of packages, and a digest of
// its checksums.
type record struct {
	made   []string
	digest string
}

var records sync.Map // of path and stamp

func readRecord(path string, now stamp) record {
	identity := fmt.Sprintln(path, now)
	if r, ok := records.Load(identity); ok {
		return r.(record)
	}
	text, _ := os.ReadFile(path)
	var r record
	var sum [sha256.Size]byte // of all lines, in whatever order the installer wrote them
	for line := range bytes.Lines(text) {
		name, _, _ := bytes.Cut(line, []byte(","))
		top, _, _ := bytes.Cut(name, []byte("/"))
		if string(top) == ".." {
			r.made = append(r.made, string(name))
		}
		// Scripts, bytecode and the installer's own notes differ from one folder to the next.
		if bytes.HasSuffix(top, []byte("..")) || bytes.HasSuffix(top, []byte(".dist-info")) || bytes.HasSuffix(name, []byte(".pyc")) {
			continue
		}
		if len(r.made) == 0 || r.made[len(r.made)-1] != string(top) {
			r.made = append(r.made, string(top))
		}
		for i, b := range sha256.Sum256(bytes.TrimSpace(line)) {
			sum[i] ^= b
		}
	}
	r.made, r.digest = slices.Clip(r.made), fmt.Sprintf("(%x)", sum[:8])
	records.Store(identity, r)
	return r
}
