package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

const (
	// blobsLink leads from a snapshot to the files' contents.
	blobsLink = "../../blobs/"
	// pinFolder lies among the refs, so that `hf cache prune` keeps a pinned commit.
	pinFolder = "earlymark-pin"
)

var namePattern = regexp.MustCompile(`^((?:\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w.-]*(?:/\w[\w.-]*)*))?$`)

// A repository is one revision of a model on the hub, and its place in the cache.
type repository struct {
	name, revision string
	cache, folder  string
}

func parse(model string) (repository, error) {
	match := namePattern.FindStringSubmatch(model)
	if match == nil {
		return repository{}, fmt.Errorf("model %q is neither a folder nor a Hugging Face name such as google-bert/bert-base-uncased", model)
	}
	cache, err := inHome("hub", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE")
	return repository{
		name:     match[1],
		revision: cmp.Or(match[2], "main"),
		cache:    cache,
		folder:   "models--" + strings.ReplaceAll(match[1], "/", "--"),
	}, err
}

// inHome is where the Python client keeps something, unless one of the variables says otherwise.
// It uses ~/.cache on every system.
func inHome(name string, variables ...string) (string, error) {
	for _, variable := range variables {
		if path := os.Getenv(variable); path != "" {
			return path, nil
		}
	}
	if dir := os.Getenv("HF_HOME"); dir != "" {
		return filepath.Join(dir, name), nil
	}
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		return filepath.Join(dir, "huggingface", name), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no place for models: %w; set HF_HOME", err)
	}
	return filepath.Join(home, ".cache", "huggingface", name), nil
}

func (r repository) path(parts ...string) string {
	return filepath.Join(r.cache, r.folder, filepath.Join(parts...))
}

// cached returns the revision's snapshot, if it is whole.
func (r repository) cached() (string, bool) {
	commit := cmp.Or(readRef(r.pinPath()), readRef(r.path("refs", r.revision)), r.revision)
	dir := r.path("snapshots", commit)
	// Without its settings a cased vocabulary would be read as uncased, so they must be here or be
	// known not to exist.
	return dir, r.settled(commit, "tokenizer_config.json") && missing(dir) == ""
}

// settled reports whether the cache has a file of a commit, or knows that there is none.
func (r repository) settled(commit, name string) bool {
	return exists(r.path("snapshots", commit, name)) || exists(r.path(".no_exist", commit, name))
}

func (r repository) pinPath() string { return r.path("refs", pinFolder, r.revision) }

// pin holds a branch or tag at a commit. The ref that the Python tools share moves whenever they
// see a newer one; it is only written where they have none.
func (r repository) pin(commit string) error {
	for _, path := range []string{r.pinPath(), r.path("refs", r.revision)} {
		if r.revision == commit || readRef(path) != "" {
			continue
		}
		// A cache that others maintain is still of use.
		if err := writeFile(path, commit); err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
			return err
		}
	}
	return nil
}

// readRef returns the commit in a file, or nothing.
func readRef(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(text), 0o666)
}
