package source

import (
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/engine/table/raw"
)

// builders says how each column holds numbers. 1,234 could be either of two, so the other numbers of its column
// decide, else those of the file, else the separator.
func (f frame) builders(layout *Layout) ([]raw.Builder, error) {
	leaning, unsure := make([]int, len(f.columns)), make([]string, len(f.columns))
	overall, points := 0, false
	for i, p := range f.columns {
		for text := range p.counts {
			switch points = points || strings.Contains(text, "."); cell.DecimalMark(text) {
			case ',':
				leaning[i]++
			case '.':
				leaning[i]--
			case '?':
				unsure[i] = max(unsure[i], text)
			}
		}
		if p.numeric() {
			overall += leaning[i]
		}
	}
	comma := overall > 0 || overall == 0 && layout.Separator == ';' && (!points || slices.Max(unsure) != "")
	builders := make([]raw.Builder, len(f.columns))
	for i, p := range f.columns {
		b := &builders[i]
		b.Numeric, b.Comma = p.numbers*2 >= p.present, leaning[i] > 0 || leaning[i] == 0 && comma
		if layout.Decimal != 0 {
			b.Comma = layout.Decimal == ','
		} else if unsure[i] != "" && p.numeric() && leaning[i] == 0 && overall == 0 && layout.Separator != ';' && layout.Separator != ',' {
			return nil, i18n.Errorf("column %d: the comma in %s could mark decimals or thousands; choose the decimal mark (--decimal comma or --decimal point)", i+1, unsure[i])
		}
	}
	if layout.Decimal == 0 {
		layout.Decimal = cell.Point(comma && (overall > 0 || slices.Max(unsure) != ""))
	}
	return builders, nil
}
