package collection

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earlymark/harness/textfile"
)

// A format is a kind of file. A folder is read for the first of these that it holds.
type format int

const (
	xmlFormat format = iota
	jsonLinesFormat
	jsonFormat
	csvFormat
	listFormat
)

var formats = map[string]format{
	".xml": xmlFormat, ".jsonl": jsonLinesFormat, ".ndjson": jsonLinesFormat, ".json": jsonFormat,
	".csv": csvFormat, ".tsv": csvFormat, ".tab": csvFormat,
}

func formatOf(path string) format {
	if f, known := formats[strings.ToLower(filepath.Ext(path))]; known {
		return f
	}
	return listFormat
}

// A file is one to read, with what its place says of it.
type file struct {
	path   string
	format format
	// label is that of a pos/ or neg/ folder, and chunk the number of a chunk folder, or 0.
	label string
	chunk int
}

var (
	labelFolder = regexp.MustCompile(`(?i)^(?:(pos(?:itives?)?|positive[_ -]examples.*)|neg(?:atives?)?|negative[_ -]examples.*)$`)
	chunkFolder = regexp.MustCompile(`(?i)^chunk[ _-]?(\d{1,4})$`)
)

func newFile(path string, format format) file {
	f := file{path: path, format: format}
	dir, _ := filepath.Abs(filepath.Dir(path)) // without it, no folder says anything
	if match := chunkFolder.FindStringSubmatch(filepath.Base(dir)); match != nil {
		n, _ := strconv.Atoi(match[1])
		f.chunk, dir = n+1, filepath.Dir(dir) // chunks may count from 0
	}
	for range 2 { // archives often add a level, as in pos/data/
		if match := labelFolder.FindStringSubmatch(filepath.Base(dir)); match != nil {
			f.label = "0"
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
	name := strings.TrimSuffix(filepath.Base(f.path), filepath.Ext(f.path))
	if f.chunk > 0 {
		return strings.TrimSuffix(name, fmt.Sprint("_", f.chunk-1))
	}
	return name
}

// find lists the files that a path stands for: itself, those in a folder, or those in a list.
func (l *loader) find(path string) ([]file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, textfile.Plain(err)
	}
	l.paths = append(l.paths, path)
	switch format := formatOf(path); {
	case info.IsDir():
		return l.findInFolder(path)
	case format == listFormat:
		return l.findInList(path)
	default:
		return []file{newFile(path, format)}, nil
	}
}

func (l *loader) findInFolder(dir string) ([]file, error) {
	var found [listFormat][]file
	if err := l.walk(dir, nil, &found); err != nil {
		return nil, textfile.Plain(err)
	}
	for i, files := range found {
		if len(files) == 0 {
			continue
		}
		if i == int(xmlFormat) && len(found[jsonLinesFormat]) > 0 {
			l.notef("%s: read its XML files and not its JSON Lines; list those under posts if they belong", dir)
		}
		return files, nil
	}
	return nil, fmt.Errorf("%s: found no .xml, .jsonl, .json, .csv or .tsv file in the folder", dir)
}

// walk follows links, since big collections are often linked into place, but not round in circles.
func (l *loader) walk(dir string, above []os.FileInfo, found *[listFormat][]file) error {
	self, err := os.Stat(dir)
	if err != nil || slices.ContainsFunc(above, func(parent os.FileInfo) bool { return os.SameFile(parent, self) }) {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	truth, _ := os.Stat(l.Truth) // a missing truth is reported when it is read
	for _, entry := range entries {
		path, format := filepath.Join(dir, entry.Name()), formatOf(entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$") || entry.Name() == "__MACOSX" {
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil && format == listFormat, err == nil && os.SameFile(info, truth):
			continue
		case err != nil:
			return err
		case info.IsDir():
			if err := l.walk(path, append(above, self), found); err != nil {
				return err
			}
		case format != listFormat:
			found[format] = append(found[format], newFile(path, format))
		}
		if entry.Type()&os.ModeSymlink != 0 {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				l.paths = append(l.paths, target)
			}
		}
	}
	return nil
}

// findInList reads paths, one on a line, relative to the list. A file that lists none is a table.
func (l *loader) findInList(list string) ([]file, error) {
	text, err := textfile.Read(list, maxSubjectFile, nil)
	if err != nil {
		return nil, err
	}
	var files []file
	for i, line := range strings.Split(string(text), "\n") {
		path := filepath.FromSlash(strings.ReplaceAll(strings.Trim(line, " \t\r\"'"), `\`, "/"))
		format := formatOf(path)
		switch {
		case path == "" || path[0] == '#':
			continue
		case len(files) == 0 && path[0] == '{':
			return []file{newFile(list, jsonLinesFormat)}, nil
		case format == listFormat && len(files) == 0 && i < 3: // a title
			continue
		case format == listFormat && len(files) == 0:
			return []file{newFile(list, csvFormat)}, nil
		case !filepath.IsAbs(path):
			path = filepath.Join(filepath.Dir(list), path)
		}
		if _, err := os.Stat(path); err != nil || format == listFormat {
			return nil, textfile.Errorf(list, i+1, "the line names no file of posts; paths are relative to the list")
		}
		l.paths, files = append(l.paths, path), append(files, newFile(path, format))
	}
	if len(files) == 0 {
		return []file{newFile(list, csvFormat)}, nil
	}
	return files, nil
}
