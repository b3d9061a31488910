package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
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
	head     string      // the commit of every branch
	busy     http.Header // is sent with status 429 to the next request
	tokens   []string    // that reached the second host
}

func startHub(t *testing.T) *mockHub {
	h := &mockHub{head: commit, files: map[string]string{encoder.ConfigFile: `{"model_type": "bert"}`, "vocab.txt": "[UNK]\n", encoder.WeightsFile: strings.Repeat("weights ", 125)}}
	storage := httptest.NewServer(http.HandlerFunc(h.serveWeights))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.Lock()
		defer h.Unlock()
		h.requests++
		rest, known := strings.CutPrefix(r.URL.EscapedPath(), "/org/tiny/resolve/")
		revision, name, _ := strings.Cut(rest, "/")
		text, ok := h.files[name]
		if !sha1Pattern.MatchString(revision) {
			revision = h.head
		}
		w.Header().Set("X-Repo-Commit", revision)
		switch {
		case h.busy != nil:
			maps.Copy(w.Header(), h.busy)
			w.WriteHeader(http.StatusTooManyRequests)
			h.busy = nil
		case h.token != "" && r.Header.Get("Authorization") != "Bearer "+h.token:
			w.WriteHeader(http.StatusUnauthorized)
		case !ok || !known:
			w.WriteHeader(http.StatusNotFound)
		case path.Ext(name) == ".safetensors":
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text))))
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(text)))
			http.Redirect(w, r, storage.URL+"/"+name, http.StatusFound)
		default:
			w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))))
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(text))
		}
	}))
	t.Cleanup(front.Close)
	t.Cleanup(storage.Close)
	t.Setenv("HF_ENDPOINT", front.URL)
	t.Setenv("HF_HOME", t.TempDir())
	for _, name := range strings.Fields("HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_HUB_OFFLINE HF_TOKEN HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		t.Setenv(name, "")
	}
	after = func(time.Duration) <-chan time.Time { return time.After(0) }
	return h
}

func (h *mockHub) serveWeights(w http.ResponseWriter, r *http.Request) {
	h.Lock()
	defer h.Unlock()
	text := h.files[path.Base(r.URL.Path)]
	h.tokens = append(h.tokens, r.Header.Values("Authorization")...)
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
	files, err := Files(dir)
	if err != nil || len(files) != len(h.files) {
		t.Errorf("its files are %v, %v", files, err)
	}
	for _, file := range files {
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

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := writeFile(path, text); err != nil {
		t.Fatal(err)
	}
}

func inCache(parts ...string) string {
	return filepath.Join(os.Getenv("HF_HOME"), "hub", "models--org--tiny", filepath.Join(parts...))
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	for name, give := range map[string]func(*testing.T){
		"variable":     func(t *testing.T) { t.Setenv("HF_TOKEN", "secret") },
		"old variable": func(t *testing.T) { t.Setenv("HUGGING_FACE_HUB_TOKEN", "secret") },
		"login":        func(t *testing.T) { put(t, filepath.Join(os.Getenv("HF_HOME"), "token"), "secret\n") },
		"login elsewhere": func(t *testing.T) {
			t.Setenv("HF_TOKEN_PATH", filepath.Join(t.TempDir(), "key"))
			put(t, os.Getenv("HF_TOKEN_PATH"), "secret")
			t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
			wantError(t, "org/tiny", "401")
			t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := startHub(t)
			h.token = "secret"
			wantError(t, "org/tiny", "set HF_TOKEN")
			give(t)
			if h.wantModel(t); h.tokens != nil {
				t.Errorf("another port got %q", h.tokens)
			}
		})
	}
}

func TestMirrorThatRedirects(t *testing.T) {
	h := startHub(t)
	target := os.Getenv("HF_ENDPOINT")
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, target+r.RequestURI, http.StatusPermanentRedirect)
	}))
	defer mirror.Close()
	t.Setenv("HF_ENDPOINT", mirror.URL+"/")
	h.wantModel(t)
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	for want, header := range map[time.Duration]http.Header{
		31 * time.Second: {"Retry-After": {"30"}},
		56 * time.Second: {"Ratelimit": {`"resolvers";r=0;t=55`}, "Retry-After": {"30"}},
		firstPause:       {"Ratelimit": {`"resolvers";r=10;t=55`}},
	} {
		h := startHub(t)
		var waited time.Duration
		after = func(d time.Duration) <-chan time.Time { waited += d; return time.After(0) }
		h.busy = header
		if h.wantModel(t); waited != want {
			t.Errorf("%v: waited %v", header, waited)
		}
	}
	startHub(t).busy = http.Header{"Retry-After": {"7199"}}
	wantError(t, "org/tiny", "run again in 2h0m0s")
}

func TestCacheFolder(t *testing.T) {
	startHub(t)
	for _, name := range []string{"HUGGINGFACE_HUB_CACHE", "HF_HUB_CACHE"} {
		t.Setenv(name, t.TempDir())
		if dir, err := Fetch(t.Context(), "org/tiny", nil); err != nil || !strings.HasPrefix(dir, os.Getenv(name)) {
			t.Errorf("%s: got %s, %v", name, dir, err)
		}
	}
}

func TestPullRequestRevision(t *testing.T) {
	startHub(t)
	if _, err := Fetch(t.Context(), "org/tiny@refs/pr/1", nil); err != nil || readRef(inCache("refs/refs/pr/1")) != commit {
		t.Fatal(err)
	}
	if dir, err := Find("org/tiny@refs/pr/1"); dir != inCache("snapshots", commit) {
		t.Errorf("got %s, %v", dir, err)
	}
	wantError(t, "org/tiny@refs/../main", "neither a folder nor")
}

func TestModelStaysWhenPythonUpdatesIt(t *testing.T) {
	h := startHub(t)
	h.wantModel(t)
	if err := os.Remove(inCache("refs", pinFolder, "main")); err != nil { // as if Python had fetched it
		t.Fatal(err)
	}
	h.wantModel(t)

	h.head = strings.Repeat("f", 40)
	if _, err := Fetch(t.Context(), "org/tiny@"+h.head, nil); err != nil {
		t.Fatal(err)
	}
	put(t, inCache("refs", "main"), h.head)
	h.wantModel(t)
	if err := os.RemoveAll(inCache("snapshots", commit)); err != nil {
		t.Fatal(err)
	}
	if h.wantModel(t); readRef(inCache("refs", "main")) != h.head {
		t.Error("Python's model was moved back")
	}
}

func TestDigestIsNotXetsHash(t *testing.T) {
	h := startHub(t)
	h.wantModel(t)
	blob := inCache("blobs", fmt.Sprintf("%x", sha256.Sum256([]byte(h.files[encoder.WeightsFile]))))
	shared, folder := inCache("..", "blobs", "ab", strings.Repeat("ab", 32)), t.TempDir()
	put(t, shared, h.files[encoder.WeightsFile])
	if err := errors.Join(os.Remove(blob), os.Symlink(shared, blob), os.Symlink(shared, filepath.Join(folder, encoder.WeightsFile))); err != nil {
		t.Fatal(err)
	}
	h.wantModel(t)
	if !HasXetHash(folder, filepath.Base(shared)) || HasXetHash(folder, strings.Repeat("cd", 32)) {
		t.Error("a stored model would not know its weights")
	}
	if got, err := Digest(folder); got != filepath.Base(blob) {
		t.Errorf("a folder that links to it has digest %s, %v", got, err)
	}
}

func TestShardedWeights(t *testing.T) {
	h := startHub(t)
	delete(h.files, encoder.WeightsFile)
	h.files["1.safetensors"], h.files["added_tokens.json"] = "first", "{}"
	h.files[encoder.IndexFile] = `{"weight_map": {"a": "2.safetensors", "b": "1.safetensors", "c": "2.safetensors"}}`
	wantError(t, "org/tiny", "2.safetensors: the hub refused it")
	h.files["2.safetensors"] = "second"
	dir, err := Fetch(t.Context(), "org/tiny", nil)
	if files, _ := Files(dir); err != nil || len(files) != len(h.files) {
		t.Fatalf("got %v, %v", files, err)
	}
	want := sha256.Sum256(fmt.Appendf(nil, "%x\n%x", sha256.Sum256([]byte("first")), sha256.Sum256([]byte("second"))))
	if got, err := Digest(dir); got != fmt.Sprintf("%x", want) {
		t.Errorf("digest %s, %v", got, err)
	}
	t.Setenv("HF_HOME", t.TempDir())
	h.files[encoder.IndexFile] = `{"weight_map": {"a": "../1.safetensors"}}`
	wantError(t, "org/tiny", "not a file beside it")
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

func TestFurtherFilesAreAskedForOnce(t *testing.T) {
	h := startHub(t)
	h.wantModel(t)
	h.files["list"], h.files["below/config.json"] = "below/config.json absent", "{}"
	names := func(dir string) []string {
		text, _ := os.ReadFile(filepath.Join(dir, "list"))
		return append(strings.Fields(string(text)), "list")
	}
	for _, offline := range []string{"1", "", "1"} {
		t.Setenv("HF_HUB_OFFLINE", offline)
		dir, _ := Find("org/tiny")
		known := exists(dir, "list")
		err := FetchAlso(t.Context(), "org/tiny", names, func(int64, int64, string) {})
		text, _ := os.ReadFile(filepath.Join(dir, "below", "config.json"))
		if can := known || offline == ""; can != (err == nil) || can != (string(text) == "{}") {
			t.Errorf("offline %q, known %t: got %q, %v", offline, known, text, err)
		}
	}
}

func TestAnotherArchitectureIsRefusedBeforeItsWeights(t *testing.T) {
	h := startHub(t)
	h.files[encoder.ConfigFile] = `{"model_type": "mpnet"}`
	if wantError(t, "org/tiny", `"mpnet" is not supported`); h.served > 0 {
		t.Errorf("%d bytes of weights were fetched", h.served)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, encoder.ConfigFile), []byte(h.files[encoder.ConfigFile]), 0o666); err != nil {
		t.Fatal(err)
	}
	wantError(t, dir, `"mpnet" is not supported`)
}
