// Package textfile reads the text files that users hand in, and words the errors about them.
//
// Every reader starts here, so all formats agree on encodings, on limits and on how a place in a
// file is named.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the limit on a line, in bytes.
const MaxLine = 64 << 20

// Read returns a file's text as valid UTF-8, in the room of buffer where that is enough. It
// refuses a file of more than limit bytes.
func Read(path string, limit int64, buffer []byte) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Plain(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, Plain(err)
	}
	tooBig := func() error { return fmt.Errorf("%s: is over the limit of %d MiB for such a file", path, limit>>20) }
	if info.Size() > limit {
		return nil, tooBig()
	}
	const piece = 1 << 20
	reader := transform.NewReader(bufio.NewReaderSize(file, int(min(info.Size(), 64<<10))), unicode.BOMOverride(transform.Nop))
	text, lineStart := buffer[:0], 0
	for err == nil {
		if len(text) == cap(text) {
			// Room that is never written costs no memory, so a refusal stays cheap.
			text = append(make([]byte, 0, max(int(info.Size())+1, 2*len(text), 512)), text...)
		}
		var n int
		n, err = reader.Read(text[len(text):min(cap(text), len(text)+piece)])
		if i := bytes.LastIndexByte(text[len(text):len(text)+n], '\n'); i >= 0 {
			lineStart = len(text) + i
		}
		if text = text[:len(text)+n]; len(text)-lineStart > MaxLine {
			return nil, Errorf(path, Line(text, len(text)), "the line is over the limit of %d MiB", MaxLine>>20)
		}
		if int64(len(text)) > limit {
			return nil, tooBig()
		}
	}
	if err != io.EOF {
		return nil, Plain(err)
	}
	if bytes.IndexByte(text, '\n') < 0 { // as Excel for Mac saves
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, checkUTF8(path, text)
}

func checkUTF8(path string, text []byte) error {
	if utf8.Valid(text) && bytes.IndexByte(text[:min(len(text), 4)], 0) < 0 {
		return nil
	}
	if bytes.HasPrefix(text, []byte("PK\x03\x04")) || bytes.HasPrefix(text, []byte("\x1f\x8b")) {
		return fmt.Errorf("%s: is a workbook or an archive, not text; unpack it, or save it as \"CSV UTF-8\"", path)
	}
	offset := 0
	for offset < len(text) {
		r, size := utf8.DecodeRune(text[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		offset += size
	}
	return Errorf(path, Line(text, offset), "this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")
}

// Line is the number of the line that holds a byte, from 1.
func Line(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

// Errorf makes an error that reads "file:line: message".
func Errorf(path string, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", path, line, fmt.Errorf(format, args...))
}

// Plain rewords "open x: no such file" as "x: no such file".
func Plain(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", failed.Path, failed.Err)
	}
	return err
}
