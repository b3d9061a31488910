package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A recipe is the shell command that makes an input, after the inputs that it needs.
type recipe struct{ needs, command string }

var recipes = map[string]recipe{
	"posts": {"", `if [ -n "$XML" ]; then
			ln -s "$XML" posts
			{ ls posts/pos | sed 's/.xml$/ 1/'; ls posts/neg | sed 's/.xml$/ 0/'; } > truth.txt
		else
			earlymark synth --out made --xml --subjects $SUBJECTS --max-posts $MAX_POSTS --positives 0.07 && mv made/* . && rmdir made
		fi`},
	"stored":        {"posts", "earlymark run five.toml --out stored"},
	"tuned":         {"posts", "earlymark train tuned.toml --out tuned --to tuned/model"},
	"field":         {"posts", "earlymark run field.toml --out field --no-statistics"},
	"log.tsv":       {"stored", "earlymark export stored random/seed=1 > log.tsv"},
	"expected.json": {"posts", "earlymark check one.toml --expect expected.json --update --out out"},
	"lines":         {"", "earlymark synth --out lines --subjects 1400 --max-posts 1530 --positives 0.07"},
	"million":       {"", "earlymark synth --out million --subjects 1950 --max-posts 1530 --positives 0.07"},
	"short":         {"", "earlymark synth --out short --subjects 200000 --max-posts 8"},
	"long":          {"", "earlymark synth --out long --subjects 2 --max-posts 50000"},
	"light":         {"", "earlymark run python-light.toml --out light"},
	// A file that was written in the last two seconds is not yet known by its size and time.
	"heavy": {"", `mkdir -p own && { echo import torch; cat "$REPO/harness/sdk/python/examples/length.py"; } > own/plugin.py &&
			head -c 2000000000 /dev/urandom > own/weights.bin && sleep 3 && earlymark run python-torch.toml --out heavy`},
	"huge.jsonl": {"", `for i in $(seq 20); do
			printf '{"subject": %d, "label": %d, "text": "' $((i % 4)) $((i % 2)); yes 'some words' | head -c 10000000 | tr '\n' ' '; echo '"}'
		done > huge.jsonl`},
}

const (
	xml    = `{ posts = "posts", truth = "truth.txt" }` + "\n"
	tiny   = "test.synth = { subjects = 100, max_posts = 20 }\n"
	random = "[[run]]\nname = 'random'\nplugin = 'baseline'\noptions = { model = 'random' }\n"
	bow    = "holdout = 0\nrun = [{ name = 'bow', plugin = 'baseline', options = { model = 'bow' } }]"
)

func generated(name string) string {
	return fmt.Sprintf("test = { posts = '%[1]s/posts.jsonl', truth = '%[1]s/truth.txt' }\n", name) + random
}

var campaigns = map[string]string{
	"one":          "test = " + xml + random,
	"five":         "test = " + xml + random + "cross.seed = [1, 2, 3, 4, 5]",
	"go":           "test = " + xml + "run = [{ name = 'go', command = ['length'] }]",
	"python":       "test = " + xml + "run = [{ name = 'python', command = ['${PYTHON}', '${REPO}/harness/sdk/python/examples/length.py'] }]",
	"python-light": tiny + "run = [{ name = 'p', command = ['${PYTHON}', '${REPO}/harness/sdk/python/examples/length.py'] }]",
	"python-torch": tiny + "run = [{ name = 'p', command = ['${TORCH}', 'own/plugin.py'] }]",
	"bow":          "train = " + xml + bow,
	"million":      "train = { posts = 'million/posts.jsonl', truth = 'million/truth.txt' }\n" + bow,
	"alone":        random,
	"teams":        "team = [{ name = 'bench', token = 'bench', runs = 1 }]",
	"tuned": "validation = " + xml + random + "tune = 'erde50'\nschedule = { kind = 'exponential', wait = 0 }\n" +
		"grid = { min = '0.5:0.95:0.05', max = '0.991:1:0.001', c = '1:10,15,20,30,40,50' }",
	// Many near ties, as on a real board, are the hard case for the paired tests.
	"field": "test = " + xml + `[[run]]
name = "words"
plugin = "baseline"
options = { model = "keywords" }
schedule = { kind = "cusum", drift = 0.05 }
cross.options.words = [["numb", "alone", "empty"], ["hopeless", "worthless", "exhausted"]]
cross.schedule.limit = [` + steps(31) + "]",
	"lines": generated("lines"), "short": generated("short"), "long": generated("long"),
	"huge": "test.posts = 'huge.jsonl'\n" + random,
}

func steps(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint(0.5 + float64(i)/8)
	}
	return strings.Join(list, ", ")
}

// A workspace is the folder of one size's inputs.
type workspace struct {
	dir     string
	env     []string
	repeats int
}

func (b *bench) workspace(s size) (*workspace, error) {
	w := &workspace{dir: filepath.Join(b.dir, strings.ReplaceAll(s.name, " ", "-")), repeats: b.repeats}
	w.env = append(os.Environ(), "PATH="+filepath.Join(b.dir, "bin")+":"+os.Getenv("PATH"), "REPO="+b.repo, "PYTHON="+b.python, "TORCH="+b.torch,
		"PYTHONPATH="+filepath.Join(b.repo, "harness/sdk/python"),
		fmt.Sprint("SUBJECTS=", s.subjects), fmt.Sprint("MAX_POSTS=", s.maxPosts), "XML=")
	if s == eRisk {
		w.env = append(w.env, "XML="+b.xml)
	}
	if s == tenTimes {
		w.repeats = 1
	}
	if err := os.MkdirAll(w.dir, 0o777); err != nil {
		return nil, err
	}
	for name, text := range campaigns {
		if err := os.WriteFile(filepath.Join(w.dir, name+".toml"), []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *workspace) make(input string) error {
	if _, err := os.Stat(filepath.Join(w.dir, input)); err == nil {
		return nil
	}
	if err := w.make(recipes[input].needs); err != nil {
		return err
	}
	_, err := w.measure(recipes[input].command)
	return err
}
