package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// keyVersion changes when keys are made in another way. A test pins it.
const keyVersion = "earlymark key 1"

// Key hashes values that marshal to JSON.
func Key(parts ...any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode([]any{keyVersion, parts}); err != nil {
		panic(fmt.Sprint("a key's parts must marshal: ", err))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Digest hashes what a file or folder holds, wherever it lies. It leaves out the paths to skip and,
// of a folder, a model's manifest and what tools keep there.
func Digest(path string, skip ...string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	skipped := map[string]bool{}
	for _, other := range append(skip, filepath.Join(path, manifestName)) {
		skipped[absolute(other)] = true
	}
	if skipped[absolute(path)] {
		return "", nil
	}
	if !info.IsDir() {
		return digestFile(path, info)
	}
	digests := map[string]string{}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		file := absolute(filepath.Join(path, name))
		switch leftOut := skipped[file] || slices.Contains(toolFiles, entry.Name()); {
		case leftOut && entry.IsDir():
			return fs.SkipDir
		case leftOut || entry.IsDir():
			return nil
		}
		if info, err := os.Stat(file); err == nil { // a dangling link holds nothing
			digests[name], err = digestFile(file, info)
			return err
		}
		return nil
	})
	return Key(digests), err
}

var toolFiles = []string{".git", ".venv", "__pycache__", ".DS_Store"}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // without a working folder, nothing is skipped
	return path
}

func digestFile(path string, info fs.FileInfo) (string, error) {
	if !info.Mode().IsRegular() { // reading a pipe or a device might never end
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	h := sha256.New()
	_, err = io.Copy(h, file)
	return hex.EncodeToString(h.Sum(nil)), err
}
