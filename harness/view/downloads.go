package view

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HubCache is the user's cache of Hugging Face models.
func HubCache() string {
	top := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), home()+"/.cache"), "huggingface"))
	return cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"), filepath.Join(top, "hub"))
}

// model notes a text that names a model in the hub cache, and reports whether it does. Libraries
// take a name without its owner too.
func (s *scan) model(text string) (found bool) {
	name, _, _ := strings.Cut(text, "@")
	if name == "" || len(name) > 200 {
		return false
	}
	name = globbing.Replace(strings.ReplaceAll(name, "/", "--"))
	for _, folder := range append(glob(HubCache(), "models--"+name), glob(HubCache(), "models--*--"+name)...) {
		s.namedModels, found = append(s.namedModels, folder), true
	}
	return found
}

const ownHub = "huggingface/hub"

// downloads adds the hub's models, and what the plugin has prepared. Each plugin prepares a folder
// of its own, since in a shared cache one team could swap another's model.
func (s *scan) downloads() {
	prepares := s.Described != nil && s.Described.Prepares
	if Cache() != "" {
		identity := sha256.Sum256(fmt.Appendf(nil, "%q %q", s.dir, s.Command))
		s.Downloads = Real(filepath.Join(Cache(), "downloads", fmt.Sprintf("%x", identity[:8])))
	}
	// A plugin that names no model has one in its code. All of them then count, as packages do.
	slices.Sort(s.namedModels)
	r := rule{follow: true}
	if s.Models = slices.Compact(s.namedModels); s.Models == nil && s.readsHub || s.Described == nil && s.readsHub {
		s.Models, r.unread = glob(HubCache(), "models--*"), true
	}
	for _, folder := range s.Models {
		name := strings.ReplaceAll(strings.TrimPrefix(filepath.Base(folder), "models--"), "--", "/")
		for _, part := range []string{"refs", "snapshots"} {
			s.add(filepath.Join(folder, part), name+"/"+part, r)
		}
	}
	if s.Described != nil && !prepares || !prepares && !exists(s.Downloads) || s.Downloads == "" {
		s.Downloads = ""
		return
	}
	hub := filepath.Join(s.Downloads, ownHub)
	s.View.Env = append(s.View.Env, "XDG_CACHE_HOME="+s.Downloads, "HF_HOME="+filepath.Dir(hub), "HF_HUB_CACHE="+hub,
		"HUGGINGFACE_HUB_CACHE="+hub, "TORCH_HOME="+filepath.Join(s.Downloads, "torch"))
	s.add(s.Downloads, "downloads", rule{apart: true})
}

// MakeDownloads makes the folder that the plugin prepares, with links to the user's models, so that
// nothing is downloaded twice. A link that cannot be made costs only a download.
func (v *View) MakeDownloads() error {
	if err := os.MkdirAll(v.Downloads, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(v.Downloads) // the plugin may have left links that lead out
	if err != nil {
		return err
	}
	defer root.Close()
	for _, model := range v.Models {
		own := filepath.Join(ownHub, filepath.Base(model))
		_ = fs.WalkDir(os.DirFS(model), ".", func(name string, entry fs.DirEntry, err error) error {
			path, inner := filepath.Join(model, name), filepath.Join(own, name)
			switch _, missing := root.Lstat(inner); {
			case err != nil || missing == nil || !within(name, "refs", "snapshots"):
			case entry.IsDir():
				_ = root.MkdirAll(inner, 0o777)
			case within(name, "refs"): // the only files that a download rewrites
				revision, _ := os.ReadFile(path)
				_ = root.WriteFile(inner, revision, 0o666)
			default:
				_ = root.Symlink(Real(path), inner)
			}
			return nil
		})
	}
	return nil
}
