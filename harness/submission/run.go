package submission

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
)

// A Run is one submission, in one file or in many.
type Run struct {
	Name, Team string
	// Origin is the path of its first file.
	Origin string
	// Gap tells, once the run is read, of the first chunk answer that leaves out undecided subjects.
	Gap string

	form form
	// root is the folder or archive that the user named, or the folder of a file that was named itself.
	root string
	// Files of one form in one dir with one key are one run. They are kept by chunk or by round.
	dir, key string
	files    map[int]textfile.File
	err      error
}

type form int

const (
	whole  form = iota // one table
	chunks             // ORG_1.txt to ORG_10.txt
	global             // ORG_global.txt
	rounds             // run_R_round_N.json
)

var (
	chunkName  = regexp.MustCompile(`^(.+)_0?([1-9]|10)$`)
	globalName = regexp.MustCompile(`(?i)^(.+)[._]global$`)
	roundName  = regexp.MustCompile(`(?i)^run_?(\d+)_round_?(\d{1,6})$`)
)

// formOf also looks into a file named like a chunk's, since a decision log may be called run_1.txt too.
func formOf(f textfile.File) (_ form, key string, number int) {
	stem := textfile.Stem(f.Path)
	if match := roundName.FindStringSubmatch(stem); match != nil {
		number, _ = strconv.Atoi(match[2]) // they are few digits
		return rounds, match[1], number
	}
	if match := chunkName.FindStringSubmatch(stem); match != nil && startsWithCodes(f, 2) {
		number, _ = strconv.Atoi(match[2])
		return chunks, match[1], number
	}
	if match := globalName.FindStringSubmatch(stem); match != nil && startsWithCodes(f, 3) {
		return global, match[1], 0
	}
	return whole, stem, 0
}

// mayContinue reports whether another run has this one's name, and only such chunks or rounds as this one lacks.
// All teams' rounds have the same names, so those are compared within a team.
func (r *Run) mayContinue(other *Run) bool {
	if r.form != other.form || !strings.EqualFold(r.key, other.key) || r.form == rounds && r.Team != other.Team {
		return false
	}
	for number := range r.files {
		if _, both := other.files[number]; both {
			return false
		}
	}
	return true
}

// lacking lists the numbers in a range for which the run has no file.
func (r *Run) lacking(first, last int) (numbers []string) {
	for n := first; n <= last; n++ {
		if _, has := r.files[n]; !has {
			numbers = append(numbers, strconv.Itoa(n))
		}
	}
	return numbers
}

// A Reading says how runs are read.
type Reading struct {
	// Table reads a run that is one table.
	Table   func(path string, columns table.Columns, truth collection.Truth) (*trace.Trace, error)
	Columns table.Columns
	// Writings may be nil, unless there are chunk answers or saved rounds.
	Writings *Writings
	// Scores says that a schedule will decide, as for [ReadScores].
	Scores bool
}

// ErrNoWritings is the fault of chunk answers or saved rounds without [Writings].
var ErrNoWritings = errors.New("chunk answers and saved rounds need each subject's number of writings; give that file with --writings")

// Read gives the run's trace.
func (r *Run) Read(how Reading, truth collection.Truth) (t *trace.Trace, err error) {
	switch {
	case r.err != nil:
		return nil, r.err
	case r.form == whole && how.Scores:
		return ReadScores(r.Origin, how.Columns, truth)
	case r.form == whole:
		return how.Table(r.Origin, how.Columns, truth)
	case r.form == chunks && how.Writings == nil && len(r.files) == 1: // it may as well be a broken log
		return how.Table(r.Origin, how.Columns, truth)
	case r.form != global && how.Writings == nil:
		return nil, fmt.Errorf("%s: %w", r.Origin, ErrNoWritings)
	case r.form == chunks:
		t, err = r.readChunks(how.Writings, truth)
	case r.form == global:
		t, err = r.readGlobal(truth)
	default:
		t, err = r.readRounds(how, truth)
	}
	if err == nil && how.Scores {
		err = checkScores(r.Origin, t, truth)
	}
	return t, err
}

// load reads a file, unless it came out of an archive.
func load(f textfile.File) (textfile.File, error) {
	if f.Data != nil {
		return f, nil
	}
	return textfile.Load(f.Path, table.MaxFile, nil)
}

// alert records an alert with a delay, which may be 0.
func alert(t *trace.Trace, subject, delay int) {
	t.Subjects[subject].Alert, t.Subjects[subject].AtOnce = max(1, delay), delay == 0
	t.Rounds = max(t.Rounds, delay, 1)
}
