package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"earlymark/harness/host/internal/sandbox"
)

// plan turns the launch into a sandbox's specification, and makes the folders that it names.
func (p *Process) plan() (spec sandbox.Spec, err error) {
	l := &p.launch
	l.Dir = realPath(l.Dir)
	spec = sandbox.Spec{
		Args: slices.Clone(l.Args), Dir: l.Dir, Env: l.environment(),
		ScratchVariables: toScratch, Memory: l.Memory,
	}
	if spec.Args[0], err = findProgram(l.Args[0], l.Dir); err != nil {
		return spec, err
	}
	rules := sandbox.Rules{Network: l.online()}
	// grant gives the plugin a folder: to write, which makes it, or to read, if it is there.
	grant := func(dir string, write bool) error {
		if write {
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			rules.Writable = append(rules.Writable, realPath(dir))
		} else if exists(dir) {
			rules.ReadOnly = append(rules.ReadOnly, realPath(dir))
		}
		return nil
	}
	if l.ModelDir != "" {
		if err := grant(l.ModelDir, l.Phase == Training); err != nil {
			return spec, err
		}
		l.ModelDir = realPath(l.ModelDir)
	}
	hidden := slices.Concat(l.Hidden, credentials())
	switch ours := ourCache(); {
	case ours == "":
	case l.Bundled:
		if cache := filepath.Join(ours, "plugins"); grant(cache, true) == nil {
			p.cache = realPath(cache)
		}
	default:
		hidden = append(hidden, ours) // embeddings of the test posts lie there
		own := downloadsOf(*l, ours)
		if err := grant(own, l.Phase == Preparing); err != nil {
			return spec, err
		}
		if l.Phase == Preparing {
			mirror(hubCache(), own)
		}
		if exists(own) {
			spec.Env = append(spec.Env, downloadVariables(realPath(own))...)
		}
	}
	if !l.Unconfined && !l.ownDownload() {
		rules.Hidden, rules.Sockets = l.widen(hidden, spec.Args), sandbox.Sockets()
		spec.Confine = &rules
	}
	return spec, nil
}

// realPath is absolute and free of symbolic links, as far as the path exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func findProgram(name, dir string) (string, error) {
	path, remedy := name, "install it, or give its path, such as ./"+name
	if strings.ContainsRune(name, filepath.Separator) {
		remedy = "build it first, or make it executable; the path is relative to " + dir
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
	}
	path, err := exec.LookPath(path)
	if err != nil {
		return "", fmt.Errorf("cannot find a program %q (%s)", name, remedy)
	}
	return path, nil
}
