package view

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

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

// command adds the programs and the paths in the plugin's command.
func (s *scan) command() {
	s.Program = s.program(s.Program)
	words := []string{s.label(s.Command[0])}
	for _, word := range s.Command[1:] {
		flag, value, found := strings.Cut(word, "=")
		if !found {
			flag, value = "", word
		}
		words = append(words, flag, s.label(value))
		s.named(value)
		for inner := range strings.FieldsSeq(word) { // as in sh -c
			if s.launcher {
				s.launched(inner)
			}
		}
	}
	s.Parts["the command"] = fmt.Sprintf("%q", words)
	if s.launcher { // any script may call Python
		s.launched("python3")
		s.launched("python")
	}
}

// launched adds what a launcher may mean by a word: a program, or a conda environment.
func (s *scan) launched(word string) {
	if path, err := findProgram(word, s.dir); err == nil && !s.leadsOutOfOwn(filepath.Dir(path)) {
		s.program(path)
	}
	for _, root := range []string{prefixOf(Real(s.Program)), os.Getenv("MAMBA_ROOT_PREFIX"), home() + "/.conda", home() + "/micromamba"} {
		if folder := filepath.Join(root, "envs", filepath.Base(word)); filepath.IsAbs(folder) && isInstallation(folder) {
			folder, _ = s.reach(folder)
			s.environment(folder)
		}
	}
}

var launcherName = regexp.MustCompile(`^((ba|da|z)?sh|env|nice|timeout|taskset|stdbuf|uv|conda|(micro)?mamba)$`)

// isLauncher reports whether a program's job is to start others.
func isLauncher(path string) bool { return launcherName.MatchString(filepath.Base(path)) }

// program adds a program and what it runs on, and returns the path to start it by.
func (s *scan) program(path string) string {
	if real := s.unshim(path); real != "" {
		path = real
		s.View.Env = append(s.View.Env, "PATH="+filepath.Dir(path)+":"+os.Getenv("PATH"))
	}
	interpreter, isProgram := readProgram(path)
	if !isProgram || !s.first(path) {
		return path
	}
	real, _ := s.reach(path)
	s.Paths, s.files["program "+filepath.Base(path)] = append(s.Paths, real), real
	if prefix := prefixOf(filepath.Join(Real(filepath.Dir(path)), "x")); len(interpreter) > 0 && isInstallation(prefix) {
		delete(s.files, "program "+filepath.Base(path)) // an installer wrote the folder's path into it, and its package counts
	}
	switch name := filepath.Base(real); {
	case len(interpreter) > 1 && filepath.Base(interpreter[0]) == "env":
		for _, word := range interpreter[1:] {
			s.launched(word)
		}
	case len(interpreter) > 0:
		s.program(interpreter[0])
	case strings.HasPrefix(name, "python") || strings.HasPrefix(name, "pypy"):
		s.interpreter(path, real)
	}
	s.launcher = s.launcher || isLauncher(path)
	if prefix := prefixOf(real); isInstallation(prefix) && !exists(filepath.Join(prefix, "pyvenv.cfg")) && !s.done[installed{prefix}] {
		s.installation(prefix)
	}
	s.libraries(filepath.Base(real))
	return path
}

// libraries adds the packages that a language keeps apart from its installation.
func (s *scan) libraries(program string) {
	switch program {
	case "go": // go.sum pins what is in the cache
		s.trust(cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(cmp.Or(os.Getenv("GOPATH"), home()+"/go"), "pkg/mod")))
	case "R", "Rscript":
		folders := []string{"/usr/lib/R/site-library", "/usr/local/lib/R/site-library", home() + "/R"}
		for _, name := range []string{"R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"} {
			folders = append(folders, filepath.SplitList(os.Getenv(name))...)
		}
		for _, folder := range folders {
			s.add(folder, folder, rule{})
		}
	}
}

// readProgram reports whether a file can be run, and for a script gives the words of its first line.
func readProgram(path string) (interpreter []string, is bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return nil, false
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	start := make([]byte, 256)
	n, _ := file.Read(start)
	line, _, _ := strings.Cut(string(start[:n]), "\n")
	if words, ok := strings.CutPrefix(line, "#!"); ok {
		return strings.Fields(words), true
	}
	return nil, strings.HasPrefix(line, "\x7fELF") || strings.HasPrefix(line, "\xcf\xfa\xed\xfe") || strings.HasPrefix(line, "\xca\xfe\xba\xbe")
}

// unshim asks a version manager on the user's PATH, such as pyenv, which program its shim stands
// for. It is empty for any other program.
func (s *scan) unshim(path string) string {
	shims := filepath.Dir(path)
	if filepath.Base(shims) != "shims" || !slices.Contains(filepath.SplitList(os.Getenv("PATH")), shims) {
		return ""
	}
	ask, _ := s.site.shims.LoadOrStore([2]string{path, s.dir}, sync.OnceValue(func() string {
		root := filepath.Dir(shims)
		name := strings.TrimPrefix(filepath.Base(root), ".")
		manager, err := exec.LookPath(filepath.Join(root, "bin", name))
		if err != nil {
			manager = name
		}
		cmd := exec.Command(manager, "which", filepath.Base(path))
		cmd.Dir = s.dir
		real, _ := cmd.Output() // if it fails, so does the shim, and says why
		return strings.TrimSpace(string(real))
	}))
	return ask.(func() string)()
}

// prefixOf is the folder above a program's bin.
func prefixOf(program string) string { return filepath.Dir(filepath.Dir(program)) }

// landmarks tell the installation of a language from any other folder that has a bin.
var landmarks = []string{
	"conda-meta", "lib/python3*/os.py", "pkg/tool", "lib/modules", "include/node", "lib/R", "lib/julia", "lib/ruby",
}

func isInstallation(folder string) bool {
	has := func(pattern string) bool { return len(glob(folder, pattern)) > 0 }
	return has("pyvenv.cfg") || has("bin") && !isSystemPrefix(folder) && slices.ContainsFunc(landmarks, has)
}

// isInstalled reports whether a program came with the system or a language, and not with the plugin.
func isInstalled(program string) bool {
	real, folder := Real(program), filepath.Base(filepath.Dir(program))
	return isInstallation(prefixOf(program)) || isInstallation(prefixOf(real)) || isLauncher(program) ||
		folder == "shims" || isSystem(real) && filepath.Base(filepath.Dir(real)) == "bin"
}

// installed marks an installation as dealt with.
type installed struct{ prefix string }

// installedParts are the folders that installers fill. The rest of an installation is not in view.
var installedParts = []string{
	"bin", "sbin", "condabin", "lib*", "include", "share", "etc", "conf", "ssl", "targets", "nvvm", "*-conda-*",
	"conda-meta", "pyvenv.cfg", "release",
}

// installation shows a language's own folders, less the Python packages, which come with their
// versions or not at all.
func (s *scan) installation(prefix string) {
	if isSystemPrefix(prefix) || !s.first(installed{prefix}) {
		return
	}
	parts := installedParts
	if exists(prefix + "/pkg/tool") {
		parts = append([]string{"pkg", "src", "go.env", "VERSION"}, parts...)
	}
	for _, pattern := range parts {
		for _, path := range glob(prefix, pattern) {
			if target, err := os.Readlink(path); err == nil {
				s.Links[path] = target
			} else {
				s.trustReal(path, sitePackages(prefix))
			}
		}
	}
	for _, record := range glob(prefix, "conda-meta/*-*-*.json") {
		words := strings.Split(strings.TrimSuffix(filepath.Base(record), ".json"), "-")
		s.Parts["conda package "+strings.Join(words[:len(words)-2], "-")] += strings.Join(words[len(words)-2:], " ")
	}
}

// glob matches a pattern below a folder, whatever characters the folder's own name has.
func glob(folder, pattern string) []string {
	paths, _ := filepath.Glob(globbing.Replace(folder) + "/" + pattern)
	return paths
}

var globbing = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
