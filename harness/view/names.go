package view

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// ownFolders are those of the plugin's program and script, and the one where it starts if that is
// given or there is no other.
func ownFolders(r Request, dir string) (folders []string) {
	for i, word := range r.Command {
		if i == 0 && !strings.ContainsRune(word, filepath.Separator) {
			continue
		}
		if !filepath.IsAbs(word) {
			word = filepath.Join(dir, word)
		}
		if info, err := os.Stat(word); err != nil || info.IsDir() || !isCode(word) || isInstalled(word) {
			continue
		}
		if folders = append(folders, Real(filepath.Dir(word)), filepath.Dir(Real(word))); i > 0 || !isLauncher(word) {
			break
		}
	}
	if r.OwnDir || folders == nil {
		folders = append(folders, dir)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// eachText visits the texts among some options, at any depth.
func eachText(value any, visit func(string)) {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.String:
		visit(v.String())
	case reflect.Slice:
		for _, item := range v.Seq2() {
			eachText(item.Interface(), visit)
		}
	case reflect.Map:
		for _, item := range v.Seq2() {
			eachText(item.Interface(), visit)
		}
	}
}

// named adds what a text of the user's names, if it names anything.
func (s *scan) named(text string) {
	if strings.Trim(text, "./~") == "" { // more likely a separator than all of a disk
		return
	}
	s.model(text)
	if !s.leadsOutOfOwn(s.absolute(text)) {
		s.addNamed(text)
	}
}

func (s *scan) addNamed(text string) {
	path := s.absolute(text)
	s.add(path, s.label(filepath.Clean(path)), rule{follow: true})
}

// leadsOutOfOwn reports whether a path leaves the plugin's own folder by a link. The plugin's author
// made that link, and the user has not seen where it goes.
func (s *scan) leadsOutOfOwn(path string) bool {
	return slices.ContainsFunc(s.own, func(own string) bool {
		return !s.site.isShared(own) && within(filepath.Clean(path), own) && !within(Real(path), own)
	})
}

// declared adds an entry of the run's files, which must be there.
func (s *scan) declared(name string) {
	path := Real(s.absolute(name))
	info, err := os.Stat(path)
	switch relative, _ := filepath.Rel(Real(filepath.Dir(s.site.campaign)), path); {
	case err != nil && (s.model(name) || s.model(relative)):
	case err != nil:
		s.refuse("files: %s is neither a path nor a model in your Hugging Face cache; `hf download` fetches one", s.site.typed(path))
	case s.site.isPrivate(path):
		s.refuse("files: %s belongs to the campaign's data or results, which no plugin may read", s.site.typed(path))
	case info.IsDir() && s.site.isShared(path) && !isInstallation(path):
		s.refuse("files: %s holds the campaign, its data or all your files; name what the plugin needs in it", s.site.typed(path))
	default:
		s.addNamed(name)
		s.program(s.absolute(name))
	}
}

// variables adds the passed variables, and the paths in them.
func (s *scan) variables() {
	for _, entry := range s.Request.Env {
		name, value, _ := strings.Cut(entry, "=")
		s.Parts["variable "+name] = fmt.Sprintf("%x", sha256.Sum256([]byte(s.label(value))))
		for _, text := range append(filepath.SplitList(value), value) {
			s.named(text)
		}
	}
	for _, entry := range s.Secrets {
		_, value, _ := strings.Cut(entry, "=")
		if info, err := os.Stat(s.absolute(value)); err == nil && info.Mode().IsRegular() {
			s.trust(s.absolute(value)) // a file of credentials
		}
	}
	for _, name := range []string{"NLTK_DATA", "TORCH_HOME", "SENTENCE_TRANSFORMERS_HOME", "TRANSFORMERS_CACHE"} {
		for _, path := range filepath.SplitList(os.Getenv(name)) {
			if s.python {
				s.add(path, "$"+name, rule{follow: true})
			}
		}
	}
	for _, folder := range filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")) {
		libraries, _ := filepath.Glob(filepath.Join(s.absolute(folder), "*.so*"))
		for _, library := range libraries {
			if !s.shows(Real(library)) {
				s.add(library, "$LD_LIBRARY_PATH/"+filepath.Base(library), rule{})
			}
		}
	}
}

// described adds what the plugin itself names. Its word is good only for its own things.
func (s *scan) described() {
	eachText(s.Described.Options, func(text string) {
		s.model(text)
		if strings.Trim(text, "./~") != "" && s.mayDescribe(Real(s.absolute(text))) {
			s.addDescribed(text)
		}
	})
	for _, name := range s.Described.Files {
		path := Real(s.absolute(name))
		_, absent := os.Stat(path)
		switch {
		case absent != nil:
			s.model(name)
		case within(path, s.Paths...) || s.site.isPrivate(path) || slices.Contains(s.own, path):
		case s.mayDescribe(path):
			s.addDescribed(name)
		case !s.shows(path):
			s.err = fmt.Errorf("the plugin's description names %s, which is not its own; if it may read that, %s", s.site.typed(path), s.site.remedy(path))
		}
	}
}

func (s *scan) addDescribed(name string) {
	path := s.absolute(name)
	s.add(path, s.label(filepath.Clean(path)), rule{follow: s.Unconfined})
}

// mayDescribe reports whether a plugin may add a real path to its own view. One that has no folder
// of its own below the campaign's is taken for the user's, and may name the user's files there.
func (s *scan) mayDescribe(path string) bool {
	if s.Unconfined {
		return true
	}
	folders := s.own
	if !s.OwnDir && !slices.ContainsFunc(s.own, func(own string) bool { return own != s.dir && within(own, s.dir) }) {
		folders = append([]string{s.dir}, s.own...)
	}
	for _, folder := range folders {
		if !within(path, folder) || isCommon(folder) && strings.Contains(path[len(folder):], "/.") {
			continue
		}
		for ; s.site.isShared(folder) && path != folder; path = filepath.Dir(path) {
			if s.site.homes[path] || s.site.shared[filepath.Dir(path)] && !s.site.shared[path] && s.site.isNamedAfterData(path) {
				return false
			}
		}
		return true
	}
	return false
}
