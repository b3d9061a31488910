package trace

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"

	"github.com/google/renameio/v2"
)

// A trace file is this line and then records: a JSON header, the steps, and an empty record once
// the trace is finished. A record is its length, its bytes, and the CRC-32C of both. Numbers are
// little-endian, 32 bits but for the scores.
const (
	magicName = "earlymark trace "
	magic     = magicName + "1\n"
	// magicWithHorizon keeps a release that knows no horizon from taking its gaps for rounds, or a delay of 0 for 1.
	magicWithHorizon = magicName + "2\n"
)

type header struct {
	Subjects int      `json:"subjects"`
	Classes  []string `json:"classes,omitempty"`
	Horizon  Horizon  `json:"horizon,omitzero"`
	AtOnce   []int    `json:"at_once,omitempty"`
}

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	le         = binary.LittleEndian
	errDamaged = errors.New("not a trace file, or damaged; delete it and repeat the run")
)

// Read loads a trace file as far as its records are whole; Finished tells whether that was all.
func Read(path string) (*Trace, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, _, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Write stores a trace at once: the file is there whole or not at all.
func Write(path string, t *Trace) error { return renameio.WriteFile(path, t.Encode(), 0o666) }

// Encode gives the bytes of the trace's file. Equal traces give equal bytes.
func (t *Trace) Encode() []byte {
	steps, size := t.Steps(), 8
	for _, step := range steps {
		size += 8 + step.size()
	}
	data := slices.Grow(encodeHeader(t), size)
	for _, step := range steps {
		data = appendRecord(data, encodeStep(step))
	}
	if t.Finished {
		data = appendRecord(data, nil)
	}
	return data
}

func encodeHeader(t *Trace) []byte {
	head := header{Subjects: len(t.Subjects), Classes: t.Classes, Horizon: t.Horizon}
	for subject, h := range t.Subjects {
		if h.AtOnce {
			head.AtOnce = append(head.AtOnce, subject)
		}
	}
	text, _ := json.Marshal(head) // numbers and strings always marshal
	if t.Horizon.Posts > 0 || head.AtOnce != nil {
		return appendRecord([]byte(magicWithHorizon), text)
	}
	return appendRecord([]byte(magic), text)
}

func (s Step) size() int { return 12 + 4*len(s.Subjects) + 4*len(s.Alerts) + 8*len(s.Scores) }

func encodeStep(step Step) []byte {
	data := make([]byte, 0, step.size())
	for _, list := range [][]int{{step.Round, len(step.Subjects), len(step.Alerts)}, step.Subjects, step.Alerts} {
		for _, n := range list {
			data = le.AppendUint32(data, uint32(n))
		}
	}
	for _, score := range step.Scores {
		data = le.AppendUint64(data, math.Float64bits(score))
	}
	return data
}

func appendRecord(data, record []byte) []byte {
	start := len(data)
	data = append(le.AppendUint32(data, uint32(len(record))), record...)
	return le.AppendUint32(data, crc32.Checksum(data[start:], castagnoli))
}

func cutRecord(data []byte) (record, rest []byte, whole bool) {
	if len(data) < 8 || int(le.Uint32(data)) > len(data)-8 {
		return nil, data, false
	}
	end := 4 + int(le.Uint32(data))
	if crc32.Checksum(data[:end], castagnoli) != le.Uint32(data[end:]) {
		return nil, data, false
	}
	return data[4:end], data[end+4:], true
}

// decode also returns how many bytes were whole records.
func decode(data []byte) (*Trace, int, error) {
	rest, known := bytes.CutPrefix(data, []byte(magic))
	if !known {
		rest, known = bytes.CutPrefix(data, []byte(magicWithHorizon))
	}
	if !known && bytes.HasPrefix(data, []byte(magicName)) {
		return nil, 0, errors.New("written by a newer earlymark; upgrade to read it")
	}
	record, rest, whole := cutRecord(rest)
	var head header
	if !known || !whole || json.Unmarshal(record, &head) != nil || head.Subjects < 0 || head.Subjects > maxSubjects {
		return nil, 0, errDamaged
	}
	t := New(head.Subjects, head.Classes)
	t.Horizon = head.Horizon
	for _, subject := range head.AtOnce {
		if subject < 0 || subject >= head.Subjects {
			return nil, 0, errDamaged
		}
		t.Subjects[subject].AtOnce = true
	}
	var steps []rawStep
	for !t.Finished {
		if record, rest, whole = cutRecord(rest); !whole {
			break
		}
		if t.Finished = len(record) == 0; t.Finished {
			break
		}
		step, valid := cutStep(record, t.Width())
		if !valid || step.round <= t.Rounds {
			return nil, 0, errDamaged
		}
		steps, t.Rounds = append(steps, step), step.round
	}
	if !t.reserve(steps) {
		return nil, 0, errDamaged
	}
	var step Step
	for _, raw := range steps {
		raw.decode(&step)
		t.Add(step)
	}
	return t, len(data) - len(rest), nil
}

// maxSubjects keeps a damaged header from taking all memory.
const maxSubjects = 50_000_000

// A rawStep is a step's record, cut into its lists.
type rawStep struct {
	round                    int
	subjects, alerts, scores []byte
}

func cutStep(record []byte, width int) (step rawStep, valid bool) {
	if len(record) < 12 {
		return step, false
	}
	round, scored, alerts := int(le.Uint32(record)), int(le.Uint32(record[4:])), int(le.Uint32(record[8:]))
	if record = record[12:]; len(record) != 4*(scored+alerts)+8*scored*width {
		return step, false
	}
	return rawStep{round, record[:4*scored], record[4*scored:][:4*alerts], record[4*(scored+alerts):]}, true
}

// reserve gives each history the room that it will need, out of one block: growing them one by one
// takes longer than all the rest of reading. It is false if a step names a subject that is not there.
func (t *Trace) reserve(steps []rawStep) bool {
	posts, scores := make([]int, len(t.Subjects)), 0
	for _, step := range steps {
		for scored, list := range [][]byte{step.alerts, step.subjects} {
			for ; len(list) >= 4; list = list[4:] {
				subject := int(le.Uint32(list))
				if subject >= len(posts) {
					return false
				}
				posts[subject] += scored
			}
		}
		scores += len(step.scores) / 8
	}
	block := make([]float64, scores)
	for subject, n := range posts {
		if n *= t.Width(); n > 0 {
			t.Subjects[subject].Scores, block = block[:0:n], block[n:]
		}
	}
	return true
}

func (raw rawStep) decode(step *Step) {
	subjects := func(list []int, data []byte) []int {
		for ; len(data) >= 4; data = data[4:] {
			list = append(list, int(le.Uint32(data)))
		}
		return list
	}
	scores := step.Scores[:0]
	for data := raw.scores; len(data) >= 8; data = data[8:] {
		scores = append(scores, math.Float64frombits(le.Uint64(data)))
	}
	*step = Step{raw.round, subjects(step.Subjects[:0], raw.subjects), scores, subjects(step.Alerts[:0], raw.alerts)}
}
