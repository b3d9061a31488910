// Package safetensors reads and writes the weight files of Hugging Face models.
//
// Opening a file reads only its header, and checks every tensor against the file's size, so that a
// cut download is an error here and not a crash in the runtime.
package safetensors

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/google/renameio/v2"
)

const (
	metadataKey = "__metadata__"
	maxHeader   = 100 << 20 // the format's own limit
)

// floatBytes gives the size of an element for the types that Read takes.
var floatBytes = map[string]int64{"F32": 4, "F16": 2, "BF16": 2}

// An Entry describes a tensor in a file.
type Entry struct {
	Type  string `json:"dtype"`
	Shape []int  `json:"shape"`
	// Span is where the bytes start and end: in a [File], from the start of the file.
	Span [2]int64 `json:"data_offsets"`
	// Path is the file that holds them, which differs between the shards of a model.
	Path string `json:"-"`
}

// Size is the number of elements of a tensor with this shape.
func Size(shape []int) int {
	size := 1
	for _, n := range shape {
		size *= n
	}
	return size
}

// A File is the table of contents of a safetensors file, or of all the shards that an index lists.
type File struct {
	Path     string
	Entries  map[string]Entry
	Metadata map[string]string
}

// Open reads the header of a file.
func Open(path string) (*File, error) {
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	info, err := r.Stat()
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Entries: map[string]Entry{}}
	if err := f.readHeader(r, info.Size()); err != nil {
		return nil, fmt.Errorf("%s: not a whole safetensors file (%w); download or save it again", path, err)
	}
	return f, nil
}

func (f *File) readHeader(r io.Reader, size int64) error {
	var length int64
	if binary.Read(r, binary.LittleEndian, &length) != nil || length < 0 || length > min(size-8, maxHeader) {
		return errors.New("no header")
	}
	var header map[string]json.RawMessage
	if err := json.NewDecoder(io.LimitReader(r, length)).Decode(&header); err != nil {
		return err
	}
	start := 8 + length
	for name, text := range header {
		if name == metadataKey {
			if err := json.Unmarshal(text, &f.Metadata); err != nil {
				return err
			}
			continue
		}
		var e Entry
		if err := json.Unmarshal(text, &e); err != nil {
			return err
		}
		if e.Span[0] < 0 || e.Span[1] < e.Span[0] || e.Span[1] > size-start {
			return fmt.Errorf("%s lies beyond its end", name)
		}
		if width, ok := floatBytes[e.Type]; ok && width*int64(Size(e.Shape)) != e.Span[1]-e.Span[0] {
			return fmt.Errorf("%s does not fill its shape", name)
		}
		e.Path, e.Span = f.Path, [2]int64{start + e.Span[0], start + e.Span[1]}
		f.Entries[name] = e
	}
	return nil
}

// Read fills a slice with a tensor of just that many floats, widening half precision.
func (f *File) Read(name string, into []float32) error {
	e, ok := f.Entries[name]
	switch {
	case !ok || Size(e.Shape) != len(into):
		return fmt.Errorf("%s: no tensor %s of %d numbers", f.Path, name, len(into))
	case floatBytes[e.Type] == 0:
		return fmt.Errorf("%s: %s has type %s; save the model as F32, F16 or BF16", f.Path, name, e.Type)
	}
	r, err := os.Open(e.Path)
	if err != nil {
		return err
	}
	defer r.Close()
	if e.Type == "F32" {
		_, err := r.ReadAt(bytesOf(into), e.Span[0])
		return err
	}
	halves := make([]uint16, len(into))
	if _, err := r.ReadAt(bytesOf(halves), e.Span[0]); err != nil {
		return err
	}
	widen := fromFloat16
	if e.Type == "BF16" {
		widen = func(h uint16) float32 { return math.Float32frombits(uint32(h) << 16) }
	}
	for i, h := range halves {
		into[i] = widen(h)
	}
	return nil
}

func fromFloat16(h uint16) float32 {
	sign, magnitude := uint32(h&0x8000)<<16, uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 { // infinity or NaN
		return math.Float32frombits(sign | magnitude | 0x7f800000)
	}
	return math.Float32frombits(sign|magnitude) * 0x1p112 // the difference of the exponents' biases
}

// A Tensor is a named array of floats.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// Write saves tensors, atomically.
func Write(path string, tensors []Tensor, metadata map[string]string) error {
	header := map[string]any{metadataKey: metadata}
	var end int64
	for _, t := range tensors {
		start := end
		end += 4 * int64(len(t.Data))
		header[t.Name] = Entry{Type: "F32", Shape: t.Shape, Span: [2]int64{start, end}}
	}
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	for len(text)%8 != 0 { // aligns the numbers for those who map the file
		text = append(text, ' ')
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // The error that matters has been returned.
	w := bufio.NewWriter(file)
	_, _ = w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)) // Flush reports errors.
	for _, t := range tensors {
		_, _ = w.Write(bytesOf(t.Data))
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// bytesOf views numbers as bytes. The format is little-endian, like every machine that ONNX Runtime
// is built for.
func bytesOf[T float32 | uint16](xs []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(xs))), len(xs)*int(unsafe.Sizeof(xs[0])))
}
