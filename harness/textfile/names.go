package textfile

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	compressedEnding = regexp.MustCompile(`(?i)\.(gz|gzip|zst|zstd|bz2|xz)$`)
	archiveEnding    = regexp.MustCompile(`(?i)\.(zip|tar|tgz|tbz2?|txz|tzst)$`)
	dataEnding       = regexp.MustCompile(`(?i)\.(csv|tsv|tab|txt|log|xml|jsonl?|ndjson|parquet|xlsx)$`)
)

// Uncompressed is the name of a file once it is decompressed.
func Uncompressed(path string) string { return compressedEnding.ReplaceAllString(path, "") }

// Unpacked is the name of the file or folder that a file unpacks to.
func Unpacked(path string) string { return archiveEnding.ReplaceAllString(Uncompressed(path), "") }

// Stem is a file's name without its folder and endings: "run" for "north/run.csv.gz".
func Stem(path string) string {
	name := filepath.Base(path)
	if inner := Unpacked(name); inner != name {
		return dataEnding.ReplaceAllString(inner, "")
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Clutter tells the names of what systems and editors leave among a user's files.
func Clutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" ||
		strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

// OnDisk is the path itself or, for one that leads into an archive, the archive.
func OnDisk(path string) string {
	for above := path; above != filepath.Dir(above); above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && info.IsDir() {
			break
		} else if err == nil {
			return above
		}
	}
	return path
}

// Within reports whether a path is the folder or lies in it.
func Within(path, folder string) bool {
	path, _ = filepath.Abs(path) // without a working folder, nothing is within another
	folder, _ = filepath.Abs(folder)
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}
