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
	if l.Dir, err = filepath.Abs(l.Dir); err != nil {
		return spec, err
	}
	if l.ModelDir != "" {
		if l.ModelDir, err = filepath.Abs(l.ModelDir); err != nil {
			return spec, err
		}
	}
	spec = sandbox.Spec{
		Args: slices.Clone(l.Args), Dir: l.Dir, Env: l.environment(),
		ScratchVariables: toScratch, Memory: l.Memory,
	}
	if spec.Args[0], err = findProgram(l.Args[0], l.Dir); err != nil {
		return spec, err
	}
	if l.Phase == Training && l.ModelDir != "" {
		if err := os.MkdirAll(l.ModelDir, 0o777); err != nil {
			return spec, err
		}
	}
	if cache, err := os.UserCacheDir(); err == nil && l.Bundled {
		p.cache = filepath.Join(cache, "earlymark", "plugins")
		_ = os.MkdirAll(p.cache, 0o700)
	}
	return spec, nil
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
