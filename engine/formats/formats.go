// Package formats reads and writes networks in the files of other tools, and in a lossless JSON of its own.
//
// Each reader fills a draft, which turns names into a checked network and traces faults to their lines.
// Each writer reads an export, which gives names that the format allows. What a format has no field for
// travels as an annotation, in a comment or a property that other tools pass over.
package formats

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
)

// The limits of a network file, besides network.MaxCells and cases.MaxStates.
const (
	// MaxBytes is the size of the largest file, once unpacked.
	MaxBytes = 512 << 20
	// MaxNodes is the most nodes in a file.
	MaxNodes = 100_000
	// MaxParents is the most parents of one node.
	MaxParents = 1000
	// MaxTotalCells is the most probabilities in all the tables of a file.
	MaxTotalCells = 2 * network.MaxCells
	// MaxElements is the most elements in an XML file.
	MaxElements = 3_000_000
	// MaxImplied is how many bytes more than twice its size a DNE file may come to, once what its nodes
	// inherit, and the states that they only count, are spelt out.
	MaxImplied = 32 << 20
	// MaxNesting is the deepest that brackets or elements may nest.
	MaxNesting = 2 * MaxParents
)

// A Format is one kind of network file.
type Format struct {
	Name string
	// Extensions are in lower case, with the usual one first.
	Extensions []string
	// AlsoReads are extensions that are read but never written.
	AlsoReads []string

	read  func(text string) (*network.Document, []string, error)
	write func(*export)
	room  room
	names naming
	// placesAll means that the format needs a position for every node, and distinctLabels that pyAgrum
	// takes its labels for names.
	placesAll, distinctLabels bool
	// fit changes free text into what other tools can read in the format's fields. Nil allows any.
	fit func(string) string
}

// All lists the formats.
func All() []Format {
	return []Format{bif(), xmlBIF(), huginNET(), xdsl(), neticaDNE(), dsc(), uai(), ownJSON()}
}

// ByExtension finds the format of an extension such as ".bif", in any letter case.
func ByExtension(extension string) (Format, bool) {
	for _, f := range All() {
		if slices.Contains(slices.Concat(f.Extensions, f.AlsoReads), strings.ToLower(extension)) {
			return f, true
		}
	}
	return Format{}, false
}

// Read reads a file, gzipped or not. encoding is a WHATWG name, or empty for UTF-8. The notes tell of what
// was assumed or left out. Errors give the line and the cause.
func (f Format) Read(r io.Reader, encoding string) (doc *network.Document, notes []string, err error) {
	text, err := readText(r, encoding)
	if err != nil {
		return nil, nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil, i18n.Errorf("the file is empty")
	}
	return f.read(text)
}

// Write writes a document. The notes tell of what had to be renamed or dropped.
func (f Format) Write(w io.Writer, doc *network.Document) (notes []string, err error) {
	e := newExport(w, doc, f)
	f.write(e)
	return e.notes, e.flush()
}

// readText unpacks and decodes a file. Without an encoding or a byte-order mark the bytes are left as they
// are, so that a stray one in a comment does no harm; the draft checks the text that it keeps.
func readText(r io.Reader, encoding string) (string, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	var err error
	if magic, _ := buffered.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		if r, err = gzip.NewReader(r); err != nil {
			return "", i18n.Errorf("the file cannot be read to its end: %w", err)
		}
	}
	buffered = bufio.NewReaderSize(r, 1<<16)
	if r = buffered; encoding == "" {
		head, _ := buffered.Peek(200)
		encoding = declaredEncoding(string(head))
	}
	if r, err = charset.Unchecked(r, encoding); err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return "", i18n.Errorf("the file cannot be read to its end: %w", err)
	} else if len(text) > MaxBytes {
		return "", TooLarge()
	}
	return string(text), nil
}

// TooLarge is the error for a file of more than MaxBytes.
func TooLarge() error {
	return i18n.Errorf("the file is larger than %d MB, the limit for a network", MaxBytes>>20)
}
