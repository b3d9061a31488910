package runner

import (
	"os"
	"path/filepath"
	"testing"

	"earlymark/simulator/result"
	"earlymark/simulator/store"
)

func TestTwoTrainingsAtOnceResumeApartAndTheFirstModelStays(t *testing.T) {
	r := &Runner{Options: Options{Cluster: true}}
	dir := filepath.Join(t.TempDir(), "key")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	holds := func(folder, want string) {
		t.Helper()
		if got, err := os.ReadFile(filepath.Join(folder, "weights")); string(got) != want {
			t.Errorf("%s holds %q, %v; want %q", folder, got, err, want)
		}
	}
	first := r.draft(dir+".partial", true)
	must(os.Mkdir(first, 0o777))
	must(os.WriteFile(filepath.Join(first, "weights"), []byte("epoch 1"), 0o666))
	second := r.draft(dir+".partial", true)
	must(os.WriteFile(filepath.Join(first, "weights"), []byte("epoch 2"), 0o666))
	holds(second, "epoch 1")

	for i, draft := range []string{first, second} {
		own := store.Manifest{Cost: result.Cost{Wall: float64(i + 1)}}
		must(store.WriteManifest(draft, own))
		if placed, err := placeModel(draft, dir, own); err != nil || placed.Cost.Wall != 1 {
			t.Errorf("got %+v, %v; want the first one's manifest", placed, err)
		}
	}
	dropDrafts(dir + ".partial")
	holds(dir, "epoch 2")
	if left, _ := os.ReadDir(filepath.Dir(dir)); len(left) != 1 {
		t.Errorf("these are left: %v", left)
	}
}
