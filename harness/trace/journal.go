package trace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/google/renameio/v2"
)

// A Journal is a trace file that grows a round at a time, so that a run can resume.
type Journal struct {
	// Trace holds all that the file does.
	Trace *Trace
	file  *os.File
	size  int64
}

// OpenJournal starts a trace file, or resumes it after its last whole record.
func OpenJournal(path string, subjects int, classes []string) (*Journal, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = encodeHeader(New(subjects, classes))
		err = renameio.WriteFile(path, data, 0o666)
	}
	if err != nil {
		return nil, err
	}
	t, size, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(t.Subjects) != subjects || !slices.Equal(t.Classes, classes) {
		return nil, fmt.Errorf("%s: is the trace of another collection", path)
	}
	if err := os.Truncate(path, int64(size)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return &Journal{Trace: t, file: file, size: int64(size)}, nil
}

// Append adds a round. It then survives the process; after Sync it survives the machine too.
func (j *Journal) Append(step Step) error {
	if err := j.write(encodeStep(step)); err != nil {
		return err
	}
	j.Trace.Add(step)
	return nil
}

// Finish marks the trace as whole, durably.
func (j *Journal) Finish() error {
	if j.Trace.Finished {
		return nil
	}
	if err := errors.Join(j.write(nil), j.Sync()); err != nil {
		return err
	}
	j.Trace.Finished = true
	return nil
}

// write leaves the end of the journal where it was if the disk is full, so the next try mends it.
func (j *Journal) write(record []byte) error {
	n, err := j.file.WriteAt(appendRecord(make([]byte, 0, len(record)+8), record), j.size)
	if err == nil {
		j.size += int64(n)
	}
	return err
}

// Sync makes the rounds so far durable.
func (j *Journal) Sync() error { return j.file.Sync() }

// Close releases the file.
func (j *Journal) Close() error { return j.file.Close() }
