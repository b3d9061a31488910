package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/schedule"
	"earlymark/harness/task"
	"earlymark/harness/view"
	"earlymark/simulator/result"
)

// These files of a model folder are ours, and all others the plugin's.
const (
	manifestName = "earlymark.json"
	seenName     = "earlymark.seen.json"
)

// A Manifest describes a model folder. It is written last, so a folder that has one is whole.
type Manifest struct {
	Task    task.Task `json:"task"`
	Classes []string  `json:"classes"`
	// Schedule is the run's own, tuned or not, in a folder that the train command wrote.
	Schedule   *schedule.Schedule `json:"schedule,omitempty"`
	Cost       result.Cost        `json:"cost"`
	Horizon    int                `json:"horizon,omitempty"`
	TrainedOn  int                `json:"trained_on,omitempty"`
	Provenance result.Provenance  `json:"provenance"`
}

// Seen recognises the subjects that a trained folder has learnt from, by digests of their texts.
type Seen struct {
	Trained collection.Fingerprints `json:"trained"`
	Tuned   collection.Fingerprints `json:"tuned"`
	// Known is false for a folder that does not say.
	Known bool `json:"-"`
}

// ModelDir is where the model with a key lies.
func (s *Store) ModelDir(key string) string { return filepath.Join(s.Dir, "models", key) }

// ReadManifest reads a model folder's manifest.
func ReadManifest(dir string) (Manifest, error) {
	m, err := ReadJSON[Manifest](filepath.Join(dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is not a folder that `earlymark train` wrote: %w", dir, err)
	}
	return m, err
}

// ReadSeen reads what a model folder, if one is named, remembers.
func ReadSeen(dir string) (Seen, error) {
	seen, err := ReadJSON[Seen](filepath.Join(dir, seenName))
	if dir == "" || errors.Is(err, fs.ErrNotExist) {
		return Seen{}, nil
	}
	seen.Known = true
	return seen, err
}

// Digest hashes the plugin's files in a model folder, wherever it lies.
func Digest(dir string) (string, view.Stamps, error) {
	digests, stamps, err := view.Folder(dir)
	isOurs := func(path string) bool { // or a write of ours that was cut short
		name := strings.TrimPrefix(filepath.Base(path), ".")
		return strings.HasPrefix(name, manifestName) || name == seenName
	}
	maps.DeleteFunc(digests, func(name, _ string) bool { return !strings.Contains(name, "/") && isOurs(name) })
	return Key(digests), stamps, err
}

// ErrDamagedModel says that a stored model's files are not those that training wrote.
var ErrDamagedModel = errors.New("the stored model is damaged")

// ReadModel reads a stored model's manifest, and checks its files.
func ReadModel(dir string) (Manifest, error) {
	m, err := ReadManifest(dir)
	if err != nil {
		return m, err
	}
	if digest, _, err := Digest(dir); err != nil || digest != m.Provenance.Model {
		return m, ErrDamagedModel
	}
	return m, nil
}

// PutModel moves a finished draft to a model's place. Unless it is to replace it, it leaves a whole
// model where it is: another machine was first, and that one may be in use.
func (s *Store) PutModel(key, draft string, m Manifest, replace bool) (err error) {
	dir := s.ModelDir(key)
	_ = os.Remove(filepath.Join(draft, seenName)) // a plugin has no say in that
	if m.Provenance.Model, _, err = Digest(draft); err == nil {
		err = WriteJSON(filepath.Join(draft, manifestName), m)
	}
	if err == nil && os.Rename(draft, dir) == nil {
		return nil
	}
	if _, damaged := ReadModel(dir); damaged == nil && !replace {
		return nil
	}
	if err != nil {
		return Unwritten(err)
	}
	return Unwritten(cmp.Or(os.RemoveAll(dir), os.Rename(draft, dir)))
}

// CheckModelFolder refuses, before any training, a folder that CopyModel surely would.
func CheckModelFolder(dir string) error {
	entries, _ := os.ReadDir(dir)
	if _, err := ReadManifest(dir); err != nil && len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder for the model", dir)
	}
	return nil
}

// CopyModel gives a user's folder a copy of a model, if there is one. It replaces nothing but our own
// files about the very same model.
func CopyModel(to, from string, m Manifest, seen Seen) error {
	describe := func(dir string) error {
		return Unwritten(cmp.Or(WriteJSON(filepath.Join(dir, seenName), seen), WriteJSON(filepath.Join(dir, manifestName), m)))
	}
	if entries, _ := os.ReadDir(to); len(entries) > 0 {
		digest, _, _ := Digest(to)
		if CheckModelFolder(to) != nil || digest != cmp.Or(m.Provenance.Model, Key(map[string]string{})) {
			return fmt.Errorf("%s holds another model; name another folder, or remove it", to)
		}
		return describe(to)
	}
	to = filepath.Clean(to)
	draft := filepath.Join(filepath.Dir(to), "."+filepath.Base(to)+".partial-"+attempt())
	defer os.RemoveAll(draft)
	err := os.MkdirAll(draft, 0o777)
	if err == nil && from != "" {
		err = os.CopyFS(draft, os.DirFS(from))
	}
	if err = cmp.Or(err, describe(draft)); err != nil {
		return Unwritten(err)
	}
	_ = os.Remove(to) // an empty folder may be there; if anything else is, Rename says so
	return Unwritten(os.Rename(draft, to))
}
