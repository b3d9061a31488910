package simulator

import (
	"bufio"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"earlymark/harness/textfile"
	"earlymark/simulator/store"
)

// writeFile leaves a file whole or as it was. It gets the permissions less the umask.
func writeFile(path string, mode os.FileMode, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(mode))
	if err != nil {
		return store.Unwritten(textfile.Plain(err))
	}
	defer file.Cleanup() //nolint:errcheck // it does nothing once the file is in place
	w := bufio.NewWriter(file)
	if err := write(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return store.Unwritten(err)
	}
	return store.Unwritten(file.CloseAtomicallyReplace())
}
