package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"

	"earlymark/harness/textfile"
)

// writeAtomically leaves a file whole or as it was.
func writeAtomically(path string, write func(io.Writer) error) error {
	return writeWithMode(path, 0o666, write)
}

// writeWithMode is writeAtomically with some permissions, less the umask.
func writeWithMode(path string, mode os.FileMode, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(mode))
	if err != nil {
		return textfile.Plain(err)
	}
	defer file.Cleanup() //nolint:errcheck // it does nothing once the file is in place
	w := bufio.NewWriter(file)
	if err := cmp.Or(write(w), w.Flush()); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// checkFolderOf refuses, before any work, a file that has no folder to be written in.
func checkFolderOf(path string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, textfile.Plain(err))
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellWord quotes a user's text for a command that they may paste.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
