// Package textfile reads the text files that users hand in, and words the errors about them.
//
// Every reader starts here, so all formats agree on compression, encodings, limits and how a place
// in a file is named.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the limit on a line, in bytes.
const MaxLine = 64 << 20

// A File is in memory, and unpacked. The Path of an archive's member is like "data.zip/truth.txt".
type File struct {
	Path string
	Data []byte
}

// Read returns a file's text as valid UTF-8, in the room of buffer where that is enough. It
// refuses a file of more than limit bytes.
func Read(path string, limit int64, buffer []byte) ([]byte, error) {
	file, err := Load(path, limit, buffer)
	if err != nil {
		return nil, err
	}
	return file.Text()
}

// readPlain reads a file as it lies on the disk.
func readPlain(path string, limit int64, buffer []byte) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Plain(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, Plain(err)
	}
	if info.Size() > limit {
		return nil, tooBig(path, limit)
	}
	const piece = 1 << 20
	data, lineStart := buffer[:0], 0
	for err == nil {
		if len(data) == cap(data) {
			// Room that is never written costs no memory, so a refusal stays cheap.
			data = append(make([]byte, 0, max(int(info.Size())+1, 2*len(data), 512)), data...)
		}
		var n int
		n, err = file.Read(data[len(data):min(cap(data), len(data)+piece)])
		if i := bytes.LastIndexByte(data[len(data):len(data)+n], '\n'); i >= 0 {
			lineStart = len(data) + i
		}
		if data = data[:len(data)+n]; len(data)-lineStart > MaxLine {
			return nil, Errorf(path, Line(data, len(data)), "the line is over the limit of %d MiB", MaxLine>>20)
		}
		if int64(len(data)) > limit {
			return nil, tooBig(path, limit)
		}
	}
	if err != io.EOF {
		return nil, Plain(err)
	}
	return data, nil
}

func tooBig(path string, limit int64) error {
	return fmt.Errorf("%s: is over the limit of %d MiB for such a file", path, limit>>20)
}

var declaredEncoding = regexp.MustCompile(`^<\?xml[^>]* encoding=["']([\w-]+)["']`)

// Text is the file as valid UTF-8. A byte-order mark or an XML declaration may name another encoding.
func (f File) Text() ([]byte, error) {
	text := bytes.TrimPrefix(f.Data, []byte("\ufeff"))
	if !isUTF8(text) {
		var declared transform.Transformer = transform.Nop
		if name := declaredEncoding.FindSubmatch(text); name != nil {
			// The decoders of Unicode would hide damage behind U+FFFD.
			if encoding, err := htmlindex.Get(string(name[1])); err == nil && !bytes.HasPrefix(bytes.ToLower(name[1]), []byte("utf")) {
				declared = encoding.NewDecoder()
			}
		}
		text, _, _ = transform.Bytes(unicode.BOMOverride(declared), text) // these decoders never fail
		if !isUTF8(text) {
			return nil, Errorf(f.Path, Line(text, textLength(text)), "this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\" or .xlsx)")
		}
	}
	if bytes.IndexByte(text, '\n') < 0 { // as Excel for Mac saves
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, nil
}

func isUTF8(text []byte) bool {
	return utf8.Valid(text) && bytes.IndexByte(text[:min(len(text), 4)], 0) < 0
}

// textLength counts the bytes before the first that is no text.
func textLength(text []byte) (n int) {
	for n < len(text) {
		r, size := utf8.DecodeRune(text[n:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		n += size
	}
	return n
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
