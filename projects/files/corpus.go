package files

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
)

// IsFolder reports whether a path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ReadCorpus reads a table, or a folder with a folder of documents for each class. A folder gives the
// columns file, label and text; documents outside the classes' folders have no label.
func ReadCorpus(ctx context.Context, path string, options table.Options) (*table.Table, error) {
	if IsFolder(path) {
		return readCorpusFolder(ctx, path, options.Encoding)
	}
	options.StrayBytes = true
	return ReadTable(ctx, path, options)
}

// ReadTexts reads texts to classify. It is ReadCorpus, except that a file is taken to have one text on
// each line unless its extension, a chosen separator or a tab on every line says that it is a table.
func ReadTexts(ctx context.Context, path string, options table.Options) (*table.Table, error) {
	extension, zipped := tableExtension(path)
	if IsFolder(path) || IsTable(path) && extension != ".txt" || zipped || options.Separator != 0 {
		return ReadCorpus(ctx, path, options)
	}
	lines, err := ReadLines(path, options.Encoding)
	if err != nil {
		return nil, err
	}
	texts := lines.Columns()[0].Texts()
	if slices.ContainsFunc(texts, func(line string) bool { return line != "" && !strings.Contains(line, "\t") }) {
		return lines, nil
	}
	options.Separator, options.Encoding = '\t', ""
	t, err := table.Read(ctx, strings.NewReader(strings.Join(texts, "\n")), "", options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t.WithNotes(lines.Notes()...), nil
}

// ReadLines reads a file with one text on each line, as a table with the column text. Empty lines keep
// their rows, except at the end.
func ReadLines(path, encoding string) (*table.Table, error) {
	file, err := open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, unreadable(path, err)
	}
	d, err := decodeDocument(content, encoding)
	if err != nil {
		return nil, err
	} else if d.binary {
		return nil, i18n.Errorf("%s: this is not plain text", path)
	}
	d.name = path
	notes, err := strayNotes("", []document{d})
	if err != nil {
		return nil, err
	}
	text := strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(d.text), "\n ")
	if strings.TrimSpace(text) == "" {
		return nil, i18n.Errorf("%s: the file is empty", path)
	}
	return table.New(table.TextColumn("text", strings.Split(text, "\n"))).WithNotes(notes...), nil
}

// A document is one file of text.
type document struct {
	name, text string
	// label is the place of its class's folder, or a gap.
	label  cases.State
	binary bool
	// strays counts the bytes that were not UTF-8, of which the first was on strayLine.
	strays, strayLine int
}

func decodeDocument(file []byte, encoding string) (document, error) {
	content, err := charset.Bytes(file, encoding)
	if err != nil {
		return document{}, err
	}
	if bytes.IndexByte(content, 0) >= 0 || bytes.HasPrefix(content, []byte("%PDF-")) {
		return document{binary: true}, nil
	}
	var d document
	if !utf8.Valid(content) {
		for line := range bytes.Lines(content) {
			if d.strays == 0 {
				d.strayLine++
			}
			d.strays += charset.Mend(line)
		}
	}
	d.text = unsafe.String(unsafe.SliceData(content), len(content)) // nothing else has this copy, and another would slow a large corpus
	return d, nil
}

// strayNotes tells of a few bytes that were not UTF-8, and fails if they were many, in all or in one document.
func strayNotes(root string, documents []document) ([]string, error) {
	const strayAlphabet = 32 // so many, making up a third of a document, are its letters
	var worst document
	strays, size := 0, 0
	for _, d := range documents {
		if strays, size = strays+d.strays, size+len(d.text); d.strays > worst.strays {
			worst = d
		}
		if d.strays >= strayAlphabet && 3*d.strays > len(d.text) {
			return nil, fmt.Errorf("%s: %w", filepath.Join(root, d.name), &charset.Error{Line: d.strayLine})
		}
	}
	path := filepath.Join(root, worst.name)
	switch {
	case strays == 0:
		return nil, nil
	case charset.TooManyStrays(strays, size):
		return nil, fmt.Errorf("%s: %w", path, &charset.Error{Line: worst.strayLine})
	}
	return []string{i18n.T("Bytes that are not UTF-8 were read as spaces: %d in all, and the most in %s.", strays, path)}, nil
}
