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
	"earlymark/plugins/internal/sentence"
)

// An embedder takes posts to vectors. It starts the encoder only when the cache lacks one.
type embedder struct {
	options
	inputs  *concat.Builder
	cache   *embedcache.Cache
	model   *encoder.Model
	pooling encoder.Pooling
	digest  string // of the model's weights
	threads int
	running *encoder.Encoder
}

func (o options) openEmbedder(setup sdk.Setup, recipe sentence.Recipe) (*embedder, error) {
	o, err := o.following(recipe)
	if err != nil {
		return nil, err
	}
	e := &embedder{options: o, pooling: recipe.Pooling, threads: setup.Threads}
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
	identity := fmt.Sprintln(e.pooling, pretrained.Version, o.Precision, o.Device, e.digest, string(config))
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
		if e.running, err = e.model.Embedder(e.pooling, e.Runtime, e.threads); err != nil {
			return nil, err
		}
	}
	return e.running.Encode(ctx, inputs)
}

// stop frees the encoder, and leaves the vectors.
func (e *embedder) stop() (err error) {
	if e.running != nil {
		err, e.running = e.running.Close(), nil
	}
	return err
}

func (e *embedder) close() error { return errors.Join(e.stop(), e.cache.Close()) }
