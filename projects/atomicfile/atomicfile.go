// Package atomicfile replaces files whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/credence-bn/credence/engine/i18n"
)

const (
	draftPattern = ".credence-??????????.tmp"
	// abandonedAfter is far longer than a living program leaves its temporary file untouched.
	abandonedAfter = time.Hour
)

// Write fills a temporary file beside path and renames it into place, so a failure or a crash leaves an
// existing file as it was. It follows a link, keeps the old file's permissions, and writes straight to a
// device or a pipe. It removes the temporary files that killed programs have left in that folder.
func Write(path string, fill func(io.Writer) error) error {
	err := replace(path, fill)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path is the temporary file's, which means nothing to the user
	}
	if err != nil {
		return i18n.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// WriteBytes is Write for contents that are ready.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func replace(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists {
		// Opening it is also the check that a read-only file is not replaced.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() {
			return errors.Join(buffered(file, fill), file.Close())
		}
		_ = file.Close()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm()
	}
	folder, failure := os.Open(filepath.Dir(path))
	if failure == nil { // one may write to a folder that one may not list
		defer folder.Close()
		removeAbandoned(folder)
		// The new name outlasts a power cut only once its folder is on disk. Not every system can sync one.
		defer folder.Sync() //nolint:errcheck
	}
	draft := filepath.Join(filepath.Dir(path), strings.Replace(draftPattern, "??????????", rand.Text()[:10], 1))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	defer file.Close()
	if exists {
		_ = file.Chmod(mode) // undoes the umask; some file systems have no permissions to set
	}
	if err := buffered(file, fill); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return errors.Unwrap(os.Rename(draft, path)) // without the temporary file's name
}

func removeAbandoned(folder *os.File) {
	names, _ := folder.Readdirnames(20_000) // a vast folder must not slow every write
	for _, name := range names {
		if isDraft, _ := filepath.Match(draftPattern, name); isDraft {
			path := filepath.Join(folder.Name(), name)
			if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > abandonedAfter {
				_ = os.Remove(path)
			}
		}
	}
}

func buffered(file *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}
