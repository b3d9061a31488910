// Package scaffold writes a new plugin project.
//
// The project works as it is written, away from this repository: it has its own copy of the SDK, a
// test, a campaign and made-up data. A team starts from something that runs, and changes it.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"earlymark/harness"
	"earlymark/simulator/synth"
)

// In templates, the name "myplugin" stands for the project's, and the ending ".txt" keeps the Go
// tools from taking a file for ours.
//
//go:embed go python/plugin.py python/test_plugin.py campaign.toml
var templates embed.FS

// A language is one kind of project.
type language struct {
	sdk      fs.FS
	from, to string // the SDK's folder in its source and in the project
	command  []string
	steps    []string // before the plugin can be started
}

var languages = map[string]language{
	"go": {
		sdk: harness.GoSDK, from: ".", to: "sdk/harness",
		command: []string{"./myplugin"},
		steps:   []string{"go test", "go build -o myplugin"},
	},
	"python": {
		sdk: harness.PythonSDK, from: "sdk/python", to: "sdk",
		command: []string{".venv/bin/python", "plugin.py"},
		steps:   []string{"python3 -m venv .venv", ".venv/bin/pip install ./sdk", ".venv/bin/python -m unittest"},
	},
}

// Write makes a project in a new or empty folder. It returns the shell commands that take it from
// there to a leaderboard, in which earlymark is the command that runs the harness.
func Write(dir, lang, earlymark string) (steps []string, err error) {
	lang = strings.ToLower(lang)
	l, ok := languages[lang]
	if !ok {
		return nil, fmt.Errorf("unknown language %q (choose go or python)", lang)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	fill := strings.NewReplacer("myplugin", projectName(dir)).Replace
	campaign, _ := templates.ReadFile("campaign.toml")
	campaign = bytes.Replace(campaign, []byte("COMMAND"), []byte(strings.Join(l.command, `", "`)), 1)
	err = cmp.Or(
		copyTree(templates, lang, dir, fill),
		copyTree(l.sdk, l.from, filepath.Join(dir, l.to), func(text string) string { return text }),
		os.WriteFile(filepath.Join(dir, "campaign.toml"), []byte(fill(string(campaign))), 0o666),
		writeData(filepath.Join(dir, "data")),
	)
	for _, step := range l.steps {
		steps = append(steps, fill(step))
	}
	return append(steps, earlymark+" plugin check "+fill(strings.Join(l.command, " ")), earlymark+" run campaign.toml"), err
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// projectName is the folder's name, made fit to be a module, a program and a run.
func projectName(dir string) string {
	dir, _ = filepath.Abs(dir)
	name := strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	switch name {
	case "", "earlymark", "sdk", "data", "results", "always", "go", "main", "std", "cmd", "all", "tool", "work", "vendor": // taken
		return "myplugin"
	}
	return name
}

func copyTree(source fs.FS, from, to string, fill func(string) string) error {
	return fs.WalkDir(source, from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, _ := fs.ReadFile(source, name)
		target := filepath.Join(to, strings.TrimSuffix(strings.TrimPrefix(name, path.Clean(from)+"/"), ".txt"))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		return os.WriteFile(target, []byte(fill(string(text))), 0o666)
	})
}

func writeData(dir string) error {
	err := os.Mkdir(dir, 0o777)
	for seed, name := range []string{"train", "test"} {
		c := synth.Generate(synth.Options{Subjects: 200, MaxPosts: 60, Positives: 0.25, Seed: int64(seed + 1)})
		err = cmp.Or(err, c.WriteJSONLines(filepath.Join(dir, name+".jsonl")), c.WriteTruth(filepath.Join(dir, name+".truth.txt")))
	}
	return err
}
