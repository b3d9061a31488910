package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"earlymark/harness/host"
	"earlymark/simulator/store"
)

type description struct {
	host.Description
	files string
}

// describe asks the plugin what it is, lets it download, and hashes the files that it depends on.
func (r *Runner) describe(ctx context.Context, run *Run) (description, error) {
	key := store.Key(run.args, run.setup.Config, run.Env, run.Network, run.Timeout, run.Memory)
	return r.descriptions.do(key, func() (d description, err error) {
		ask := func(p *host.Process) (err error) {
			d.Description, err = p.Describe(ctx, run.setup.Config)
			return err
		}
		if _, err = r.work(ctx, run, host.Describing, "", ask); err == nil && d.Prepares && !r.Prepared {
			_, err = r.work(ctx, run, host.Preparing, "", func(p *host.Process) (err error) {
				task := r.Display.Start(run.Name + ": preparing")
				defer func() { task.End(err) }()
				return p.Prepare(ctx, run.setup.Config, task.Update)
			})
			if err == nil { // in a new process, so that what preparing imported does not count as the plugin's files
				_, err = r.work(ctx, run, host.Describing, "", ask)
			}
		}
		if err == nil {
			d.files, err = r.digestFiles(run, d.Files)
		}
		return d, err
	})
}

// systemKey is made of contents alone, so that moving or renaming discards nothing. A bundled
// plugin counts as its version, so that a rebuild does not either.
func (r *Runner) systemKey(run *Run) string {
	d := run.Description
	parts := []any{d.Name, d.Version, d.Options, run.files, run.setup.Task, run.setup.Classes, run.setup.Seed}
	if len(run.Command) > 0 {
		parts = append(parts, r.Unconfined, run.Network)
		for _, name := range run.Env {
			parts = append(parts, name, os.Getenv(name))
		}
	}
	if run.TrainOn != nil {
		parts = append(parts, run.TrainOn.digest, run.TrainOn.Truth().Labels)
	}
	return store.Key(parts...)
}

// digestFiles hashes a run's command, with each file in it as its content, and the listed files.
func (r *Runner) digestFiles(run *Run, listed []string) (string, error) {
	var words, files []string
	for i, word := range run.Command {
		flag, path := "", word
		if before, after, found := strings.Cut(word, "="); found && strings.HasPrefix(word, "-") {
			flag, path = before, after
		}
		if i == 0 && !strings.ContainsRune(path, filepath.Separator) {
			path, _ = exec.LookPath(path) // it has just been started, so it is there
		}
		if path != "" && !filepath.IsAbs(path) {
			path = filepath.Join(r.Campaign.Dir, path)
		}
		if _, err := os.Stat(path); err == nil {
			digest, err := r.digest(path)
			if err != nil {
				return "", err
			}
			word = flag + digest
		}
		words = append(words, word)
	}
	for _, path := range listed {
		digest, err := r.digest(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		files = append(files, filepath.Base(path)+digest)
	}
	if len(words)+len(files) == 0 {
		return "", nil
	}
	slices.Sort(files)
	return store.Key(words, files), nil
}

// digest leaves out of a folder what its plugin cannot see or does not run: the campaign, its data
// and its results.
func (r *Runner) digest(path string) (string, error) {
	return r.digests.do(path, func() (string, error) {
		return store.Digest(path, append(r.hidden(), r.Campaign.Path)...)
	})
}
