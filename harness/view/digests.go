package view

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"
	"golang.org/x/sys/unix"
)

// A stamp changes whenever its file is written or replaced. No program can set the time of change.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

func stampOf(path string) stamp {
	var info unix.Stat_t
	if unix.Lstat(path, &info) != nil {
		return stamp{}
	}
	return stamp{info.Size, info.Mtim.Nano(), info.Ctim.Nano(), info.Ino}
}

// lasting is the part of a stamp that a copy can have too.
func (s stamp) lasting() string { return fmt.Sprint(s.size, " ", s.modified) }

// Stamps remembers the state of some paths.
type Stamps map[string]stamp

func (s Stamps) take(path string) stamp {
	s[path] = stampOf(path)
	return s[path]
}

// Changed gives the first path that was written to since it was stamped, or nothing.
func (s Stamps) Changed() (first string) {
	for path, then := range s {
		if stampOf(path) != then && (first == "" || path > first) { // a file sorts after its folder
			first = path
		}
	}
	return first
}

// digests stamps and hashes files, on all cores.
func (s Stamps) digests(paths []string) map[string]string {
	slices.Sort(paths)
	paths = slices.Compact(paths)
	sums := make([]string, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		now := s.take(path)
		group.Go(func() error {
			sums[i] = digest(path, now)
			return nil
		})
	}
	_ = group.Wait() // a file that cannot be read counts as such
	digests := make(map[string]string, len(paths))
	for i, path := range paths {
		digests[path] = sums[i]
	}
	return digests
}

// Folder gives the SHA-256 of each file in a folder, by its name there, and the means to tell whether
// one is written to afterwards.
func Folder(dir string) (map[string]string, Stamps, error) {
	stamps, real := Stamps{}, map[string]string{}
	var paths []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		if left := slices.Contains([]string{".git", ".venv", "__pycache__", ".DS_Store"}, entry.Name()); left && entry.IsDir() {
			return fs.SkipDir
		} else if info, err := os.Stat(path); !left && err == nil && info.Mode().IsRegular() {
			real[name] = Real(path)
			paths = append(paths, real[name])
		}
		return nil
	})
	digests := stamps.digests(paths)
	for name, path := range real {
		real[name] = digests[path]
	}
	return real, stamps, err
}

const (
	// Reading a smaller file costs no more than looking up its digest on disk.
	worthKeeping = 256 << 10
	// coarsestClock is the longest that a file system takes to give a change a new time. A digest
	// is remembered only if the file was older than that when it was read.
	coarsestClock = 2 * time.Second
)

var (
	remembered sync.Map // of path and stamp, to digest
	hashing    singleflight.Group
)

// digest is a file's SHA-256. A large file is read once, and then known by its stamp.
func digest(path string, now stamp) string {
	identity := fmt.Sprintln(path, now)
	if sum, ok := remembered.Load(identity); ok {
		return sum.(string)
	}
	sum, _, _ := hashing.Do(identity, func() (any, error) {
		note := ""
		if Cache() != "" && now.size >= worthKeeping {
			note = filepath.Join(Cache(), "digests", fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
			text, _ := os.ReadFile(note)
			if sum, ok := strings.CutPrefix(string(text), identity); ok && len(sum) == 2*sha256.Size {
				return sum, nil
			}
		}
		settled := time.Since(time.Unix(0, now.changed)) > coarsestClock
		sum, err := hashFile(path)
		if err != nil {
			return "unreadable", nil
		}
		if settled && stampOf(path) == now {
			remembered.Store(identity, sum)
			if note != "" && os.MkdirAll(filepath.Dir(note), 0o777) == nil {
				_ = os.WriteFile(note, []byte(identity+sum), 0o666) // without it, the file is read again
			}
		}
		return sum, nil
	})
	return sum.(string)
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	h := sha256.New()
	_, err = io.Copy(h, file)
	return hex.EncodeToString(h.Sum(nil)), err
}
