package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/pgzip"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects/atomicfile"
)

// open opens a file, or standard input if the path is "-".
func open(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	return os.Open(path)
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return i18n.Errorf("cannot read %s: %w", path, err)
}

// inFile names the file in a failure to open it or to understand it.
func inFile(path string, err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return unreadable(path, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// writeZippedByName writes a file whole or not at all, and gzips it if its name ends in .gz.
func writeZippedByName(path string, write func(io.Writer) error) error {
	if !strings.EqualFold(filepath.Ext(path), ".gz") {
		return atomicfile.Write(path, write)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		zipper := pgzip.NewWriter(w)
		return errors.Join(write(zipper), zipper.Close())
	})
}

// A stoppable is a writer that fails once its context is done.
type stoppable struct {
	ctx context.Context
	to  io.Writer
}

func (w stoppable) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}
