// Package hub turns a Hugging Face model name, or a folder, into a folder on this machine.
//
// It shares the standard hub cache with the Python tools, so nothing is downloaded twice. A model
// that is in the cache is never updated unasked, because that would change results; name another
// revision, as in "google-bert/bert-base-uncased@86b5e09…", to get one.
package hub

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/wordpiece"
)

// ErrNotFetched is what Find wraps for a model that Fetch has yet to download.
var ErrNotFetched = errors.New("not downloaded yet")

var (
	namePattern   = regexp.MustCompile(`^((?:\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w.-]*))?$`)
	sha1Pattern   = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// Find returns the folder of a model without using the network. An existing folder wins over a
// model of the same name.
func Find(model string) (string, error) {
	if info, err := os.Stat(model); err == nil {
		if !info.IsDir() {
			return "", fmt.Errorf("model %s is a file; name the folder that holds it", model)
		}
		if _, err := encoder.ReadConfig(model); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if name := missing(model); name != "" {
			return "", fmt.Errorf("model folder %s has no %s; save the model and its tokenizer there with save_pretrained", model, name)
		}
		return filepath.Abs(model)
	}
	r, err := parse(model)
	if err != nil {
		return "", err
	}
	if dir, ok := r.cached(); ok {
		return dir, nil
	}
	return "", fmt.Errorf("model %s: is no folder, and as a Hugging Face name is %w into %s", model, ErrNotFetched, r.cache)
}

// Files returns the paths in a model's folder that its scores depend on.
func Files(dir string) []string {
	return append([]string{filepath.Join(dir, encoder.ConfigFile), filepath.Join(dir, encoder.WeightsFile)}, wordpiece.Files(dir)...)
}

// Digest returns the SHA-256 of a model's weights in hex. In the cache that is their file's name.
func Digest(dir string) (string, error) {
	path, err := filepath.EvalSymlinks(filepath.Join(dir, encoder.WeightsFile))
	if err != nil {
		return "", err
	}
	if name := filepath.Base(path); sha256Pattern.MatchString(name) {
		return name, nil
	}
	return sumFile(sha256.New(), path)
}

func sumFile(h hash.Hash, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = io.Copy(h, file)
	return hex.EncodeToString(h.Sum(nil)), err
}

// missing names a file that dir needs and lacks, if there is one.
func missing(dir string) string {
	switch {
	case !exists(dir, encoder.ConfigFile):
		return encoder.ConfigFile
	case !exists(dir, encoder.WeightsFile):
		return encoder.WeightsFile
	case !exists(dir, "tokenizer.json") && !exists(dir, "vocab.txt"):
		return "tokenizer.json or vocab.txt"
	}
	return ""
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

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
	cache, err := cacheDir()
	return repository{
		name:     match[1],
		revision: cmp.Or(match[2], "main"),
		cache:    cache,
		folder:   "models--" + strings.ReplaceAll(match[1], "/", "--"),
	}, err
}

// cacheDir follows the Python client, which uses ~/.cache on every system.
func cacheDir() (string, error) {
	if dir := os.Getenv("HF_HUB_CACHE"); dir != "" {
		return dir, nil
	}
	if dir := os.Getenv("HF_HOME"); dir != "" {
		return filepath.Join(dir, "hub"), nil
	}
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		return filepath.Join(dir, "huggingface", "hub"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no place for models: %w; set HF_HOME", err)
	}
	return filepath.Join(home, ".cache", "huggingface", "hub"), nil
}

func (r repository) path(parts ...string) string {
	return filepath.Join(r.cache, r.folder, filepath.Join(parts...))
}

// cached returns the revision's snapshot, if it is whole.
func (r repository) cached() (string, bool) {
	commit := r.revision
	if ref, err := os.ReadFile(r.path("refs", r.revision)); err == nil {
		commit = strings.TrimSpace(string(ref))
	}
	dir := r.path("snapshots", commit)
	// Without its settings a cased vocabulary would be read as uncased, so they must be here or be
	// known not to exist.
	const settings = "tokenizer_config.json"
	settled := exists(dir, settings) || exists(r.path(".no_exist", commit, settings))
	return dir, settled && missing(dir) == ""
}
