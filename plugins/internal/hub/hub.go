// Package hub turns a Hugging Face model name, or a folder, into a folder on this machine.
//
// It shares the standard hub cache with the Python tools, so nothing is downloaded twice. A model
// that is in the cache is pinned to its commit, because an update would change results; name another
// revision, as in "google-bert/bert-base-uncased@86b5e09…", to get one.
package hub

import (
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
	"slices"
	"strings"

	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/safetensors"
	"earlymark/plugins/internal/tokenizer"
)

// ErrNotFetched is what Find wraps for a model that Fetch has yet to download.
var ErrNotFetched = errors.New("not downloaded yet")

var (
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
func Files(dir string) ([]string, error) {
	weights, err := weightFiles(dir)
	if encoder.Sharded(dir) {
		weights = append(weights, filepath.Join(dir, encoder.IndexFile))
	}
	return slices.Concat([]string{filepath.Join(dir, encoder.ConfigFile)}, weights, tokenizer.Files(dir)), err
}

func weightFiles(dir string) ([]string, error) {
	if encoder.Sharded(dir) {
		return safetensors.Shards(filepath.Join(dir, encoder.IndexFile))
	}
	return []string{filepath.Join(dir, encoder.WeightsFile)}, nil
}

// Digest returns in hex the SHA-256 of a model's weights, or of their shards' digests.
func Digest(dir string) (string, error) {
	paths, err := weightFiles(dir)
	if err != nil {
		return "", err
	}
	sums := make([]string, len(paths))
	for i, path := range paths {
		if sums[i], err = fileDigest(path); err != nil {
			return "", err
		}
	}
	if len(sums) == 1 {
		return sums[0], nil
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(sums, "\n")))), nil
}

// HasXetHash reports whether the cache keeps a model's weights under this name. Models that were
// stored in format 1 may have it in place of their Digest.
func HasXetHash(dir, hash string) bool {
	path, err := filepath.EvalSymlinks(filepath.Join(dir, encoder.WeightsFile))
	return err == nil && filepath.Base(path) == hash
}

// fileDigest need not read a file of the cache, whose link names its SHA-256. Only that first link
// counts: the blob may lead on to a name that looks alike but is Xet's hash.
func fileDigest(path string) (string, error) {
	target, _ := os.Readlink(path)
	if name, cached := strings.CutPrefix(target, blobsLink); cached && sha256Pattern.MatchString(name) {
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
	case !tokenizer.HasVocabulary(dir):
		return tokenizer.Vocabularies
	}
	weights, _ := weightFiles(dir) // a damaged index is explained when the model is read
	for _, path := range weights {
		if !exists(path) {
			return filepath.Base(path)
		}
	}
	return ""
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
