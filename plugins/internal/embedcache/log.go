package embedcache

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"unsafe"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// A log is a file of records of one size: a key, a vector in little-endian float32, and a CRC-32
// of both. It only grows. A damaged record counts as absent, and the last for a key is the one used.
//
// Vectors are read in place, from a mapping of the file. So they are not on the heap: the system
// drops them when memory is short, and processes that train at once hold one copy between them.
type log struct {
	file       *os.File
	lock       *flock.Flock
	recordSize int64
	offsets    map[key]int64 // of the records before indexed
	indexed    int64
	segments   map[int64][]byte // the mappings, by their offset
}

// segmentRecords is how many records are mapped at a time. It is a multiple of any page size.
const segmentRecords = 1 << 16

func openLog(path string, width int) (*log, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	size := int64(len(key{}) + 4*width + crc32.Size)
	return &log{file: file, lock: flock.New(path), recordSize: size, offsets: map[key]int64{}, segments: map[int64][]byte{}}, nil
}

func (l *log) close() (err error) {
	for _, segment := range l.segments {
		err = errors.Join(err, unix.Munmap(segment))
	}
	return errors.Join(err, l.file.Close())
}

// unload takes what has been read off this process's account. It comes back when it is next used.
func (l *log) unload() {
	for _, segment := range l.segments {
		_ = unix.Madvise(segment, unix.MADV_DONTNEED) // only advice
	}
}

// end is where the whole records stop. A writer that was killed may have left part of one.
func (l *log) end() (int64, error) {
	info, err := l.file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size() - info.Size()%l.recordSize, nil
}

// catchUp indexes the records that any process has added.
func (l *log) catchUp() error {
	end, err := l.end()
	for ; err == nil && l.indexed < end; l.indexed += l.recordSize {
		var k key
		_, err = l.file.ReadAt(k[:], l.indexed)
		l.offsets[k] = l.indexed
	}
	return err
}

// read returns nil for a vector that is not there.
func (l *log) read(k key) (vector []float32, err error) {
	offset, ok := l.offsets[k]
	if !ok {
		return nil, nil
	}
	size := segmentRecords * l.recordSize
	start := offset - offset%size
	if l.segments[start] == nil {
		// It may reach past the end of the file, which grows into it.
		segment, err := unix.Mmap(int(l.file.Fd()), start, int(size), unix.PROT_READ, unix.MAP_SHARED)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.file.Name(), err)
		}
		l.segments[start] = segment
	}
	record := l.segments[start][offset-start:][:l.recordSize]
	body, sum := record[:len(record)-crc32.Size], record[len(record)-crc32.Size:]
	if key(body) != k || crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return nil, nil
	}
	body = body[len(k):] // Every processor that has the runtime is little-endian.
	return unsafe.Slice((*float32)(unsafe.Pointer(&body[0])), len(body)/4), nil
}

func (l *log) append(keys []key, vectors [][]float32) error {
	records := make([]byte, 0, len(keys)*int(l.recordSize))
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
