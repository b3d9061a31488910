package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/wordpiece"
)

// Fetch is Find, after downloading what the cache lacks. A broken download goes on where it
// stopped, in this call or the next, and a file is used only once its checksum is right.
func Fetch(ctx context.Context, model string, progress sdk.Progress) (string, error) {
	dir, err := Find(model)
	if !errors.Is(err, ErrNotFetched) {
		return dir, err
	}
	if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))) {
		return "", fmt.Errorf("%w, and HF_HUB_OFFLINE is set; unset it, or name a folder that holds the model", err)
	}
	r, err := parse(model)
	if err != nil {
		return "", err
	}
	if progress == nil {
		progress = func(int64, int64, string) {}
	}
	if dir, err = r.fetch(ctx, progress); err != nil {
		return "", fmt.Errorf("model %s: %w", model, err)
	}
	return dir, nil
}

func (r repository) fetch(ctx context.Context, progress sdk.Progress) (string, error) {
	config, err := stat(ctx, r.name, r.revision, encoder.ConfigFile)
	if errors.Is(err, errRefused) {
		return "", fmt.Errorf("no such folder, and %w; check the name, and set HF_TOKEN if the model is private", err)
	}
	if err != nil {
		return "", err
	}
	// Every file comes from one commit, even if the branch moves meanwhile.
	commit := config.commit
	dir := r.path("snapshots", commit)
	if err := r.store(ctx, config, dir, progress); err != nil {
		return "", fmt.Errorf("%s: %w", config.name, err)
	}
	if _, err := encoder.ReadConfig(dir); err != nil { // before gigabytes are fetched in vain
		return "", err
	}
	var files []remoteFile
	for _, name := range append(slices.Clone(wordpiece.FileNames), encoder.WeightsFile) {
		file, err := stat(ctx, r.name, commit, name)
		switch {
		case err == nil:
			files = append(files, file)
		case !errors.Is(err, errAbsent):
			return "", err
		case name == encoder.WeightsFile:
			return "", fmt.Errorf("it has no %s, the one weight format that is read; save it with save_pretrained and name that folder", name)
		default:
			if err := writeFile(r.path(".no_exist", commit, name), ""); err != nil {
				return "", err
			}
		}
	}
	for _, file := range files {
		if err := r.store(ctx, file, dir, progress); err != nil {
			return "", fmt.Errorf("%s: %w", file.name, err)
		}
	}
	if name := missing(dir); name != "" {
		return "", fmt.Errorf("it has no %s; choose a BERT or DistilBERT model", name)
	}
	if r.revision == commit {
		return dir, nil
	}
	return dir, writeFile(r.path("refs", r.revision), commit)
}

// store puts a file among the blobs, under the lock that the Python client takes, and links it
// into the snapshot.
func (r repository) store(ctx context.Context, file remoteFile, snapshot string, progress sdk.Progress) error {
	locks := filepath.Join(r.cache, ".locks", r.folder)
	for _, dir := range []string{locks, r.path("blobs"), snapshot} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	lock := flock.New(filepath.Join(locks, file.etag+".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	if blob := r.path("blobs", file.etag); !exists(blob) {
		report := func(done int64) { progress(done, file.size, "downloading "+r.name+"/"+file.name) }
		if err := retry(ctx, func() error { return file.download(ctx, blob, report) }); err != nil {
			return err
		}
	}
	err := os.Symlink(filepath.Join("..", "..", "blobs", file.etag), filepath.Join(snapshot, file.name))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(text), 0o666)
}
