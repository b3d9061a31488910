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

// Digest hashes what a file or folder holds, wherever it lies. A model's manifest is left out.
func Digest(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return digestFile(path, info)
	}
	digests := map[string]string{}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == manifestName {
			return err
		}
		file := filepath.Join(path, name)
		if info, err := os.Stat(file); err == nil { // a dangling link holds nothing
			digests[name], err = digestFile(file, info)
			return err
		}
		return nil
	})
	return Key(digests), err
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
