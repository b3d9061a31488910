// Package finetune trains all the weights of a BERT classifier, as the Trainer of transformers
// would: AdamW, a linear schedule, and gradients clipped to norm 1.
//
// Every random choice is a function of the seed and the step. So a checkpoint needs only the weights
// and moments, and a training that is interrupted, given its examples in another order or run on
// more cores ends in the same model, bit for bit.
package finetune

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/renameio/v2"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/encoder"
	"earlymark/plugins/internal/tokenizer"
)

// Version changes whenever the models that this package trains do. Plugins make it part of their own.
const Version = "1"

// checkpointInterval is the most work that a kill can cost. Writing a checkpoint takes seconds.
const checkpointInterval = 5 * time.Minute

// A Job is one fine-tuning.
type Job struct {
	Settings
	// Base is the model to start from.
	Base *encoder.Model
	// Labels names the classes. KeepHead says that Base's classifier has the same, and goes on from it.
	Labels   []string
	KeepHead bool
	// Example gives each of Examples labelled texts on demand, since together they can be huge.
	Examples int
	Example  func(i int) encoder.Example
	Seed     int64
	Device   string
	Threads  int
	// Dir receives the checkpoints and then the model.
	Dir string
	// KeepEpochs also saves the model after each epoch but the last, in Dir/epoch-N.
	KeepEpochs bool
	// Annotate, if set, adds files to each model folder.
	Annotate func(dir string) error
	Progress sdk.Progress
}

// The streams of random numbers.
const (
	headStream = iota
	orderStream
	dropoutStream
)

func (j Job) random(stream, n int) *rand.PCG {
	state := sha256.Sum256(fmt.Append(nil, j.Seed, stream, n))
	return rand.NewPCG(binary.LittleEndian.Uint64(state[:]), binary.LittleEndian.Uint64(state[8:]))
}

// Run trains, from Dir's checkpoint if there is one, and leaves in Dir a folder that transformers
// loads. When ctx ends, it writes a checkpoint first.
func (j Job) Run(ctx context.Context) error {
	if j.Examples == 0 {
		return errors.New("there are no texts to train on")
	}
	t, err := j.start()
	if err != nil {
		return err
	}
	defer t.Close()
	sorted, identity := j.arrange()
	state := checkpoint{filepath.Join(j.Dir, checkpointFile), identity, t}
	if err := state.restore(); err != nil {
		return err
	}

	perEpoch := (j.Examples + j.Batch - 1) / j.Batch
	total, saved := perEpoch*j.Epochs, time.Now()
	var order []int
	for t.steps < total {
		if ctx.Err() != nil {
			return errors.Join(ctx.Err(), state.save())
		}
		epoch, position := t.steps/perEpoch, t.steps%perEpoch
		if order == nil || position == 0 {
			order = slices.Clone(sorted)
			rand.New(j.random(orderStream, epoch)).Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		}
		var batch []encoder.Example
		for _, i := range order[position*j.Batch : min((position+1)*j.Batch, len(order))] {
			batch = append(batch, j.Example(i))
		}
		if _, err := t.step(batch, j.rate(t.steps, total), j.random(dropoutStream, t.steps)); err != nil {
			return err
		}
		j.Progress(int64(t.steps), int64(total), fmt.Sprintf("epoch %d of %d, loss %.3f", epoch+1, j.Epochs, t.loss))
		if j.KeepEpochs && position == perEpoch-1 && t.steps < total {
			if err := j.save(t.weights, filepath.Join(j.Dir, fmt.Sprint("epoch-", epoch+1))); err != nil {
				return err
			}
		}
		if time.Since(saved) > checkpointInterval {
			if err := state.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	if err := j.save(t.weights, j.Dir); err != nil {
		return err
	}
	return state.remove()
}

// arrange orders the examples by their content, and returns a hash of them and of the settings.
func (j Job) arrange() (sorted []int, identity string) {
	hashes := make([]uint64, j.Examples)
	sorted = make([]int, j.Examples)
	var data []byte
	for i := range sorted {
		example := j.Example(i)
		data = binary.LittleEndian.AppendUint32(data[:0], uint32(example.Label))
		for _, id := range example.Tokens {
			data = binary.LittleEndian.AppendUint32(data, uint32(id))
		}
		sorted[i], hashes[i] = i, xxhash.Sum64(data)
	}
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Compare(hashes[a], hashes[b]) })
	data = fmt.Appendf(nil, "%s %v %q %v %d", Version, j.Settings, j.Labels, j.KeepHead, j.Seed)
	for _, i := range sorted {
		data = binary.LittleEndian.AppendUint64(data, hashes[i])
	}
	sum := sha256.Sum256(data)
	return sorted, hex.EncodeToString(sum[:])
}

// save writes a whole model folder, with the tokenizer of the base.
func (j Job) save(w *encoder.Weights, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, path := range tokenizer.Files(j.Base.Dir) {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := renameio.WriteFile(filepath.Join(dir, filepath.Base(path)), data, 0o644, renameio.WithTempDir(dir)); err != nil {
			return err
		}
	}
	if j.Annotate != nil {
		if err := j.Annotate(dir); err != nil {
			return err
		}
	}
	return w.Save(dir)
}
