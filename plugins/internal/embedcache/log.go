package embedcache

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"

	"github.com/gofrs/flock"
)

// A log is a file of records of one size: a key, a vector in little-endian float32, and a CRC-32
// of both. It only grows. A damaged record counts as absent, and the last for a key is the one used.
type log struct {
	file    *os.File
	lock    *flock.Flock
	record  []byte        // room for one
	offsets map[key]int64 // of the records before indexed
	indexed int64
}

func openLog(path string, width int) (*log, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	record := make([]byte, len(key{})+4*width+crc32.Size)
	return &log{file: file, lock: flock.New(path), record: record, offsets: map[key]int64{}}, nil
}

func (l *log) close() error { return l.file.Close() }

// end is where the whole records stop. A writer that was killed may have left part of one.
func (l *log) end() (int64, error) {
	info, err := l.file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size() - info.Size()%int64(len(l.record)), nil
}

// catchUp indexes the records that any process has added.
func (l *log) catchUp() error {
	end, err := l.end()
	for ; err == nil && l.indexed < end; l.indexed += int64(len(l.record)) {
		var k key
		_, err = l.file.ReadAt(k[:], l.indexed)
		l.offsets[k] = l.indexed
	}
	return err
}

// read returns nil for a vector that is not there.
func (l *log) read(k key) []float32 {
	offset, ok := l.offsets[k]
	if !ok {
		return nil
	}
	_, err := l.file.ReadAt(l.record, offset)
	body, sum := l.record[:len(l.record)-crc32.Size], l.record[len(l.record)-crc32.Size:]
	if err != nil || key(body) != k || crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return nil
	}
	body = body[len(k):]
	vector := make([]float32, len(body)/4)
	for f := range vector {
		vector[f] = math.Float32frombits(binary.LittleEndian.Uint32(body[4*f:]))
	}
	return vector
}

func (l *log) append(keys []key, vectors [][]float32) error {
	records := make([]byte, 0, len(keys)*len(l.record))
	for i, k := range keys {
		start := len(records)
		records = append(records, k[:]...)
		for _, x := range vectors[i] {
			records = binary.LittleEndian.AppendUint32(records, math.Float32bits(x))
		}
		records = binary.LittleEndian.AppendUint32(records, crc32.ChecksumIEEE(records[start:]))
	}
	if err := l.lock.Lock(); err != nil {
		return fmt.Errorf("%s: %w", l.file.Name(), err)
	}
	end, err := l.end()
	if err == nil {
		_, err = l.file.WriteAt(records, end)
	}
	return errors.Join(err, l.lock.Unlock())
}
