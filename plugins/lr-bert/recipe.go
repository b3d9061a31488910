package lrbert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/hub"
	"earlymark/plugins/internal/sentence"
	"earlymark/plugins/internal/socialtext"
)

// The values of the option "pooling".
const (
	// auto takes a sentence-transformers model's own embeddings, and for any other model lastFour.
	auto     = "auto"
	lastFour = "last4"
)

// mayHaveRecipe spares the paper's model a question to the hub, so a cache of it alone works offline.
func (o options) mayHaveRecipe() bool { return o.Pooling == auto && o.Model != paperModel }

// recipe is how a training embeds texts. Scoring goes by the recipe that the training stored.
func (o options) recipe() (sentence.Recipe, error) {
	dir, err := hub.Find(o.Model)
	if err != nil || !o.mayHaveRecipe() {
		return sentence.Plain, err
	}
	r, err := sentence.Read(dir)
	return r, withRemedy(err)
}

func (o options) fetchRecipe(ctx context.Context, progress sdk.Progress) error {
	if !o.mayHaveRecipe() {
		return nil
	}
	if err := hub.FetchAlso(ctx, o.Model, sentence.FileNames, progress); err != nil {
		return withRemedy(err)
	}
	_, err := o.recipe()
	return err
}

// recipeFiles lists those that dir holds.
func (o options) recipeFiles(dir string) (paths []string) {
	for _, name := range sentence.FileNames(dir) {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil && o.mayHaveRecipe() {
			paths = append(paths, path)
		}
	}
	return paths
}

func withRemedy(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; to do without the model's own embeddings, set pooling = %q", err, lastFour)
}

// following returns the options that shape inputs as a recipe asks.
func (o options) following(r sentence.Recipe) (options, error) {
	o.MaxTokens, o.Prefix = min(o.MaxTokens, cmp.Or(r.MaxTokens, o.MaxTokens)), cmp.Or(o.Prefix, r.Prefix)
	if r.Lowercase {
		o.Preprocess, o.Prefix = o.Preprocess|socialtext.Lower, strings.ToLower(o.Prefix)
	}
	if r.SkipsPrefix && o.Prefix != "" {
		return o, withRemedy(errors.New(o.Model + " leaves a prefix out of its pooling, which earlymark cannot do"))
	}
	return o, nil
}
