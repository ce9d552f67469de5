// Package files reads and writes users' files by path: it tells what a file is, names it in errors, and
// writes it whole or not at all.
package files

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// IsProject reports whether a path has the extension of a project's file.
func IsProject(path string) bool { return strings.EqualFold(filepath.Ext(path), projects.Extension) }

// A TableError is the failure to read a file as data. Other options may yet read it.
type TableError struct{ error }

func (e TableError) Unwrap() error { return e.error }

// ReadItem reads whatever a user has opened, other than a project: a folder is a corpus, a model is known
// by its first bytes, a network by its extension, and anything else is a table, of cases or of texts.
// encoding is a WHATWG name, or empty for UTF-8.
func ReadItem(ctx context.Context, path, encoding string) (item projects.Item, notes []string, err error) {
	name, options := ItemName(path), table.Options{}
	options.Encoding = encoding
	if IsFolder(path) {
		t, err := ReadCorpus(ctx, path, options)
		return projects.NewCorpus(filepath.Base(path), t), nil, err
	}
	head, err := firstBytes(path)
	if err != nil {
		return item, nil, unreadable(path, err)
	}
	switch kind := modelKind(head); {
	case kind == job.TextModel || kind == job.NaiveModel:
		model, err := ReadClassifier(path)
		return projects.NewModel(name, model), nil, err
	case kind == job.MixtureModel:
		model, err := ReadMixture(path)
		return projects.NewModel(name, model), nil, err
	case IsNetwork(path):
		doc, notes, err := ReadNetwork(path, encoding)
		return projects.NewNetwork(name, doc), notes, err
	}
	t, err := ReadTable(ctx, path, options)
	if _, undecodable := errors.AsType[*charset.Error](err); undecodable {
		// Texts may have a few stray bytes, as they may for the text commands; states may not.
		if corpus, err := ReadCorpus(ctx, path, options); err == nil && job.IsCorpus(corpus) {
			return projects.NewCorpus(name, corpus), nil, nil
		}
	}
	switch {
	case err != nil:
		return item, nil, TableError{err}
	case job.IsCorpus(t):
		return projects.NewCorpus(name, t), nil, nil
	}
	return projects.NewDataset(name, t), nil, nil
}

func firstBytes(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, err // a pipe can be read only once
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, headBytes))
}

// ItemName is a file's name without its folder and its extension.
func ItemName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	if stem := strings.TrimSuffix(name, filepath.Ext(name)); stem != "" {
		return stem
	}
	return name
}
