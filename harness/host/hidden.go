package host

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earlymark/harness/host/internal/sandbox"
)

// credentials lists the places, of those that exist, where well-known tools keep the user's secrets.
func credentials() []string {
	paths := []string{os.Getenv("HF_TOKEN_PATH"), filepath.Join(hubHome(), "token"), filepath.Join(hubHome(), "stored_tokens")}
	home, _ := os.UserHomeDir()
	for _, name := range []string{
		".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".huggingface", ".kaggle",
		".ssh", ".gnupg", ".netrc", ".git-credentials", ".pypirc", ".npmrc",
		".aws", ".azure", ".kube", ".docker", ".config/gcloud", ".config/gh",
	} {
		paths = append(paths, filepath.Join(home, name))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) || !exists(path) })
}

// widen turns the paths to hide into real ones, and adds the other ways to the same content.
func (l Launch) widen(paths, command []string) []string {
	h := hiding{found: map[string]bool{}, seen: map[string]bool{}, folders: map[string]string{}, code: []string{l.Dir}}
	for _, arg := range command {
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(l.Dir, arg)
		}
		if info, err := os.Stat(arg); err == nil && !info.IsDir() && !isData(arg) {
			h.code = append(h.code, realPath(arg), h.locate(arg))
		}
	}
	for _, path := range []string{l.Log, l.ModelDir, ourCache()} {
		if path != "" {
			h.output = append(h.output, realPath(path))
		}
	}
	for _, path := range paths {
		if path != "" {
			h.add(h.locate(path))
		}
	}
	// A repository's history holds every file that was ever committed.
	for _, folder := range slices.Collect(maps.Values(h.folders)) {
		for ; folder != "/"; folder = filepath.Dir(folder) {
			for _, name := range []string{".git", ".dvc"} {
				if path := filepath.Join(folder, name); !h.found[path] && exists(path) {
					h.found[realPath(path)] = true
				}
			}
		}
	}
	return slices.Collect(maps.Keys(h.found))
}

type hiding struct {
	found, seen map[string]bool
	folders     map[string]string // real paths, remembered because thousands of files share a few folders
	code        []string          // the command's folder and files
	output      []string          // paths in the folders that plugins write to
}

// locate resolves the links in all of a path but its last name.
func (h *hiding) locate(path string) string {
	path, _ = filepath.Abs(path)
	folder := filepath.Dir(path)
	if h.folders[folder] == "" {
		h.folders[folder] = realPath(folder)
	}
	return filepath.Join(h.folders[folder], filepath.Base(path))
}

func (h *hiding) add(path string) {
	if h.seen[path] {
		return
	}
	h.seen[path], h.found[path] = true, true
	switch info, err := os.Lstat(path); {
	case os.IsNotExist(err) && !exists(filepath.Dir(path)):
		delete(h.found, path)
		h.add(filepath.Dir(path))
	case err != nil:
	case info.Mode().Type() == fs.ModeSymlink:
		if target, err := os.Stat(path); err == nil && target.IsDir() {
			delete(h.found, path) // its name is no secret, and the plugin's own path may lead through it
		}
		h.add(h.locate(realPath(path)))
	case info.IsDir() && holdsAny(path, h.code):
		delete(h.found, path)
		h.addAllButCode(path)
	case info.IsDir() && !holdsAny(path, h.output):
		// Links that a plugin may have made are not followed, or it could hide what others need.
		_ = filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type() == fs.ModeSymlink {
				if target, err := filepath.EvalSymlinks(inner); err == nil && !sandbox.Within(target, path) {
					h.add(h.locate(target))
				}
			}
			return nil
		})
	}
}

// addAllButCode hides a folder in which the plugin itself lies: all but the command's files,
// Python modules and virtual environments.
func (h *hiding) addAllButCode(folder string) {
	h.found[filepath.Join(folder, "\x01")] = true // a name that is not there, so that no later entry shows
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isCode := !entry.IsDir() && (filepath.Ext(path) == ".py" || slices.Contains(h.code, path))
		if !isCode && !exists(filepath.Join(path, "pyvenv.cfg")) {
			h.add(path)
		}
	}
}

func isData(path string) bool {
	return slices.Contains([]string{".xml", ".json", ".jsonl", ".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(path)))
}

// holdsAny reports whether one of the paths is the folder or lies in it.
func holdsAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return sandbox.Within(path, folder) })
}
