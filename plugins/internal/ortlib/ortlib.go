// Package ortlib finds the ONNX Runtime library, and fetches Microsoft's build of it on first use.
//
// The download goes through pip or npm, by package name, so that it follows whatever mirror, proxy
// and certificates the user has set up. Nothing is installed and nothing from the package is run
// before its pinned checksum has matched.
package ortlib

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"earlymark/harness/sdk"
)

// Version is the release that Fetch gets.
const Version = "1.26.0"

// variable names a library that the user already has.
const variable = "EARLYMARK_ONNXRUNTIME"

// ErrNotFetched is what Find wraps when Fetch has yet to download the library.
var ErrNotFetched = errors.New("not downloaded yet")

// Find returns the path of the library for a device, "cpu" or "cuda", without using the network.
func Find(device string) (string, error) {
	if device != "cpu" && device != "cuda" {
		return "", fmt.Errorf(`device %q is unknown; choose "cpu" or "cuda"`, device)
	}
	if path := os.Getenv(variable); path != "" {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return "", fmt.Errorf("%s: %s is not a file; name the ONNX Runtime library itself, or unset the variable", variable, path)
		}
		return filepath.Abs(path)
	}
	dir, err := folder(device)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, libraryName)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("ONNX Runtime %s: %w into %s", Version, ErrNotFetched, dir)
	}
	return path, nil
}

func folder(device string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no place for ONNX Runtime: %w; set %s to a library of your own", err, variable)
	}
	return filepath.Join(cache, "earlymark", "onnxruntime", Version+"-"+runtime.GOARCH+"-"+device), nil
}

// Fetch is Find, after downloading the library if it is missing.
func Fetch(ctx context.Context, device string, progress sdk.Progress) (string, error) {
	return fetch(ctx, device, sources[runtime.GOOS+"/"+runtime.GOARCH+"/"+device], progress)
}

func fetch(ctx context.Context, device string, sources []source, progress sdk.Progress) (string, error) {
	if path, err := Find(device); !errors.Is(err, ErrNotFetched) {
		return path, err
	}
	if len(sources) == 0 {
		return "", fmt.Errorf("ONNX Runtime %s has no %s build for %s/%s; set %s to a library of your own",
			Version, device, runtime.GOOS, runtime.GOARCH, variable)
	}
	dir, err := folder(device)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if path, err := Find(device); err == nil { // another process got there first
		return path, nil
	}

	var failures []error
	for _, s := range sources {
		if progress != nil {
			progress(0, 1, "downloading ONNX Runtime "+Version+" with "+s.client)
		}
		err := s.install(ctx, dir)
		if err == nil {
			return Find(device)
		}
		failures = append(failures, fmt.Errorf("  %s: %w", s.client, err))
	}
	return "", fmt.Errorf("could not get ONNX Runtime %s; make one of these work, or set %s to a library of your own:\n%w",
		Version, variable, errors.Join(failures...))
}

// install makes dir appear whole or not at all. The caller holds the lock.
func (s source) install(ctx context.Context, dir string) error {
	work := dir + ".partial"
	download, libraries := filepath.Join(work, "download"), filepath.Join(work, "lib")
	err := errors.Join(os.RemoveAll(work), os.MkdirAll(download, 0o777), os.MkdirAll(libraries, 0o777))
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	command := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	command.Dir = download
	if output, err := command.CombinedOutput(); err != nil {
		output = bytes.TrimSpace(output)
		return errors.New(strings.TrimSpace(fmt.Sprintf("%v %s", err, output[bytes.LastIndexByte(output, '\n')+1:])))
	}
	entries, err := os.ReadDir(download)
	if err != nil || len(entries) != 1 {
		return errors.Join(err, fmt.Errorf("it saved %d files, not one", len(entries)))
	}
	archive, err := os.Open(filepath.Join(download, entries[0].Name()))
	if err != nil {
		return err
	}
	defer archive.Close()
	h := sha256.New()
	size, err := io.Copy(h, archive)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", h.Sum(nil)); sum != s.sha256 {
		return fmt.Errorf("%s has SHA-256 %s, not the pinned %s", entries[0].Name(), sum, s.sha256)
	}
	if err := s.unpack(io.NewSectionReader(archive, 0, size), libraries); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(libraries, dir)
}
