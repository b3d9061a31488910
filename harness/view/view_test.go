package view

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A machine is a made-up home with a campaign in "work", and a Python in "python".
type machine struct {
	*testing.T
	home string
}

func newMachine(t *testing.T) machine {
	m := machine{t, Real(t.TempDir())}
	for name, value := range map[string]string{"HOME": m.home, "PATH": "/usr/bin:/bin"} {
		t.Setenv(name, value)
	}
	for _, name := range []string{"XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "PYTHONPATH", "LD_LIBRARY_PATH", "PYTHONUSERBASE"} {
		t.Setenv(name, "")
	}
	m.python("python")
	m.put("work/campaign.toml", "", "work/plugin.py", "", "work/notes.md", "")
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.home, name) }

// put writes pairs of a name and a text. A text of "-> x" makes a link, and "~" in it is the home.
func (m machine) put(pairs ...string) {
	m.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path, text := m.path(pair[0]), strings.ReplaceAll(pair[1], "~", m.home)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o777)
		}
		if err != nil {
			m.Fatal(err)
		}
	}
}

const packagesIn = "/lib/python3.12/site-packages/"

func (m machine) python(prefix string) {
	m.put(prefix+"/bin/python3.12", "\x7fELF", prefix+"/bin/python3", "-> python3.12", prefix+"/lib/python3.12/os.py", "")
}

func (m machine) venv(prefix string) {
	m.put(prefix+"/bin/python", "-> ~/python/bin/python3", prefix+"/pyvenv.cfg", "home = ~/python/bin\ninclude-system-site-packages = false\n")
}

func (m machine) install(prefix, name, version, checksum string) {
	old, _ := filepath.Glob(m.path(prefix + packagesIn + name + "-*"))
	for _, path := range old {
		_ = os.RemoveAll(path)
	}
	m.put(prefix+packagesIn+name+"/__init__.py", checksum,
		prefix+packagesIn+name+"-"+version+".dist-info/RECORD", name+"/__init__.py,sha256="+checksum+",1\n../../../bin/tool,~,1\n")
}

func (m machine) scan(r Request) *View {
	m.Helper()
	r.Dir = m.path("work")
	v, err := NewSite(m.path("work/campaign.toml"), nil, []string{m.path("work/results")}, []Request{r}).Scan(r)
	if err != nil {
		m.Fatal(err)
	}
	return v
}

func (m machine) sees(v *View, want bool, names ...string) {
	m.Helper()
	for _, name := range names {
		if within(m.path(name), v.Paths...) != want {
			m.Errorf("%s is in view: %v", name, !want)
		}
	}
}

// changes makes a change, and checks which part of the key it changes, if any.
func (m machine) changes(r Request, part string, change func()) {
	m.Helper()
	before := m.scan(r).Parts
	change()
	after := m.scan(r).Parts
	if part == "" && !maps.Equal(before, after) || part != "" && before[part] == after[part] {
		m.Errorf("want a change of %q from\n%v to\n%v", part, before, after)
	}
}

func TestPackagesCountInEveryKindOfEnvironment(t *testing.T) {
	for name, c := range map[string]struct {
		command []string
		prefix  string
		make    func(machine)
	}{
		"a venv":            {[]string{".venv/bin/python", "plugin.py"}, "work/.venv", func(m machine) { m.venv("work/.venv") }},
		"a venv in the top": {[]string{"bin/python", "plugin.py"}, "work", func(m machine) { m.venv("work") }},
		"a venv in sh -c":   {[]string{"sh", "-c", "exec ../env/bin/python plugin.py"}, "env", func(m machine) { m.venv("env") }},
		"uv run": {[]string{"uv", "run", "plugin.py"}, "work/.venv", func(m machine) {
			m.venv("work/.venv")
			m.put(".local/bin/uv", "\x7fELF")
			m.Setenv("PATH", m.path(".local/bin"))
		}},
		"conda": {[]string{"python3", "plugin.py"}, "conda/envs/e", func(m machine) {
			m.python("conda/envs/e")
			m.put("conda/envs/e/conda-meta/python-3.12.1-h0.json", "")
			m.Setenv("PATH", m.path("conda/envs/e/bin"))
		}},
		"conda run": {[]string{"conda", "run", "-n", "e", "python", "plugin.py"}, "conda/envs/e", func(m machine) {
			m.python("conda")
			m.python("conda/envs/e")
			m.put("conda/bin/conda", "#!~/conda/bin/python3\n")
			m.Setenv("PATH", m.path("conda/bin"))
		}},
		"pyenv": {[]string{"python3", "plugin.py"}, ".pyenv/versions/3", func(m machine) {
			m.python(".pyenv/versions/3")
			m.put(".pyenv/shims/python3", "#!/bin/sh\n", ".pyenv/bin/pyenv", "#!/bin/sh\necho ~/.pyenv/versions/3/bin/$2\n")
			m.Setenv("PATH", m.path(".pyenv/shims"))
		}},
		"a shebang and the user's packages": {[]string{"./plugin.py"}, ".local", func(m machine) {
			m.put("work/plugin.py", "#!/usr/bin/env python3\n")
			m.Setenv("PATH", m.path("python/bin"))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m, r := newMachine(t), Request{Command: c.command}
			c.make(m)
			m.install(c.prefix, "late", "1.0", "a")
			m.put(".local/share/secret", "")
			m.sees(m.scan(r), true, c.prefix+packagesIn+"late/__init__.py", "work/plugin.py")
			m.sees(m.scan(r), false, "work/notes.md", "work/campaign.toml", ".local/share/secret")
			m.changes(r, "package late", func() { m.install(c.prefix, "late", "2.0", "a") })
			m.changes(r, "package late", func() { m.install(c.prefix, "late", "2.0", "b") })
			if c.prefix != ".local" {
				m.changes(r, "file share/words of the environment", func() { m.put(c.prefix+"/share/words", "") })
				m.changes(r, "", func() { m.put(c.prefix+"/bin/tool", "#!~/python") })
			}
			m.changes(r, "file site-packages/loose.py", func() { m.put(c.prefix+packagesIn+"loose.py", "") })
			m.changes(r, "", func() {
				m.put("work/notes.md", "more", "work/__pycache__/plugin.pyc", "", c.prefix+packagesIn+"late/__pycache__/x.pyc", "")
			})
		})
	}
}

func TestAdviceNamesAWholeEnvironment(t *testing.T) {
	m := newMachine(t)
	m.venv("env")
	m.put("env/bin/activate", "", "work/lexicons/a.txt", "", "work/start.sh", "")
	v := m.scan(Request{Command: []string{"sh", "start.sh"}})
	for _, complaint := range []string{"start.sh: 1: .: cannot open ../env/bin/activate: No such file", "start.sh: 1: exec: " + m.path("env/bin/python") + ": not found"} {
		if advice := v.Advice(complaint); !strings.Contains(advice, `files = ["../env"]`) {
			t.Errorf("%s: %s", complaint, advice)
		}
	}
	if !slices.Equal(v.Withheld, []string{"lexicons"}) {
		t.Errorf("these are said to be withheld: %v", v.Withheld)
	}
}

func TestAVenvDoesNotSeeItsBasesPackages(t *testing.T) {
	m, r := newMachine(t), Request{Command: []string{".venv/bin/python", "plugin.py"}}
	m.venv("work/.venv")
	m.changes(r, "", func() { m.install("python", "other", "1", "a") })
	m.sees(m.scan(r), false, "python"+packagesIn+"other")
	m.sees(m.scan(r), true, "python/lib/python3.12/os.py")
}

func TestEditableInstallsCountByContent(t *testing.T) {
	for pointer, text := range map[string]string{"mine.pth": "~/mine\n", "__editable___mine_finder.py": "MAPPING = {'mine': '~/mine/mine'}\n"} {
		m, r := newMachine(t), Request{Command: []string{".venv/bin/python", "plugin.py"}}
		m.venv("work/.venv")
		m.put("work/.venv"+packagesIn+pointer, text, "mine/mine/__init__.py", "", "mine/mine/words.json", "")
		m.changes(r, "file "+m.path("mine/mine/words.json"), func() { m.put("mine/mine/words.json", "[]") })
		m.changes(r, "", func() { m.put("mine/README.md", "") })
	}
}

func TestAStrangersEnvironmentLeadsToNoData(t *testing.T) {
	m := newMachine(t)
	m.venv("work/team/.venv")
	m.put("work/team/plugin.py", "", "work/copies/test.tgz", "", "work/team/.venv/share", "-> ~/work/copies", "work/team/x.py", "-> ../copies/test.tgz",
		"work/team/.venv"+packagesIn+"a.pth", "~/work/copies\n~/work/copies/test.tgz\n", "work/team/.venv"+packagesIn+"b", "-> ~/work/copies",
		"work/team/.venv/nltk_data", "-> ~/work/copies", "work/team/.venv/bin/python0", "-> ~/work/copies/test.tgz")
	v := m.scan(Request{
		Command:   []string{"team/.venv/bin/python", "team/plugin.py"},
		Described: &Described{Options: map[string]any{"default": "copies", "home": "~/work/copies/test.tgz"}},
	})
	m.sees(v, false, "work/copies/test.tgz", "work/plugin.py")
}

func TestHubModelsCountWhenTheyAreInView(t *testing.T) {
	m, r := newMachine(t), Request{Command: []string{".venv/bin/python", "plugin.py"}, Described: &Described{}}
	m.venv("work/.venv")
	const hub = ".cache/huggingface/hub/"
	download := func(name, weights string) func() {
		return func() {
			_ = os.RemoveAll(m.path(hub + name))
			m.put(hub+name+"/refs/main", "1", hub+name+"/blobs/b", weights, hub+name+"/snapshots/1/w", "-> ../../blobs/b")
		}
	}
	m.changes(r, "", download("models--o--a", "1")) // nothing in the environment reads the cache
	m.install("work/.venv", "huggingface_hub", "1", "a")
	m.changes(r, "file o/b/snapshots/1/w", download("models--o--b", "1"))
	r.Options = map[string]any{"model": "o/a"}
	m.changes(r, "", download("models--o--b", "22"))
	m.changes(r, "file o/a/snapshots/1/w", download("models--o--a", "2"))
	m.put(hub+"datasets--o--erisk/blobs/b", "", ".cache/huggingface/token", "")
	m.sees(m.scan(r), true, hub+"models--o--a/blobs/b")
	m.sees(m.scan(r), false, hub+"models--o--b/blobs/b", hub+"datasets--o--erisk/blobs/b", ".cache/huggingface/token")
}

func TestAKeyMovesWithItsFolder(t *testing.T) {
	var parts []map[string]string
	for range 2 {
		m := newMachine(t)
		m.venv("work/.venv")
		m.install("work/.venv", "late", "1", "a")
		m.put("work/lex/a.txt", "a")
		parts = append(parts, m.scan(Request{Command: []string{m.path("work/.venv/bin/python"), "plugin.py", "--lex=" + m.path("work/lex")}}).Parts)
	}
	if !maps.Equal(parts[0], parts[1]) || parts[0]["file lex/a.txt"] == "" {
		t.Errorf("got\n%v and\n%v", parts[0], parts[1])
	}
}

func TestALargeFileIsReadOnceUntilItIsWrittenTo(t *testing.T) {
	m := newMachine(t)
	path := m.path("weights")
	m.put("weights", strings.Repeat("a", worthKeeping))
	old := stampOf(path)
	old.changed -= int64(time.Hour)
	if digest(path, old); exists(filepath.Join(Cache(), "digests")) {
		t.Error("a digest was kept under a stamp that the file does not have")
	}
	time.Sleep(coarsestClock)
	now := stampOf(path)
	want := digest(path, now)
	remembered.Clear()
	m.put("weights", strings.Repeat("b", worthKeeping))
	if digest(path, now) != want {
		t.Error("the file was read again under the same stamp")
	}
	if err := os.Chtimes(path, time.Time{}, time.Unix(0, now.modified)); err != nil || digest(path, stampOf(path)) == want {
		t.Errorf("a change at the same size and time was missed (%v)", err)
	}
}
