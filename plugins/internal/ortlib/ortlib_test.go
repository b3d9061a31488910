package ortlib

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func emptyCache(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv(variable, "")
}

// mock makes a source copy an archive of our own instead of asking a registry.
func mock(t *testing.T, s source, archive []byte) source {
	path := filepath.Join(t.TempDir(), "package")
	if err := os.WriteFile(path, archive, 0o644); err != nil {
		t.Fatal(err)
	}
	s.command, s.sha256 = []string{"cp", path, "."}, fmt.Sprintf("%x", sha256.Sum256(archive))
	return s
}

var contents fs.FS = fstest.MapFS{
	"onnxruntime/capi/libonnxruntime.so." + Version:     {Data: []byte("from the wheel")},
	"onnxruntime/capi/libonnxruntime_providers_cuda.so": {Data: []byte("provider")},
	"package/bin/napi-v6/linux/x64/libonnxruntime.so.1": {Data: []byte("from the tarball")},
}

func mockWheel(t *testing.T) source {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if err := errors.Join(w.AddFS(contents), w.Close()); err != nil {
		t.Fatal(err)
	}
	return mock(t, sources["linux/amd64/cpu"][0], archive.Bytes())
}

func mockTarball(t *testing.T) source {
	var archive bytes.Buffer
	z := gzip.NewWriter(&archive)
	w := tar.NewWriter(z)
	if err := errors.Join(w.AddFS(contents), w.Close(), z.Close()); err != nil {
		t.Fatal(err)
	}
	return mock(t, sources["linux/amd64/cpu"][2], archive.Bytes())
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if text, err := os.ReadFile(path); string(text) != want {
		t.Errorf("%s holds %q, want %q: %v", path, text, want, err)
	}
}

func TestWheelBringsItsProviders(t *testing.T) {
	emptyCache(t)
	path, err := fetch(t.Context(), "cuda", []source{mockWheel(t)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantFile(t, path, "from the wheel")
	wantFile(t, filepath.Join(filepath.Dir(path), "libonnxruntime_providers_cuda.so"), "provider")
	if _, err := Find("cpu"); !errors.Is(err, ErrNotFetched) {
		t.Errorf("the other device: %v", err)
	}
	if again, err := fetch(t.Context(), "cuda", nil, nil); again != path {
		t.Errorf("a second time: %s, %v", again, err)
	}
}

func TestFallsBackAndChecksTheSum(t *testing.T) {
	emptyCache(t)
	absent, altered := mockWheel(t), mockWheel(t)
	absent.command[0], altered.sha256 = "no-such-client", "00"
	_, err := fetch(t.Context(), "cpu", []source{absent, altered}, nil)
	for _, want := range []string{"no-such-client", "not the pinned 00", variable} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	path, err := fetch(t.Context(), "cpu", []source{absent, altered, mockTarball(t)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantFile(t, path, "from the tarball")
}

func TestOwnLibrary(t *testing.T) {
	emptyCache(t)
	t.Setenv(variable, "ortlib.go")
	if path, err := Fetch(t.Context(), "cpu", nil); !filepath.IsAbs(path) || filepath.Base(path) != "ortlib.go" {
		t.Errorf("got %s, %v", path, err)
	}
	t.Setenv(variable, t.TempDir())
	if _, err := Fetch(t.Context(), "cpu", nil); err == nil || !strings.Contains(err.Error(), "is not a file") {
		t.Errorf("a folder: %v", err)
	}
}
