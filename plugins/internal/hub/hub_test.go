package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"earlymark/plugins/internal/encoder"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

// A mockHub serves the model org/tiny. Like the real one, it keeps weights on a second host.
type mockHub struct {
	sync.Mutex
	files    map[string]string
	token    string
	cutAfter int  // bytes of weights that a request gets, if not 0
	garble   bool // the weights
	served   int  // bytes of weights
	requests int
}

func startHub(t *testing.T) *mockHub {
	h := &mockHub{files: map[string]string{encoder.ConfigFile: `{"model_type": "bert"}`, "vocab.txt": "[UNK]\n", encoder.WeightsFile: strings.Repeat("weights ", 125)}}
	storage := httptest.NewServer(http.HandlerFunc(h.serveWeights))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.Lock()
		defer h.Unlock()
		h.requests++
		name := path.Base(r.URL.Path)
		text, ok := h.files[name]
		w.Header().Set("X-Repo-Commit", commit)
		switch {
		case h.token != "" && r.Header.Get("Authorization") != "Bearer "+h.token:
			w.WriteHeader(http.StatusUnauthorized)
		case !ok || !strings.HasPrefix(r.URL.Path, "/org/tiny/resolve/"):
			w.WriteHeader(http.StatusNotFound)
		case name == encoder.WeightsFile:
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text))))
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(text)))
			http.Redirect(w, r, storage.URL, http.StatusFound)
		default:
			w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))))
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(text))
		}
	}))
	t.Cleanup(front.Close)
	t.Cleanup(storage.Close)
	for name, value := range map[string]string{"HF_ENDPOINT": front.URL, "HF_HOME": t.TempDir(), "HF_HUB_CACHE": "", "HF_HUB_OFFLINE": "", "HF_TOKEN": ""} {
		t.Setenv(name, value)
	}
	firstPause = time.Millisecond
	return h
}

func (h *mockHub) serveWeights(w http.ResponseWriter, r *http.Request) {
	h.Lock()
	defer h.Unlock()
	text := h.files[encoder.WeightsFile]
	if h.garble {
		text = strings.ToUpper(text)
	}
	whole := httptest.NewRecorder()
	http.ServeContent(whole, r, "", time.Time{}, strings.NewReader(text))
	body := whole.Body.Bytes()
	w.Header().Set("Content-Length", fmt.Sprint(len(body)))
	w.WriteHeader(whole.Code)
	if h.cutAfter > 0 {
		body = body[:min(len(body), h.cutAfter)]
	}
	n, _ := w.Write(body)
	h.served += n
}

func wantError(t *testing.T, model, want string) {
	t.Helper()
	if _, err := Fetch(t.Context(), model, nil); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", model, err, want)
	}
}

func (h *mockHub) wantModel(t *testing.T) {
	t.Helper()
	dir, err := Fetch(t.Context(), "org/tiny", nil)
	if err != nil {
		t.Fatal(err)
	}
	if want := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--org--tiny", "snapshots", commit); dir != want {
		t.Errorf("the model is in %s, want %s", dir, want)
	}
	for _, file := range Files(dir) {
		if text, err := os.ReadFile(file); err != nil || string(text) != h.files[filepath.Base(file)] {
			t.Errorf("%s holds %q, %v", file, text, err)
		}
	}
	if got, err := Digest(dir); got != fmt.Sprintf("%x", sha256.Sum256([]byte(h.files[encoder.WeightsFile]))) {
		t.Errorf("digest %s, %v", got, err)
	}
}

func TestFetchesOnceAndThenWorksOffline(t *testing.T) {
	h := startHub(t)
	if _, err := Find("org/tiny"); !errors.Is(err, ErrNotFetched) {
		t.Fatalf("before the download: %v", err)
	}
	var done, total int64
	if _, err := Fetch(t.Context(), "org/tiny", func(d, of int64, _ string) { done, total = d, of }); err != nil || done != 1000 || total != 1000 {
		t.Fatalf("progress ended at %d of %d: %v", done, total, err)
	}
	h.requests = 0
	h.wantModel(t)
	if _, err := Find("org/tiny@" + commit); err != nil || h.requests > 0 {
		t.Errorf("%d further requests: %v", h.requests, err)
	}
}

func TestConcurrentFetchesShareOneDownload(t *testing.T) {
	h := startHub(t)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() { h.wantModel(t) })
	}
	if group.Wait(); h.served != 1000 {
		t.Errorf("%d bytes were served", h.served)
	}
}

func TestBrokenDownloadResumes(t *testing.T) {
	h := startHub(t)
	h.cutAfter = 150
	wantError(t, "org/tiny", "run again")
	if _, err := Find("org/tiny"); !errors.Is(err, ErrNotFetched) {
		t.Fatalf("half a model is found: %v", err)
	}
	if h.wantModel(t); h.served != 1000 {
		t.Errorf("%d bytes were served", h.served)
	}
}

func TestWrongBytesAreNotKept(t *testing.T) {
	h := startHub(t)
	h.garble = true
	wantError(t, "org/tiny", "wrong checksum")
	h.garble = false
	h.wantModel(t)
}

func TestToken(t *testing.T) {
	h := startHub(t)
	h.token = "secret"
	wantError(t, "org/tiny", "set HF_TOKEN")
	t.Setenv("HF_TOKEN", "secret")
	h.wantModel(t)
}

func TestRefusals(t *testing.T) {
	h := startHub(t)
	wantError(t, "org/typo", "check the name")
	wantError(t, "../no/such/folder", "neither a folder nor")
	wantError(t, t.TempDir(), "has no config.json")
	delete(h.files, encoder.WeightsFile)
	wantError(t, "org/tiny", "has no model.safetensors")
	t.Setenv("HF_HUB_OFFLINE", "1")
	h.requests = 0
	if wantError(t, "org/tiny", "HF_HUB_OFFLINE is set"); h.requests > 0 {
		t.Errorf("%d requests while offline", h.requests)
	}
}

func TestAnotherArchitectureIsRefusedBeforeItsWeights(t *testing.T) {
	h := startHub(t)
	h.files[encoder.ConfigFile] = `{"model_type": "roberta"}`
	if wantError(t, "org/tiny", `"roberta" is not supported`); h.served > 0 {
		t.Errorf("%d bytes of weights were fetched", h.served)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, encoder.ConfigFile), []byte(h.files[encoder.ConfigFile]), 0o666); err != nil {
		t.Fatal(err)
	}
	wantError(t, dir, `"roberta" is not supported`)
}
