package source

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/cell"
)

// votes weighs the signs that a row names the columns below it against the signs that it is one of their rows.
func votes(r record, below []profile) (header, data int) {
	counting := len(r.cells) > 2
	for i, p := range below {
		text := r.cell(i)
		counting = counting && (text == strconv.Itoa(i) || i > 0 && r.cell(0) == "" && text == strconv.Itoa(i-1) || i == 0 && text == "")
		year, _ := strconv.Atoi(text)
		switch {
		case text == "" || p.present == 0:
		case r.quoted[i] && p.quoted < p.present && !cell.NeedsQuotes(text) && (p.quoted == 0 || p.spaced > 0 || !strings.Contains(text, " ")):
			header += 3
		case p.counts[text] > 0 || cell.IsGapMark(text):
			data++
		case p.numeric() && !isValue(text):
			header += 3
		case p.numeric() && year >= 1900 && year <= 2100 && (r.cell(i+1) == strconv.Itoa(year+1) || i > 0 && r.cell(i-1) == strconv.Itoa(year-1)):
			header++
		case p.numeric():
			data++
		case p.repeats():
			header++
		case isNumberedLike(text, p):
			data++
		case len(below) <= 2 && len(text) > 40 && !r.quoted[i]:
			data += 2 // one of a column of documents
		}
	}
	if counting { // the names that pandas gives: 0, 1, 2...
		return len(below), 0
	}
	return header, data
}

// isNumberedLike reports whether a cell differs from all those below it only in its last digits, as a0 does from a1.
func isNumberedLike(text string, below profile) bool {
	const digits = "0123456789"
	stem := strings.TrimRight(text, digits)
	for other := range below.counts {
		if stem == text || strings.TrimRight(other, digits) != stem {
			return false
		}
	}
	return true
}

// A frame is where a table begins among some records, and what is known of its columns.
type frame struct {
	// first is the record at which the data begins, and header is the one with the names, or -1.
	first, header int
	names         []string
	columns       []profile
	notes         []string
}

// findFrame tells the table from the titles above it. Unless told, it also decides whether there is a header.
func findFrame(records []record, layout Layout) (frame, error) {
	told := layout.Header
	if !slices.ContainsFunc(records, func(r record) bool { return r.filled() > 0 }) {
		return frame{}, i18n.Errorf("the file is empty")
	}
	width := usualWidth(records)
	if err := checkShape(0, width); err != nil {
		return frame{}, err
	}
	top := findTop(records, width, told)
	f := frame{first: top, header: -1, names: make([]string, width)}
	if titles := slices.DeleteFunc(slices.Clone(records[:top]), func(r record) bool { return r.filled() == 0 || r.isComment() }); len(titles) > 0 {
		f.notes = append(f.notes, i18n.T("The text above the table is left out, from %q.", cell.Excerpt(titles[0].text())))
	}
	head, body := records[top], regularRows(records[top+1:], width)
	if others := slices.DeleteFunc(slices.Clone(body), func(r record) bool { return slices.Equal(r.cells, head.cells) }); width > 2 && len(others)*20 > len(body)*19 {
		body = others // joined files repeat their header
	}
	f.columns = profiles(body, width)
	hasRowNames := len(head.cells) == width-1 && len(body) > 1 && len(f.columns[0].counts) == len(body) && f.columns[width-1].present > 0
	if hasRowNames { // R leaves the first column's name out
		head.cells, head.quoted = slices.Insert(slices.Clone(head.cells), 0, ""), slices.Insert(slices.Clone(head.quoted), 0, false)
	}
	header, data := votes(head, f.columns)
	if told == NoHeader || told == "" && (data > header || len(body) == 0 && isValue(head.cell(0)) || isDocument(head, header, len(body), layout.StrayBytes)) {
		if told == "" {
			f.notes = append(f.notes, i18n.T("The first row is read as data, and the columns are named V1, V2 and so on. If it is a header, import it with options (--header yes)."))
		}
		f.columns = profiles(regularRows(records[top:], width), width)
		return f, nil
	}
	f.header, f.first = top, top+1
	f.names = slices.Clone(head.cells[:max(head.reach(), min(len(head.cells), width))])
	for i, name := range f.names {
		f.names[i] = strings.Join(strings.Fields(name), " ")
	}
	if !head.quoted[0] {
		f.names[0] = strings.TrimPrefix(f.names[0], "# ") // as NumPy writes a header
	}
	if len(body) > 2 && body[0].place == records[top+1].place && isUnits(body[0], body[1:], width) {
		f.first++
		f.notes = append(f.notes, i18n.T("The row of units below the header is left out: %q.", cell.Excerpt(body[0].text())))
	}
	if f.first > top+1 || len(f.names) != width {
		f.columns = profiles(regularRows(records[f.first:], len(f.names)), len(f.names))
	}
	return f, checkShape(0, len(f.names))
}

func regularRows(records []record, width int) []record {
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool { return r.filled() == 0 || len(r.cells) < width || r.reach() > width })
}

// isDocument reports whether a first row of one or two cells is a text, perhaps with its label, and no header.
// signs are its votes for being a header. A corpus needs less to go on, and the less the fewer rows it has below.
func isDocument(r record, signs, below int, corpus bool) bool {
	const fewRows = 10 // among so few, a label that never comes again is no sign of a header
	switch tiny := corpus && below < fewRows; {
	case len(r.cells) > 2 || signs > 1 || signs == 1 && !tiny || slices.ContainsFunc(r.cells, namesCorpusColumn):
		return false
	case corpus && below < len(r.cells): // a header would leave no text to classify, or only one class
		return true
	}
	for i, text := range r.cells {
		sentence := !r.quoted[i] && (strings.Count(text, " ") >= 3 || strings.ContainsAny(text, "。，！"))
		phrase := strings.Contains(text, " ") || len(text) >= 12 && utf8.RuneCountInString(text)*3 == len(text)
		if sentence || corpus && phrase {
			return true
		}
	}
	return false
}

// namesCorpusColumn reports whether a short cell ends as the names of text and label columns usually do.
func namesCorpusColumn(text string) bool {
	const names = "text message review comment body content document label class category sentiment topic 文本 内容 评论 类别 标签 分类"
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ' ' || r == '_' })
	if len(words) == 0 || len(words) > 2 {
		return false
	}
	last := words[len(words)-1]
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		return last == name || name[0] >= utf8.RuneSelf && strings.HasSuffix(last, name) && utf8.RuneCountInString(last) <= 4
	})
}

// findTop finds the table's first row, be it a header or not.
func findTop(records []record, width int, told Header) int {
	const mostTitles = 30
	top := slices.IndexFunc(records, func(r record) bool { return r.filled() > 0 })
	lower := regularRows(records[min(top+mostTitles, (top+len(records)+1)/2):], width)
	used := 0
	for i := range width {
		if slices.ContainsFunc(lower, func(r record) bool { return !cell.IsGapMark(r.cell(i)) }) {
			used++
		}
	}
	isTitle := func(r record) bool {
		switch {
		case r.isComment() && (len(r.cells) != width || width == 1 && strings.Contains(r.cells[0], " ") || r.cells[0] == "//"):
			return true
		case len(r.cells) == 1 && strings.HasPrefix(r.cells[0], "```"): // a table pasted from Markdown
			return true
		case r.filled() != 1 || width == 1:
			return r.filled() == 0
		}
		text := r.cells[r.lead()]
		return len(r.cells) == 1 || used > 2 && r.lead() < width && profileOf(lower, r.lead()).counts[text] == 0 && !isValue(text) && !cell.IsGapMark(text)
	}
	if i := slices.IndexFunc(records, func(r record) bool { return !isTitle(r) }); i >= 0 {
		top = i
	}
	if width == 1 && told == "" {
		return top + loneTitles(records[top:])
	}
	// Titles of several cells are known by the header that follows: a fuller row, or one after a blank line.
	for i, fullest := top+1, records[top].filled(); told != NoHeader && i < min(top+mostTitles, len(records)); i++ {
		r, above := records[i], records[i-1]
		apart := above.filled() == 0 && i <= top+10 || above.isComment()
		rowNames := fullest >= used-1 && records[top].reach()-records[top].lead() == fullest && records[top].reach() >= width
		if r.filled() >= max(used-1, 2) && len(r.cells) >= width && (r.filled() > fullest && !rowNames || apart) {
			units := r.filled() <= fullest && isUnits(r, lower, width) // a column with no name has no unit
			if header, data := votes(r, profiles(regularRows(records[i+1:], width), width)); data == 0 && header*2 >= r.filled() && !units {
				return i
			}
		}
		fullest = max(fullest, r.filled())
	}
	return top
}

// loneTitles counts the records above the header of a table of one column. A title is a phrase, and the header
// below it is a word that could be none of the values. Where they are words too, a rare one might pass for it, so
// the title must also be long or stand apart.
func loneTitles(records []record) int {
	const mostRecords, fewestRows = 5, 4
	for i := 1; i < min(mostRecords, len(records)-fewestRows); i++ {
		above, name := records[i-1], records[i].cell(0)
		words := len(strings.Fields(above.cell(0)))
		if title := above.cell(0); len(title) > 2*utf8.RuneCountInString(title) { // Chinese has about two characters to a word
			words = utf8.RuneCountInString(title) / 2
		}
		if above.filled() > 0 && (words < 2 || above.quoted[0]) {
			break
		}
		p := profileOf(records[i+1:], 0)
		if cell.IsGapMark(name) || isValue(name) || p.counts[name] > 0 || p.present < fewestRows {
			continue
		}
		allRepeat := !slices.Contains(slices.Collect(maps.Values(p.counts)), 1)
		if p.numbers == p.present && !strings.ContainsAny(name[:1], "<>~0123456789") || allRepeat && (above.filled() == 0 || words > 3) {
			return i
		}
	}
	return 0
}

// isUnits reports whether a row has a word over each numeric column, and nothing over the others.
func isUnits(r record, below []record, width int) bool {
	units, blanks := 0, 0
	for i, filled := 0, r.filled(); i < width; i++ {
		switch text, p := r.cell(i), profileOf(below, i); {
		case text == "":
			blanks++
		case isValue(text) || cell.IsGapMark(text) || p.counts[text] > 0:
			return false
		case p.numeric() && len(text) <= 16 && (filled < width || len(text) <= 4), strings.ContainsAny(text[:1], "(["):
			units++
		case text != "-":
			return false
		}
	}
	return units > 0 && units+blanks > 1
}

// adopt takes the frame's names and notes.
func (s *Sheet) adopt(f frame) {
	s.Names, s.Notes, s.Header = f.names, append(s.Notes, f.notes...), WithHeader
	if f.header < 0 {
		s.Header = NoHeader
	}
}
