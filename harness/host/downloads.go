package host

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ourCache is earlymark's folder in the user's cache, or empty for a user without one.
func ourCache() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "earlymark")
}

func hubHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HF_HOME"),
		filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "huggingface"))
}

func hubCache() string { return cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(hubHome(), "hub")) }

// downloadsOf is where an outside plugin keeps what it prepares. Each has a folder of its own,
// since in a shared cache one team could swap another's model.
func downloadsOf(l Launch, ours string) string {
	identity := sha256.Sum256(fmt.Appendf(nil, "%q %q", l.Dir, l.Args))
	return filepath.Join(ours, "downloads", fmt.Sprintf("%x", identity[:8]))
}

const ownHub = "huggingface/hub"

// downloadVariables point the usual libraries at a plugin's download folder.
func downloadVariables(own string) []string {
	hub := filepath.Join(own, ownHub)
	return []string{
		"XDG_CACHE_HOME=" + own, "HF_HOME=" + filepath.Dir(hub), "HF_HUB_CACHE=" + hub,
		"HUGGINGFACE_HUB_CACHE=" + hub, "TORCH_HOME=" + filepath.Join(own, "torch"),
	}
}

// mirror links what the user's Hugging Face cache holds into a plugin's own, so that nothing is
// downloaded twice. Whatever fails here costs only a download.
func mirror(hub, own string) {
	root, err := os.OpenRoot(own) // the plugin may have left links that lead out
	if err != nil {
		return
	}
	defer root.Close()
	hub = realPath(hub)
	_ = filepath.WalkDir(hub, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.Join(ownHub, strings.TrimPrefix(path, hub))
		if _, missing := root.Lstat(name); err != nil || missing == nil {
			return nil
		}
		switch {
		case entry.Name() == ".locks":
			return fs.SkipDir
		case entry.IsDir():
			_ = root.MkdirAll(name, 0o777)
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(path)
			_ = root.Symlink(target, name)
		case strings.Contains(name, "/refs/"): // the only files that a download rewrites
			revision, _ := os.ReadFile(path)
			_ = root.WriteFile(name, revision, 0o666)
		case !strings.HasSuffix(name, ".incomplete"):
			_ = root.Symlink(path, name)
		}
		return nil
	})
}
