package source

import (
	"bytes"
	"context"
	"errors"
	"html"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/credence-bn/credence/engine/parallel"
)

// A list is a long run of like elements in a workbook's XML: a sheet's rows, or the shared texts.
type list[T any] struct {
	name, element string
	// read appends what the scanner's tag stands for, if anything.
	read func(items []T, tag *scanner) ([]T, error)
}

// each cuts the list into blocks, reads them on all cores, and gives their items in order.
func (l list[T]) each(ctx context.Context, r io.Reader, give func([]T) error) error {
	type piece struct {
		text  bytes.Buffer
		items []T
	}
	var rest []byte
	ended := false
	return parallel.Pipe(ctx, func(p *piece) (err error) {
		if ended {
			return parallel.ErrEnough
		}
		p.text.Reset()
		p.text.Write(rest)
		end, err := l.fill(&p.text, r)
		rest, ended = append(rest[:0], p.text.Bytes()[end:]...), end == p.text.Len()
		p.text.Truncate(end)
		return err
	}, func(p *piece) (err error) {
		p.items = p.items[:0]
		for tag := (&scanner{lexer: xml.NewLexer(parse.NewInputBytes(p.text.Bytes()))}); err == nil && tag.next(); {
			p.items, err = l.read(p.items, tag)
		}
		return err
	}, func(p *piece) error { return give(p.items) })
}

// fill reads on until text has whole elements, and says where they end: at its own end, once the list is over.
func (l list[T]) fill(text *bytes.Buffer, r io.Reader) (end int, err error) {
	for err == nil && text.Len() <= MaxRowBytes {
		if _, err = io.CopyN(text, r, int64(max(blockBytes/2, text.Len()))); errors.Is(err, io.EOF) {
			return text.Len(), nil
		} else if end = lastTag(text.Bytes(), l.element); err == nil && end > 0 {
			return end, nil
		} else if err == nil && lastTag(text.Bytes(), "/"+l.name) > 0 {
			if _, err = io.Copy(io.Discard, r); err == nil { // the checksum comes last
				return text.Len(), nil
			}
		}
	}
	return 0, errWorkbook()
}

// lastTag finds the last tag of a name, which begins with a slash if the tag closes, or gives -1.
func lastTag(text []byte, name string) int {
	want, closes := bytes.CutPrefix([]byte(name), []byte("/"))
	for at := len(text); at > 0; {
		tail := text[:at]
		if at = bytes.LastIndexByte(tail, '<'); at < 0 {
			break
		}
		tag, closing := bytes.CutPrefix(tail[at+1:], []byte("/"))
		if end := bytes.IndexAny(tag, " \t\r\n/>"); end > 0 && closing == closes && bytes.Equal(withoutPrefix(tag[:end]), want) {
			return at
		}
	}
	return -1
}

func withoutPrefix(name []byte) []byte { return name[bytes.LastIndexByte(name, ':')+1:] }

// A scanner stands at an opening tag. Its slices last until it moves to another.
type scanner struct {
	lexer *xml.Lexer
	name  []byte
	// The attributes r, s and t of a row or a cell.
	reference, style, kind []byte
	empty                  bool
	text                   []byte
}

func (s *scanner) next() bool {
	token := xml.TextToken
	for token != xml.StartTagToken {
		if token, _ = s.lexer.Next(); token == xml.ErrorToken {
			return false
		}
	}
	s.name, s.reference, s.style, s.kind = withoutPrefix(s.lexer.Text()), nil, nil, nil
	for token, _ = s.lexer.Next(); token == xml.AttributeToken; token, _ = s.lexer.Next() {
		if value := s.lexer.AttrVal(); len(value) > 2 {
			switch value = value[1 : len(value)-1]; string(s.lexer.Text()) {
			case "r":
				s.reference = value
			case "s":
				s.style = value
			case "t":
				s.kind = value
			}
		}
	}
	s.empty = token == xml.StartTagCloseVoidToken
	return true
}

// content reads to the end of the element, and joins its values and runs of text. It leaves out formulas and
// phonetic guides.
func (s *scanner) content() ([]byte, error) {
	s.text = s.text[:0]
	for depth, guideDepth, kept := 1, 0, false; depth > 0 && !s.empty; {
		switch token, _ := s.lexer.Next(); token {
		case xml.ErrorToken:
			return nil, errWorkbook()
		case xml.StartTagToken:
			name := withoutPrefix(s.lexer.Text())
			if depth++; string(name) == "rPh" {
				guideDepth = depth
			}
			kept = guideDepth == 0 && (string(name) == "v" || string(name) == "t")
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			if depth == guideDepth {
				guideDepth = 0
			}
			depth, kept = depth-1, false
		case xml.TextToken, xml.CDATAToken:
			if text := s.lexer.Text(); kept && token == xml.TextToken && bytes.IndexByte(text, '&') >= 0 {
				s.text = append(s.text, html.UnescapeString(string(text))...)
			} else if kept {
				s.text = append(s.text, text...)
			}
		}
	}
	return bytes.TrimSpace(unescaped(s.text)), nil
}

// unescaped reads, in place, the _x000D_ form in which workbooks store a character.
func unescaped(text []byte) []byte {
	plain := text[:0]
	for i := 0; i < len(text); i++ {
		if text[i] == '_' && i+6 < len(text) && text[i+1] == 'x' && text[i+6] == '_' {
			if code, err := strconv.ParseUint(string(text[i+2:i+6]), 16, 16); err == nil {
				plain, i = utf8.AppendRune(plain, rune(code)), i+6
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return plain
}
