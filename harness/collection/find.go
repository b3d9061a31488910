package collection

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// find lists the files that a path stands for: itself, or those in a folder, an archive or a list.
func (l *loader) find(path string) ([]file, error) {
	l.paths = append(l.paths, textfile.OnDisk(path))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return l.findInFolder(path)
	} else if err == nil && formatOf(path) < archiveFormat {
		return []file{newFile(path, nil)}, nil
	}
	members, err := textfile.Unpack(path, table.MaxFile, nil)
	if err != nil {
		return nil, err
	}
	files := make([]file, len(members))
	for i, member := range members {
		files[i] = newFile(member.Path, member.Data)
	}
	switch f := &files[0]; {
	case len(files) > 1:
		return l.pick(path, files)
	case f.format < archiveFormat || table.IsBinary(f.Data):
		return files, nil
	}
	return l.findInList(files[0])
}

func (l *loader) findInFolder(dir string) (files []file, err error) {
	if err := l.walk(dir, nil, &files); err != nil {
		return nil, textfile.Plain(err)
	}
	plain := map[string]bool{}
	for _, f := range files {
		plain[textfile.Uncompressed(f.Path)] = f.format != archiveFormat
	}
	for _, f := range files {
		if f.format != archiveFormat || exists(textfile.Unpacked(f.Path)) {
			continue
		}
		members, err := textfile.Unpack(f.Path, table.MaxFile, nil)
		if err != nil {
			return nil, err
		}
		for _, m := range members {
			// An archive that was unpacked where it lies, or moved into its own folder, holds only copies.
			name := textfile.Uncompressed(strings.TrimPrefix(m.Path, f.Path))
			if beside := filepath.Dir(f.Path); !plain[filepath.Join(beside, name)] && !plain[filepath.Join(beside, "..", name)] {
				files = append(files, newFile(m.Path, m.Data))
			}
		}
	}
	return l.pick(dir, files)
}

// walk follows links, since big collections are often linked into place, but not round in circles.
func (l *loader) walk(dir string, above []os.FileInfo, found *[]file) error {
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
		if textfile.Clutter(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil && formatOf(path) == unknownFormat, err == nil && os.SameFile(info, truth):
			continue
		case err != nil:
			return err
		case info.IsDir():
			if err := l.walk(path, append(above, self), found); err != nil {
				return err
			}
		default:
			*found = append(*found, newFile(path, nil))
		}
		if entry.Type()&os.ModeSymlink != 0 {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				l.paths = append(l.paths, target)
			}
		}
	}
	return nil
}

// findInList reads paths, one on a line, relative to the list or else to the working folder. A file
// that lists none holds posts itself.
func (l *loader) findInList(list file) ([]file, error) {
	text, err := list.Text()
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		list.format = xmlFormat
		return []file{list}, nil
	}
	var files []file
	number := 0
	for line := range bytes.Lines(text) {
		number++
		path := filepath.FromSlash(strings.ReplaceAll(strings.Trim(string(line), " \t\r\n\"'"), `\`, "/"))
		isPath := formatOf(path) < archiveFormat
		if path == "" || path[0] == '#' || !isPath && files == nil && number <= 3 { // or a title
			continue
		} else if !isPath && files == nil {
			break
		}
		if beside := filepath.Join(filepath.Dir(list.Path), path); !filepath.IsAbs(path) && exists(beside) {
			path = beside
		}
		if !isPath || !exists(path) {
			return nil, textfile.Errorf(list.Path, number, "the line names no file of posts; paths are relative to the list, or to the working folder")
		}
		l.paths, files = append(l.paths, path), append(files, newFile(path, nil))
	}
	if files == nil {
		return []file{list}, nil
	}
	return files, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
