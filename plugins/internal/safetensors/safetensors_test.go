package safetensors

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "w.safetensors")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func file(header string, halves ...uint16) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), bytesOf(halves))
}

func read(path string, n int) ([]float32, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	data := make([]float32, n)
	return data, f.Read("x", data)
}

func TestWrittenFileReadsBackAndAnyCutIsRefused(t *testing.T) {
	path, want := write(t, nil), []float32{1, -2, 3.5, 0, 1e-9, 7}
	if err := Write(path, []Tensor{{"a", []int{1}, []float32{9}}, {"x", []int{2, 3}, want}}, map[string]string{"k": "v"}); err != nil {
		t.Fatal(err)
	}
	if got, err := read(path, 6); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	whole, _ := os.ReadFile(path)
	for n := range whole {
		if _, err := Open(write(t, whole[:n])); err == nil {
			t.Errorf("opened the first %d of %d bytes", n, len(whole))
		}
	}
}

func TestHalfPrecision(t *testing.T) {
	infinity := float32(math.Inf(1))
	for kind, c := range map[string]struct {
		halves []uint16
		want   []float32
	}{
		"F16":  {[]uint16{0x3c00, 0xc100, 0x0001, 0x7c00}, []float32{1, -2.5, 0x1p-24, infinity}},
		"BF16": {[]uint16{0x3f80, 0xc020, 0, 0x7f80}, []float32{1, -2.5, 0, infinity}},
	} {
		got, err := read(write(t, file(`{"x":{"dtype":"`+kind+`","shape":[4],"data_offsets":[0,8]}}`, c.halves...)), 4)
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v", kind, got, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for want, data := range map[string][]byte{
		"no header":      []byte("version https://git-lfs.github.com/spec/v1\n"),
		"fill its shape": file(`{"x":{"dtype":"F32","shape":[2],"data_offsets":[0,4]}}`, 0, 0),
		"has type I8":    file(`{"x":{"dtype":"I8","shape":[2],"data_offsets":[0,2]}}`, 0),
		"no tensor x":    file(`{}`),
	} {
		if _, err := read(write(t, data), 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
