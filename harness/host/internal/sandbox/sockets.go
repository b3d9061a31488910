package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Sockets lists the unix sockets that have a path now, to be hidden. Behind one may be a service,
// such as a container engine, that would read any file for whoever asks.
func Sockets() []string {
	// Those that a container was handed are not in its own table.
	paths, _ := filepath.Glob("/run/*.sock")
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			paths = append(paths, "/"+path)
		}
	}
	slices.Sort(paths)
	var sockets []string
	for _, path := range slices.Compact(paths) {
		path, _ = filepath.EvalSymlinks(path)
		if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
			sockets = append(sockets, path)
		}
	}
	return sockets
}
