// Bench times every earlymark command as users call it: a whole process, on files, with an empty
// results folder. Run it from the repository on a quiet Linux machine:
//
//	go run ./bench
//
// It prints Markdown tables, and exits with 1 if a target that must hold does not.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

func main() {
	var b bench
	flag.StringVar(&b.dir, "dir", "", "keep the generated inputs in this `folder`, and reuse them")
	flag.StringVar(&b.xml, "xml", "", "an XML `folder` with pos/ and neg/ to use as the eRisk-size collection")
	flag.StringVar(&b.python, "python", os.Getenv("EARLYMARK_PYTHON"), "a Python `interpreter` with grpcio and protobuf")
	flag.StringVar(&b.torch, "torch", "", "a Python `interpreter` that has torch as well")
	flag.IntVar(&b.repeats, "n", 3, "report the best of this many tries")
	only := flag.String("only", "", "time only the jobs whose \"size: name\" matches this `pattern`")
	flag.Parse()
	var err error
	if b.only, err = regexp.Compile(*only); err == nil {
		err = b.run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type bench struct {
	dir, xml, python, torch string
	repeats                 int
	only                    *regexp.Regexp
	repo                    string
}

func (b *bench) run() (err error) {
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "earlymark-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	for _, path := range []*string{&b.dir, &b.xml} {
		if *path != "" {
			*path, _ = filepath.Abs(*path)
		}
	}
	b.repo, _ = os.Getwd()
	for name, source := range map[string]string{"earlymark": ".", "length": "./bench/length"} {
		if out, err := exec.Command("go", "build", "-o", filepath.Join(b.dir, "bin", name), source).CombinedOutput(); err != nil {
			return fmt.Errorf("run this from the repository's root: %s", out)
		}
	}
	if b.python == "" {
		fmt.Fprintln(os.Stderr, "bench: without -python, the Python SDK is not timed")
	}
	results := map[string]map[string]usage{}
	var yardstick float64
	for _, size := range sizes {
		results[size.name], err = b.timeJobs(size, everyCommand)
		if err == nil && size == eRisk { // close in time to what it measures, as a shared machine's speed drifts
			yardstick, err = b.yardstick()
		}
		if err != nil {
			return err
		}
	}
	if results[shapesName], err = b.timeJobs(size{name: shapesName}, shapes); err != nil {
		return err
	}
	if missed := report(os.Stdout, results, yardstick); len(missed) > 0 {
		return errors.New("missed: " + strings.Join(missed, "; "))
	}
	return nil
}

func (b *bench) timeJobs(s size, jobs []job) (map[string]usage, error) {
	results := map[string]usage{}
	for _, j := range jobs {
		lacks := strings.Contains(j.command, "python") && b.python == "" || strings.Contains(j.command, "torch") && b.torch == ""
		if !b.only.MatchString(s.name+": "+j.name) || lacks || j.heavy && s == tenTimes {
			continue
		}
		w, err := b.workspace(s)
		if err != nil {
			return nil, err
		}
		if results[j.name], err = w.time(j); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", s.name, j.name, err)
		}
		fmt.Fprintf(os.Stderr, "%s: %s: %v\n", s.name, j.name, results[j.name])
	}
	return results, nil
}

// yardstick is how long Python takes merely to parse the eRisk-size collection. Stating times in
// yardsticks lets machines be compared.
func (b *bench) yardstick() (seconds float64, err error) {
	w, err := b.workspace(eRisk)
	if err == nil {
		err = w.make("posts")
	}
	if err != nil {
		return 0, err
	}
	out, err := exec.Command("python3", "bench/parse.py", filepath.Join(w.dir, "posts")).Output()
	if err != nil {
		return 0, fmt.Errorf("bench/parse.py: %w", err)
	}
	_, err = fmt.Sscan(string(out), &seconds)
	return seconds, err
}
