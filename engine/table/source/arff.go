package source

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/engine/table/raw"
)

// WeightName is the name of the column that says how many cases each row stands for.
const WeightName = "NumCases"

func isARFF(head []byte) bool {
	for len(head) > 0 {
		if head = bytes.TrimSpace(head); len(head) == 0 || head[0] != '%' {
			break
		}
		head = head[max(bytes.IndexAny(head, "\r\n"), 1):]
	}
	return len(head) > 9 && bytes.EqualFold(head[:9], []byte("@relation"))
}

type attribute struct {
	name    string
	numeric bool
	// states is nil unless the attribute is nominal.
	states []string
}

func (s *Sheet) readARFF(ctx context.Context, t *text) error {
	attributes, err := readAttributes(t)
	if err != nil {
		return err
	}
	builders := make([]raw.Builder, len(attributes)+1) // the last is for weights
	for i, a := range append(attributes, attribute{name: WeightName, numeric: true}) {
		s.Names, s.Numeric, builders[i].Numeric = append(s.Names, a.name), append(s.Numeric, a.numeric), a.numeric
	}
	lineEnd := t.lineEnd()
	parts, partial, err := t.parse(ctx, len(builders), lastLineEnd, func() parser {
		return newARFFParser(attributes, builders, lineEnd).parse
	})
	if err != nil {
		return err
	}
	s.Header, s.Decimal, s.Partial, s.Notes = WithHeader, '.', partial, t.notes()
	if err := s.join(ctx, parts); err != nil {
		return err
	}
	if last := len(attributes); s.Columns[last].Values == nil && slices.Equal(s.Columns[last].Words, []string{"1"}) {
		s.Names, s.Columns = s.Names[:last], s.Columns[:last]
	}
	for i, a := range attributes {
		if s.Columns[i].Declared = a.states; a.states != nil {
			if err := a.checkValues(s.Columns[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a attribute) checkValues(c raw.Column) error {
	declared := map[string]bool{}
	for _, state := range a.states {
		declared[cell.Fold(state)] = true
	}
	for row, word := 0, slices.IndexFunc(c.Words, func(w string) bool { return !declared[cell.Fold(w)] && !cell.IsGapMark(w) }); word >= 0; row++ {
		if text := c.Text(row); !declared[cell.Fold(text)] && !cell.IsGapMark(text) {
			return i18n.Errorf("row %d: %q is not among the values that the header declares for %q", row+1, cell.Excerpt(text), a.name)
		}
	}
	return nil
}

func readAttributes(t *text) ([]attribute, error) {
	var attributes []attribute
	for {
		number := t.line
		line, ok, err := t.nextLine()
		if err != nil {
			return nil, err
		} else if !ok {
			return nil, i18n.Errorf("the ARFF header is not followed by @data")
		}
		keyword, rest := arffWord(line, " \t")
		switch strings.ToLower(string(keyword)) {
		case "", "@relation":
		case "@data":
			if len(attributes) == 0 {
				return nil, i18n.Errorf("line %d: no @attribute comes before @data", number)
			}
			return attributes, nil
		case "@attribute":
			a, err := parseAttribute(rest, number)
			if err != nil {
				return nil, err
			}
			attributes = append(attributes, a)
			if err := checkShape(0, len(attributes)); err != nil {
				return nil, err
			}
		default:
			if line[0] != '%' {
				return nil, i18n.Errorf("line %d: expected @attribute or @data, not %q", number, cell.Excerpt(string(line)))
			}
		}
	}
}

func parseAttribute(text []byte, line int) (attribute, error) {
	name, rest := arffWord(text, " \t{")
	a := attribute{name: string(name)}
	if len(rest) > 0 && rest[0] == '{' {
		for len(rest) > 0 && rest[0] != '}' {
			var state []byte
			if rest[0] == ',' || rest[0] == '{' {
				rest = rest[1:]
			}
			if state, rest = arffWord(rest, ",}"); len(state) > 0 {
				a.states = append(a.states, string(state))
			}
		}
		if len(rest) == 0 {
			return a, i18n.Errorf("line %d: the values of %q have no closing brace", line, a.name)
		}
		return a, nil
	}
	switch kind, _ := arffWord(rest, " \t[(%"); strings.ToLower(string(kind)) {
	case "numeric", "real", "integer":
		a.numeric = true
	case "string", "date":
	default:
		return a, i18n.Errorf("line %d: attribute %q has the type %q, which is not numeric, nominal, string or date", line, a.name, cell.Excerpt(string(kind)))
	}
	return a, nil
}

// arffWord reads a quoted word, or a bare one up to any of the stops, and returns what follows the spaces after it.
func arffWord(text []byte, stops string) (word, rest []byte) {
	if text = bytes.TrimLeft(text, " \t"); len(text) > 0 && (text[0] == '\'' || text[0] == '"') {
		for i := 1; i < len(text); i++ {
			c := text[i]
			if c == text[0] {
				return word, bytes.TrimLeft(text[i+1:], " \t")
			} else if c == '\\' && i+1 < len(text) {
				i++
				if c = text[i]; strings.IndexByte("ntr", c) >= 0 {
					c = "\n\t\r"[strings.IndexByte("ntr", c)]
				}
			}
			word = append(word, c)
		}
	}
	end := bytes.IndexAny(text, stops)
	if end < 0 {
		end = len(text)
	}
	return bytes.TrimSpace(text[:end]), bytes.TrimLeft(text[end:], " \t")
}
