package server

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/google/renameio/v2"

	"earlymark/harness/textfile"
)

// A clock file is this line and then a line for each event: how many rounds the team had fetched,
// and the time in milliseconds since 1970. The lines are of one width, so that the next overwrites
// whatever a crash or a full disk left of the last.
const (
	clockName   = "earlymark rounds "
	clockHeader = clockName + "1\n"
	clockLine   = "%010d %015d\n"
	clockWidth  = 27
)

// A clock keeps what a team's traces do not: which round it has fetched, and when it played.
type clock struct {
	fetched     int
	first, last time.Time
	file        *os.File
	size        int64
}

func openClock(path string) (*clock, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(clockHeader)
		err = renameio.WriteFile(path, text, 0o600)
	}
	if err != nil {
		return nil, textfile.Plain(err)
	}
	lines, known := bytes.CutPrefix(text, []byte(clockHeader))
	switch {
	case !known && bytes.HasPrefix(text, []byte(clockName)):
		return nil, fmt.Errorf("%s: written by a newer earlymark; upgrade to read it", path)
	case !known:
		return nil, fmt.Errorf("%s: not a file that earlymark wrote", path)
	}
	c := &clock{size: int64(len(clockHeader))}
	for ; len(lines) >= clockWidth; lines = lines[clockWidth:] {
		var fetched int
		var at int64
		if _, err := fmt.Sscanf(string(lines[:clockWidth]), "%d %d\n", &fetched, &at); err != nil {
			break
		}
		c.note(fetched, at)
	}
	c.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	return c, err
}

func (c *clock) note(fetched int, at int64) {
	if c.last = time.UnixMilli(at).UTC(); c.first.IsZero() {
		c.first = c.last
	}
	c.fetched, c.size = fetched, c.size+clockWidth
}

func (c *clock) write(fetched int, durably bool) error {
	now := time.Now().UnixMilli()
	_, err := c.file.WriteAt(fmt.Appendf(nil, clockLine, fetched, now), c.size)
	if err == nil && durably {
		err = c.file.Sync()
	}
	if err == nil {
		c.note(fetched, now)
	}
	return err
}

// fetch records, durably, that the team has been handed a round.
func (c *clock) fetch(round int) error { return c.write(round, true) }

// tick records the time of an answer. To lose that is no reason to refuse the answer.
func (c *clock) tick() { _ = c.write(c.fetched, false) }

// elapsed runs from the first round's GET to the latest new round or answer.
func (c *clock) elapsed() time.Duration { return c.last.Sub(c.first) }
