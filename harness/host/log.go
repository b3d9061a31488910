package host

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"earlymark/harness/sdk"
)

const (
	maxPending = 1 << 20  // bytes held between two writes to the file; older ones are dropped
	maxLog     = 16 << 20 // bytes after which only the end of the output is still kept
	tailLines  = 12
)

// A log takes a plugin's output to a file. It holds each line back for a moment, because removing
// quoted posts takes a pass over all that were sent, and that pays only for many lines at once.
type log struct {
	reading sync.WaitGroup // done when the plugin's output has ended
	keep    bool           // posts stay in

	mu      sync.Mutex
	sent    [][]string
	pending []byte
	dropped int
	timer   *time.Timer // non-nil while a flush is due
	pause   time.Duration

	flushing sync.Mutex
	file     *os.File
	written  int
	tail     []string
}

func openLog(path string, keepPosts bool) (*log, error) {
	l := &log{keep: keepPosts, pause: 200 * time.Millisecond}
	if path == "" {
		return l, nil
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		l.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	}
	return l, err
}

// conceal notes posts that the plugin is about to see.
func (l *log) conceal(posts []sdk.Post) {
	if l.keep {
		return
	}
	texts := make([]string, 0, len(posts))
	note := func(title, text string) {
		if title != "" {
			texts = append(texts, title)
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	for i := range posts {
		note(posts[i].Title, posts[i].Text)
		for _, m := range posts[i].Context {
			note(m.Title, m.Text)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sent = append(l.sent, texts)
}

// scrub removes what a text quotes of the posts sent so far.
func (l *log) scrub(text string) string {
	l.mu.Lock()
	sent := l.sent
	l.mu.Unlock()
	return withoutPosts(text, sent)
}

func (l *log) Write(output []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = append(l.pending, output...)
	if extra := len(l.pending) - maxPending; extra > 0 {
		l.pending, l.dropped = l.pending[extra:], l.dropped+extra
	}
	if l.timer == nil && len(output) > 0 {
		l.timer = time.AfterFunc(l.pause, func() { l.flush(false) })
	}
	return len(output), nil
}

// flush writes the complete lines or, at the end, all that is pending.
func (l *log) flush(end bool) {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	if l.written > maxLog && !end {
		return
	}
	start := time.Now()
	text, dropped := l.take(end)
	text = l.scrub(text)
	if dropped > 0 {
		text = fmt.Sprintf("earlymark: %d bytes of output left out\n%s", dropped, text)
	}
	l.append(text)
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \r\n"); line != "" {
			l.tail = append(l.tail[max(0, len(l.tail)-tailLines+1):], line)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pause = max(l.pause, 20*time.Since(start)) // so a talkative plugin costs the host 5% at most
}

func (l *log) take(all bool) (text string, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.timer.Stop()
	}
	n := len(l.pending)
	if !all {
		n = bytes.LastIndexAny(l.pending, "\r\n") + 1
	} else if n > 0 && l.pending[n-1] != '\n' {
		l.pending, n = append(l.pending, '\n'), n+1
	}
	text, dropped = string(l.pending[:n]), l.dropped
	l.pending, l.dropped, l.timer = l.pending[n:], 0, nil
	return text, dropped
}

// append ignores errors: a log that cannot be written is no reason to lose a run.
func (l *log) append(text string) {
	if l.written += len(text); l.file != nil && text != "" {
		_, _ = l.file.WriteString(text)
	}
}

// end records why a dead plugin failed, and returns the last lines that it printed.
func (l *log) end(cause string) (tail []string) {
	l.reading.Wait()
	l.flush(true)
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.append("earlymark: " + cause + "\n")
	for _, line := range l.tail {
		tail = append(tail, shorten(printable(line)))
	}
	return tail
}

func (l *log) close() {
	l.reading.Wait()
	l.flush(true)
	if l.file != nil {
		_ = l.file.Close()
	}
}
