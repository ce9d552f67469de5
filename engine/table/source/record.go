package source

import (
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/table/cell"
)

// A record is a row from the top or the foot of a file, where the table has to be told from what surrounds it.
type record struct {
	// place is its offset in a text, or its number in a sheet.
	place  int
	cells  []string
	quoted []bool
}

func (r record) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func (r record) filled() (n int) {
	for _, text := range r.cells {
		if text != "" {
			n++
		}
	}
	return n
}

// reach is the number of cells up to the last that is filled.
func (r record) reach() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// lead is the place of the first cell that is filled.
func (r record) lead() int {
	return max(slices.IndexFunc(r.cells, func(text string) bool { return text != "" }), 0)
}

func (r record) text() string { return strings.Join(strings.Fields(strings.Join(r.cells, " ")), " ") }

func (r record) isComment() bool {
	first := r.cell(0)
	return first != "" && !r.quoted[0] && (first[0] == '#' && first != "#N/A" || first[0] == '%' || strings.HasPrefix(first, "//") || strings.HasPrefix(first, "```"))
}

// A profile sums up a column of some rows.
type profile struct {
	counts                   map[string]int
	present, numbers, quoted int
	// spaced counts the cells that have a space in them but no quotes.
	spaced int
}

func profiles(rows []record, width int) []profile {
	columns := make([]profile, width)
	for i := range columns {
		columns[i] = profileOf(rows, i)
	}
	return columns
}

func profileOf(rows []record, column int) profile {
	p := profile{counts: make(map[string]int, min(len(rows), 16))}
	for _, r := range rows {
		if text := r.cell(column); !cell.IsGapMark(text) {
			p.present++
			p.counts[text]++
			if r.quoted[column] {
				p.quoted++
			} else if strings.Contains(text, " ") {
				p.spaced++
			}
		}
	}
	for text, count := range p.counts {
		if isValue(text) {
			p.numbers += count
		}
	}
	return p
}

// isValue reports whether text is a number or a date, as names seldom are.
func isValue(text string) bool {
	_, ok := cell.Number(text, false)
	return ok || cell.IsDate(text)
}

func (p profile) numeric() bool { return p.present > 0 && p.numbers*10 >= p.present*8 }

func (p profile) repeats() bool { return p.present > 1 && len(p.counts)*2 <= p.present }
