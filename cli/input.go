package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// readNetwork reads a network that is the command's only input.
func (s *session) readNetwork(path string) (*network.Document, error) {
	if files.IsTable(path) {
		return nil, i18n.Errorf("%s has the extension of a dataset, and this place takes a network", path)
	} else if err := files.CheckPlace(path, ""); err != nil {
		return nil, err
	}
	doc, notes, err := files.ReadNetwork(path, s.encoding)
	s.note(notes...)
	return doc, err
}

// readNetworkBeside reads a network that is one of several inputs. --encoding may be meant for another of
// them, as when the network was learned from that very dataset, so it counts only if the file needs it.
func (s *session) readNetworkBeside(path string) (*network.Document, error) {
	doc, notes, err := files.ReadNetwork(path, "")
	if err != nil {
		return s.readNetwork(path)
	}
	s.note(notes...)
	return doc, nil
}

// A tableReader reads a dataset, a corpus, or texts to classify.
type tableReader func(ctx context.Context, path string, options table.Options) (*table.Table, error)

func (s *session) readTable(path string, flags dataFlags) (*table.Table, error) {
	return s.readWith(files.ReadTable, path, flags)
}

func (s *session) readWith(read tableReader, path string, flags dataFlags) (*table.Table, error) {
	if err := files.CheckPlace(path, ""); err != nil {
		return nil, err
	} else if files.IsNetwork(path) && !files.IsFolder(path) {
		return nil, i18n.Errorf("%s has the extension of a network, and this place takes data", path)
	}
	options, err := flags.options()
	if err != nil {
		return nil, err
	}
	options.Encoding = s.encoding
	t, err := read(s.ctx, path, options)
	if err != nil {
		return nil, err
	}
	s.note(t.Notes()...)
	return t, nil
}

// inFile names the file, if there is one, to which a job's failure refers.
func inFile(path string, err error) error {
	if _, crashed := errors.AsType[*job.Crash](err); err == nil || crashed || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
