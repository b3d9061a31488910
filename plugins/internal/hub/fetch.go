package hub

import (
	"cmp"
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

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/tokenizer"
)

// Fetch is Find, after downloading what the cache lacks, and it pins the model. A broken download
// goes on where it stopped, in this call or the next, and a file is used only once its checksum is right.
func Fetch(ctx context.Context, model string, progress sdk.Progress) (string, error) {
	if exists(model) {
		return Find(model)
	}
	r, err := parse(model)
	if err != nil {
		return "", err
	}
	dir, err := Find(model)
	if errors.Is(err, ErrNotFetched) {
		if enabled("HF_HUB_OFFLINE") {
			return "", fmt.Errorf("%w, and HF_HUB_OFFLINE is set; unset it, or name a folder that holds the model", err)
		}
		if dir, err = r.fetch(ctx, progress, true); err != nil {
			err = fmt.Errorf("model %s: %w", model, err)
		}
	}
	if err != nil {
		return "", err
	}
	return dir, r.pin(filepath.Base(dir))
}

// FetchAlso adds files to a model that is fetched, unless the cache has them or knows that the
// model has none such. It asks for the names again after each, since one file may name others.
func FetchAlso(ctx context.Context, model string, names func(dir string) []string, progress sdk.Progress) error {
	dir, err := Find(model)
	if err != nil || exists(model) {
		return err
	}
	d := download{commit: filepath.Base(dir)}
	if d.repository, err = parse(model); err != nil {
		return err
	}
	for {
		wanted := slices.DeleteFunc(names(dir), func(name string) bool { return d.settled(d.commit, name) })
		if len(wanted) == 0 {
			return nil
		}
		if enabled("HF_HUB_OFFLINE") {
			return fmt.Errorf("model %s: the cache does not say whether it has a %s, and HF_HUB_OFFLINE is set", model, wanted[0])
		}
		if d.client, err = newClient(progress); err != nil {
			return err
		}
		if err := d.get(ctx, wanted[0]); err != nil && !errors.Is(err, errAbsent) {
			return fmt.Errorf("model %s: %w", model, err)
		}
	}
}

// FetchTokenizer downloads a model but for its weights, and returns the folder.
func FetchTokenizer(ctx context.Context, model string, progress sdk.Progress) (string, error) {
	r, err := parse(model)
	if err != nil {
		return "", err
	}
	return r.fetch(ctx, progress, false)
}

func (r repository) fetch(ctx context.Context, progress sdk.Progress, weights bool) (string, error) {
	c, err := newClient(progress)
	if err != nil {
		return "", err
	}
	pinned := readRef(r.pinPath())
	config, err := c.stat(ctx, r.name, cmp.Or(pinned, r.revision), encoder.ConfigFile)
	switch {
	case errors.Is(err, errAbsent) && pinned != "":
		return "", fmt.Errorf("it is pinned to commit %s, and %w; delete %s to take the latest", pinned, err, r.pinPath())
	case errors.Is(err, errRefused):
		return "", fmt.Errorf("no such folder, and %w; check the name, and set HF_TOKEN or run `hf auth login` if the model is private", err)
	case err != nil:
		return "", err
	}
	// Every file comes from one commit, even if the branch moves meanwhile.
	d := download{r, c, config.commit}
	dir := r.path("snapshots", d.commit)
	if err := d.store(ctx, config); err != nil {
		return "", fmt.Errorf("%s: %w", config.name, err)
	}
	if _, err := encoder.ReadConfig(dir); err != nil { // before gigabytes are fetched in vain
		return "", err
	}
	for _, name := range tokenizer.FileNames {
		if err := d.get(ctx, name); err != nil && !errors.Is(err, errAbsent) {
			return "", err
		}
	}
	if !tokenizer.HasVocabulary(dir) {
		return "", fmt.Errorf("it has no %s; load it in transformers, save it with save_pretrained and name that folder", tokenizer.Vocabularies)
	}
	if weights {
		err = d.getWeights(ctx, dir)
	}
	return dir, err
}

// A download brings files of one commit into the cache.
type download struct {
	repository
	client *client
	commit string
}

func (d download) getWeights(ctx context.Context, dir string) error {
	if err := d.get(ctx, encoder.WeightsFile); !errors.Is(err, errAbsent) {
		return err
	}
	if err := d.get(ctx, encoder.IndexFile); errors.Is(err, errAbsent) {
		return fmt.Errorf("it has no %s, the one weight format that is read; save it with save_pretrained and name that folder", encoder.WeightsFile)
	} else if err != nil {
		return err
	}
	shards, err := weightFiles(dir)
	for i := 0; err == nil && i < len(shards); i++ {
		err = d.get(ctx, filepath.Base(shards[i]))
	}
	return err
}

// get stores a file or, like the Python client, records that the commit has none.
func (d download) get(ctx context.Context, name string) error {
	file, err := d.client.stat(ctx, d.name, d.commit, name)
	if err == nil {
		err = d.store(ctx, file)
	} else if errors.Is(err, errAbsent) {
		err = cmp.Or(writeFile(d.path(".no_exist", d.commit, name), ""), err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// store puts a file among the blobs, under the lock that the Python client takes, and links it
// into the snapshot.
func (d download) store(ctx context.Context, file remoteFile) error {
	locks, link := filepath.Join(d.cache, ".locks", d.folder), d.path("snapshots", d.commit, file.name)
	for _, dir := range []string{locks, d.path("blobs"), filepath.Dir(link)} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	lock := flock.New(filepath.Join(locks, file.etag+".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	if blob := d.path("blobs", file.etag); !exists(blob) {
		report := func(done int64) { d.client.progress(done, file.size, "downloading "+d.name+"/"+file.name) }
		if err := d.client.retry(ctx, func() error { return d.client.download(ctx, file, blob, report) }); err != nil {
			return err
		}
	}
	err := os.Symlink(strings.Repeat("../", strings.Count(file.name, "/"))+blobsLink+file.etag, link)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
