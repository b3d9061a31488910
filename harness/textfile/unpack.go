package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archives"
)

// Limits on unpacking. Past freeBytes a file may grow to maxRatio times its size, which real text
// is far from, and at most to maxUnpacked.
const (
	freeBytes   = 256 << 20
	maxRatio    = 100
	maxUnpacked = 4 << 30
	maxLayers   = 6
)

// ErrUnpackLimit is in the error for a file that grows past [UnpackLimit].
var ErrUnpackLimit = fmt.Errorf("unpacks to over the limit of %d GiB, or to over %d MiB and %d times its size; give its data as plain files",
	maxUnpacked>>30, freeBytes>>20, maxRatio)

// UnpackLimit is how many bytes may come of some packed ones.
func UnpackLimit(packed int64) int64 { return min(maxUnpacked, max(freeBytes, maxRatio*packed)) }

// packings are told by their first bytes. The library's Identify also tries formats without a
// signature, which plain text can match.
var packings = []archives.Format{
	archives.Gz{}, archives.Bz2{}, archives.Xz{}, archives.Zip{}, archives.Tar{},
	archives.Zstd{DecoderOptions: []zstd.DOption{zstd.WithDecoderMaxWindow(1 << 31)}}, // as Reddit's dumps need
}

var (
	tableEnding = regexp.MustCompile(`(?i)\.(csv|tsv|tab|jsonl?|ndjson|parquet|xlsx)$`)
	description = regexp.MustCompile(`(?i)^(readme|licen[cs]e)|\.(md|pdf|docx?)$`)
)

// Load reads one file, which may be compressed or the only data in an archive.
func Load(path string, limit int64, buffer []byte) (File, error) {
	files, err := Unpack(path, limit, buffer)
	if err != nil {
		return File{}, err
	}
	if len(files) > 1 { // teams pack a description with their table
		tables := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !tableEnding.MatchString(Uncompressed(f.Path)) })
		if len(tables) == 0 {
			tables = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return description.MatchString(filepath.Base(f.Path)) })
		}
		if len(tables) != 1 {
			names := make([]string, len(files))
			for i, f := range files {
				names[i], _ = filepath.Rel(path, f.Path) // it lies within
			}
			return File{}, fmt.Errorf("%s: holds %s; name one, as in %q", path, Some(names), files[0].Path)
		}
		files = tables
	}
	if int64(len(files[0].Data)) > limit {
		return File{}, tooBig(files[0].Path, limit)
	}
	return files[0], nil
}

// Unpack reads into memory the files that a path stands for: one, or those of an archive or of a
// folder in an archive. limit is on the size on the disk.
func Unpack(path string, limit int64, buffer []byte) ([]File, error) {
	real := OnDisk(path)
	data, err := readPlain(real, limit, buffer)
	if err != nil {
		return nil, err
	}
	u := unpacker{packed: newMeter(data)}
	if err := u.add(File{real, data}, 0); errors.Is(err, ErrUnpackLimit) {
		return nil, fmt.Errorf("%s: %w", real, ErrUnpackLimit)
	} else if err != nil {
		return nil, fmt.Errorf("%s: cannot be unpacked (%q); is it cut short, or locked with a password?", real, err)
	}
	if real != path {
		u.files = slices.DeleteFunc(u.files, func(f File) bool { return !Within(f.Path, path) })
	}
	if len(u.files) == 0 {
		return nil, fmt.Errorf("%s: no such file, or no files in the archive", path)
	}
	return u.files, nil
}

type unpacker struct {
	packed   *meter
	unpacked int64
	files    []File
}

// add takes off one layer after another, as of a .tar.gz or a zip of zips.
func (u *unpacker) add(f File, layer int) error {
	ctx := context.Background()
	i := slices.IndexFunc(packings, func(format archives.Format) bool {
		match, _ := format.Match(ctx, "", bytes.NewReader(f.Data)) // memory does not fail
		return match.ByStream
	})
	if i < 0 {
		u.files = append(u.files, f)
		return nil
	}
	if layer == maxLayers {
		return fmt.Errorf("over the limit of %d layers", maxLayers)
	}
	source := u.packed
	if layer > 0 {
		source = newMeter(f.Data)
	}
	take := func(name string, r io.ReadCloser) error {
		defer r.Close()
		data, err := io.ReadAll(limited{r, u})
		if err != nil {
			return err
		}
		return u.add(File{name, data}, layer+1)
	}
	if compression, ok := packings[i].(archives.Decompressor); ok {
		r, err := compression.OpenReader(source)
		if err != nil {
			return err
		}
		return take(f.Path, r)
	}
	before, isDocument := len(u.files), false
	err := packings[i].(archives.Extractor).Extract(ctx, source, func(_ context.Context, member archives.FileInfo) error {
		name := path.Clean("/" + strings.ReplaceAll(member.NameInArchive, `\`, "/"))
		isDocument = isDocument || name == "/[Content_Types].xml" || name == "/META-INF/manifest.xml"
		if member.IsDir() || slices.ContainsFunc(strings.Split(name, "/"), Clutter) {
			return nil
		}
		if member.LinkTarget != "" { // passing over it could lose a subject
			return errors.New("it is a link; pack the file itself")
		}
		r, err := member.Open()
		if err != nil {
			return err
		}
		return take(filepath.Join(f.Path, name), r)
	})
	if isDocument { // such as a workbook, which is a zip and one file
		u.files = append(u.files[:before], f)
	}
	return err
}

// A meter counts the bytes read, so that a bomb is refused by its start and not by its whole size.
type meter struct {
	*io.SectionReader
	read atomic.Int64
}

func newMeter(data []byte) *meter {
	return &meter{SectionReader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.SectionReader.Read(p)
	m.read.Add(int64(n))
	return n, err
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.SectionReader.ReadAt(p, offset)
	m.read.Add(int64(n))
	return n, err
}

type limited struct {
	io.Reader
	u *unpacker
}

func (l limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if l.u.unpacked += int64(n); l.u.unpacked > UnpackLimit(l.u.packed.read.Load()) {
		return n, ErrUnpackLimit
	}
	return n, err
}
