package submission

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
)

// In eRisk 2017 and 2018 a history came in ten chunks, and each was answered with a code for each subject.
const (
	lastChunk = 10

	wait, atRisk, notAtRisk = 0, 1, 2
)

// Writings are how many posts each subject has.
type Writings struct {
	path   string
	counts map[string]int
}

// ReadWritings reads lines of an id and a number.
func ReadWritings(path string) (*Writings, error) {
	w := &Writings{path, map[string]int{}}
	return w, readCodes(textfile.File{Path: path}, "an id and its number of writings", []int{collection.MaxRounds}, func(id string, n []int) error {
		w.counts[id] = n[0]
		return nil
	})
}

func (w *Writings) of(id string) (int, error) {
	n, known := w.counts[id]
	if !known {
		return 0, fmt.Errorf("subject %s is not in %s", textfile.Quote(id), w.path)
	}
	return n, nil
}

// chunkDelay is the organisers' formula. It is not always the number of posts released, and is 0 for under ten.
func chunkDelay(chunk, writings int) int {
	if chunk == lastChunk {
		return writings
	}
	return writings / lastChunk * chunk
}

// readChunks takes each subject's first code other than wait as final. A subject without one is a negative.
func (r *Run) readChunks(writings *Writings, truth collection.Truth) (*trace.Trace, error) {
	ids, t := newJoin(truth), trace.New(len(truth.IDs), nil)
	decided := make([]bool, len(truth.IDs))
	t.Rounds, r.Gap = 1, ""
	for chunk := 1; chunk <= lastChunk; chunk++ {
		f, sent := r.files[chunk]
		if t.Finished = sent; !sent {
			continue
		}
		listed := map[string]bool{}
		err := readCodes(f, "an id and 0 (wait), 1 (at risk) or 2 (not at risk)", []int{notAtRisk}, func(id string, code []int) error {
			i, known := ids.find(id)
			if listed[id] = true; !known || decided[i] || code[0] == wait {
				return nil
			}
			count, err := writings.of(id)
			if decided[i] = true; code[0] == atRisk {
				alert(t, i, chunkDelay(chunk, count))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		left := lo.Filter(truth.IDs, func(id string, i int) bool { return !decided[i] && !listed[id] })
		if len(left) > 0 && r.Gap == "" {
			r.Gap = fmt.Sprintf("%s: has no line for %s; as in the official script, that is no verdict", f.Path, textfile.Some(left))
		}
	}
	if slices.Contains(ids.seen, true) { // the answers may leave subjects out
		ids.seen = nil
	}
	return t, ids.check(r.Origin)
}

// readGlobal reads what the organisers' aggregator made of the chunks. One of its copies leaves a 2 for a 0.
func (r *Run) readGlobal(truth collection.Truth) (*trace.Trace, error) {
	ids, t := newJoin(truth), trace.New(len(truth.IDs), nil)
	t.Rounds, t.Finished = 1, true
	err := readCodes(r.files[0], "an id, a decision of 0 or 1, and a delay", []int{notAtRisk, collection.MaxRounds}, func(id string, n []int) error {
		if i, known := ids.find(id); known && n[0] == atRisk {
			alert(t, i, n[1])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, ids.check(r.Origin)
}

// readCodes reads lines of an id and some whole numbers, each up to its limit. Shape says so in words.
func readCodes(f textfile.File, shape string, limits []int, take func(id string, numbers []int) error) error {
	lines, err := linesOf(f)
	if err != nil {
		return err
	}
	seen, numbers := map[string]int{}, make([]int, len(limits))
	for line, cells := range lines {
		valid := len(cells) == 1+len(limits)
		for i := 0; valid && i < len(limits); i++ {
			numbers[i], valid = table.Whole(cells[1+i])
			valid = valid && numbers[i] >= 0 && numbers[i] <= limits[i]
		}
		if !valid {
			return textfile.Errorf(f.Path, line, "a line must have %s", shape)
		}
		if first := seen[cells[0]]; first > 0 {
			return textfile.Errorf(f.Path, line, "subject %s is on line %d too; list it once", textfile.Quote(cells[0]), first)
		}
		seen[cells[0]] = line
		if err := take(cells[0], numbers); err != nil {
			return textfile.Errorf(f.Path, line, "%w", err)
		}
	}
	return nil
}

// startsWithCodes reports whether a file is empty, or its first line has so many cells and a number in the second.
func startsWithCodes(f textfile.File, width int) bool {
	lines, err := linesOf(f)
	if err != nil {
		return false
	}
	for _, cells := range lines {
		return len(cells) == width && table.IsWhole(cells[1])
	}
	return true
}

// linesOf yields the cells of each line that has any, with its number.
func linesOf(f textfile.File) (iter.Seq2[int, []string], error) {
	f, err := load(f)
	if err != nil {
		return nil, err
	}
	text, err := f.Text()
	return func(yield func(int, []string) bool) {
		number := 0
		for line := range strings.Lines(string(text)) {
			cells := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
			if number++; len(cells) > 0 && !yield(number, cells) {
				return
			}
		}
	}, err
}
