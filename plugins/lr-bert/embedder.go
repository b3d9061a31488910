package lrbert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/concat"
	"earlymark/plugins/internal/embedcache"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/hub"
	"earlymark/plugins/internal/pretrained"
)

// An embedder takes posts to vectors. It starts the encoder only when the cache lacks one.
type embedder struct {
	options
	inputs  *concat.Builder
	cache   *embedcache.Cache
	model   *encoder.Model
	digest  string // of the model's weights
	threads int
	running *encoder.Encoder
}

func openEmbedder(setup sdk.Setup) (*embedder, error) {
	o, err := decode(setup.Config)
	if err != nil {
		return nil, err
	}
	e := &embedder{options: o, threads: setup.Threads}
	if e.model, e.inputs, err = o.Open(o.Model); err != nil {
		return nil, err
	}
	if e.digest, err = hub.Digest(e.model.Dir); err != nil {
		return nil, err
	}
	config, err := os.ReadFile(filepath.Join(e.model.Dir, encoder.ConfigFile))
	if err != nil {
		return nil, err
	}
	// The cache goes by token ids, so the tokenizer and the options that shape a text need no part here.
	identity := fmt.Sprintln("last four layers", pretrained.Version, o.Precision, o.Device, e.digest, string(config))
	e.cache, err = embedcache.Open(cmp.Or(setup.CacheDir, setup.ScratchDir), identity, e.model.Width, e.encode)
	if err == nil {
		e.cache.OnReuse = setup.UsedCache
	}
	return e, err
}

func (e *embedder) hasWeights(digest string) bool {
	return digest == e.digest || hub.HasXetHash(e.model.Dir, digest)
}

func (e *embedder) encode(ctx context.Context, inputs [][]int32) (vectors [][]float32, err error) {
	if e.running == nil {
		if e.running, err = e.model.Embedder(encoder.LastFour, e.Runtime, e.threads); err != nil {
			return nil, err
		}
	}
	return e.running.Encode(ctx, inputs)
}

func (e *embedder) close() error {
	if e.running == nil {
		return e.cache.Close()
	}
	return errors.Join(e.running.Close(), e.cache.Close())
}
