// Package charset turns the bytes of users' files into UTF-8 text. It never guesses.
package charset

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/credence-bn/credence/engine/i18n"
)

// Reader decodes r as its byte-order mark says, else in the encoding with the given WHATWG name. With no
// name the text must be UTF-8, and reading fails with encoding.ErrInvalidUTF8 where it is not.
func Reader(r io.Reader, name string) (io.Reader, error) {
	return decode(r, name, encoding.UTF8Validator)
}

// Unchecked is Reader for a caller that checks the text itself, to do so on all cores or to know the line.
func Unchecked(r io.Reader, name string) (io.Reader, error) { return decode(r, name, transform.Nop) }

// Bytes is Unchecked for a whole text, which it copies.
func Bytes(text []byte, name string) ([]byte, error) {
	d, err := decoder(name, transform.Nop)
	if err == nil {
		text, _, err = transform.Bytes(d, text)
	}
	return text, err
}

func decode(r io.Reader, name string, unnamed transform.Transformer) (io.Reader, error) {
	d, err := decoder(name, unnamed)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(r, d), nil
}

func decoder(name string, unnamed transform.Transformer) (transform.Transformer, error) {
	if name == "" {
		return unicode.BOMOverride(unnamed), nil
	}
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, i18n.Errorf("%q is not the name of an encoding; try gb18030, big5, shift_jis or windows-1252", name)
	}
	return unicode.BOMOverride(named.NewDecoder()), nil
}

// An Error says that a file is not UTF-8, so that the user must name its encoding.
type Error struct {
	Line int
	// Sample is the bytes around the fault, if known, to show how each encoding would read them.
	Sample []byte
}

// Sample copies a little of the line around text[at], beginning where a character surely does.
func Sample(text []byte, at int) []byte {
	from := at
	for from > 0 && text[from-1] != '\n' && text[from-1] != '\r' && (at-from < 20 || text[from-1] >= '0' && at-from < 200) {
		from--
	}
	sample := text[from:min(len(text), at+80)]
	if end := bytes.IndexAny(sample, "\r\n"); end >= 0 {
		sample = sample[:end]
	}
	return bytes.Clone(sample)
}

func (e *Error) Error() string {
	return i18n.T("line %d: the text is not UTF-8; choose its encoding, such as gb18030 or windows-1252 (--encoding)", e.Line)
}

// An Encoding is one that users are offered.
type Encoding struct {
	// Name is the WHATWG name, and Label, from i18n.Mark, says who uses it.
	Name, Label string
}

// Common lists the encodings that files are most often in, besides UTF-8.
func Common() []Encoding {
	return []Encoding{
		{"gb18030", i18n.Mark("Simplified Chinese (GB18030, GBK)")},
		{"big5", i18n.Mark("Traditional Chinese (Big5)")},
		{"windows-1252", i18n.Mark("Western European (Windows-1252, Latin-1)")},
		{"windows-1250", i18n.Mark("Central European (Windows-1250)")},
		{"windows-1251", i18n.Mark("Cyrillic (Windows-1251)")},
		{"windows-1253", i18n.Mark("Greek (Windows-1253)")},
		{"windows-1254", i18n.Mark("Turkish (Windows-1254)")},
		{"windows-1255", i18n.Mark("Hebrew (Windows-1255)")},
		{"windows-1256", i18n.Mark("Arabic (Windows-1256)")},
		{"windows-1257", i18n.Mark("Baltic (Windows-1257)")},
		{"windows-1258", i18n.Mark("Vietnamese (Windows-1258)")},
		{"windows-874", i18n.Mark("Thai (Windows-874)")},
		{"shift_jis", i18n.Mark("Japanese (Shift JIS)")},
		{"euc-kr", i18n.Mark("Korean (EUC-KR)")},
		{"macintosh", i18n.Mark("Western European (Mac Roman)")},
		{"utf-16le", i18n.Mark("Unicode (UTF-16LE)")},
		{"utf-16be", i18n.Mark("Unicode (UTF-16BE)")},
	}
}
