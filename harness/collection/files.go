package collection

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// A format is a kind of file. A folder is read for the first of these that it holds.
type format int

const (
	xmlFormat format = iota
	jsonLinesFormat
	jsonFormat
	csvFormat
	parquetFormat
	workbookFormat
	archiveFormat
	unknownFormat
)

var formats = map[string]format{
	".xml": xmlFormat, ".jsonl": jsonLinesFormat, ".ndjson": jsonLinesFormat, ".json": jsonFormat,
	".csv": csvFormat, ".tsv": csvFormat, ".tab": csvFormat, ".parquet": parquetFormat, ".xlsx": workbookFormat,
}

func formatOf(path string) format {
	name := textfile.Uncompressed(path)
	if f, known := formats[strings.ToLower(filepath.Ext(name))]; known {
		return f
	} else if textfile.Unpacked(name) != name {
		return archiveFormat
	}
	return unknownFormat
}

// A file is one to read, with what its place says of it.
type file struct {
	// Data is nil for a file that is still on the disk.
	textfile.File
	format format
	// label is that of labelDir, a pos/ or neg/ folder, and chunk the number of a chunk folder, or 0.
	label, labelDir string
	chunk           int
}

var (
	labelFolder = regexp.MustCompile(`(?i)^(?:(pos(?:itives?)?|positive[_ -]examples.*)|neg(?:atives?)?|negative[_ -]examples.*)$`)
	chunkFolder = regexp.MustCompile(`(?i)^chunk[ _-]?(\d{1,4})$`)
	// A team saves its answers beside the server's rounds.
	savedAnswer = regexp.MustCompile(`(?i)^(run_?\d+_round_?\d+|round_?\d+_run_?\d+)$`)
)

func newFile(path string, data []byte) file {
	f := file{File: textfile.File{Path: path, Data: data}, format: formatOf(path)}
	dir, _ := filepath.Abs(filepath.Dir(path)) // without it, no folder says anything
	if match := chunkFolder.FindStringSubmatch(textfile.Unpacked(filepath.Base(dir))); match != nil {
		n, _ := strconv.Atoi(match[1])
		f.chunk, dir = n+1, filepath.Dir(dir) // chunks may count from 0
	}
	for range 2 { // archives often add a level, as in pos/data/
		if match := labelFolder.FindStringSubmatch(textfile.Unpacked(filepath.Base(dir))); match != nil {
			f.label, f.labelDir = "0", dir
			if match[1] != "" {
				f.label = "1"
			}
			break
		}
		dir = filepath.Dir(dir)
	}
	return f
}

// id is the subject that the file's name stands for.
func (f file) id() string {
	name := textfile.Stem(f.Path)
	if f.chunk > 0 {
		return strings.TrimSuffix(name, fmt.Sprint("_", f.chunk-1))
	}
	return name
}

// dropOuterLabels takes back the labels of a folder that merely lies around the whole collection.
func (l *loader) dropOuterLabels(files []file) {
	i := slices.IndexFunc(files, func(f file) bool { return f.label != "" })
	if i < 0 {
		return
	}
	dir := files[i].labelDir
	if slices.ContainsFunc(l.Posts, func(path string) bool { return textfile.Within(dir, path) }) ||
		slices.ContainsFunc(files, func(f file) bool { return !textfile.Within(f.Path, dir) }) {
		return
	}
	for i := range files {
		if files[i].labelDir == dir {
			files[i].label = ""
		}
	}
}

// pick keeps, of the files in a folder or an archive, those of the first format. It refuses to pass
// over other posts, unless their name says that they are a copy.
func (l *loader) pick(dir string, files []file) ([]file, error) {
	first, plain, stems := archiveFormat, map[string]bool{}, map[string]bool{}
	files = slices.DeleteFunc(files, func(f file) bool {
		return l.Truth != "" && textfile.Within(f.Path, l.Truth) || f.format == jsonFormat && savedAnswer.MatchString(textfile.Stem(f.Path))
	})
	for _, f := range files {
		first, plain[f.Path] = min(first, f.format), true
	}
	if first == archiveFormat {
		return nil, fmt.Errorf("%s: found no .xml, .jsonl, .json, .csv, .tsv, .parquet or .xlsx file in it", dir)
	}
	var kept []file
	for _, f := range files {
		if name := textfile.Uncompressed(f.Path); f.format == first && (name == f.Path || !plain[name]) {
			kept, stems[textfile.Stem(f.Path)] = append(kept, f), true
		}
	}
	files = slices.DeleteFunc(files, func(f file) bool { return f.format == first || stems[textfile.Stem(f.Path)] })
	// Beside XML files, a table is most often a truth.
	if i := slices.IndexFunc(files, func(f file) bool { return f.format < archiveFormat }); i >= 0 && first != xmlFormat {
		l.notef("%s: read one kind of file in it, and not %s; list that under posts if it belongs", dir, files[i].Path)
	}
	for _, f := range files {
		if l.holdsPosts(f) {
			return nil, fmt.Errorf("%s: has posts in files of two kinds, %s and %s; list under posts those that belong, or move the others",
				dir, kept[0].Path, f.Path)
		}
	}
	return kept, nil
}

// holdsPosts reports whether a file is a table with subjects and texts. Reddit's dumps have no ending but ".zst".
func (l *loader) holdsPosts(f file) bool {
	if f.format == archiveFormat || f.format == unknownFormat && textfile.Uncompressed(f.Path) == f.Path {
		return false
	}
	if f.Data == nil {
		f.File, _ = textfile.Load(f.Path, table.MaxFile, nil) // what cannot be read is no table
	}
	layout := l.postsLayout(false, nil)
	layout.Shared = true
	t, err := table.New(f.File, layout)
	return err == nil && t.Header != nil || errors.Is(err, table.ErrDoubt)
}
