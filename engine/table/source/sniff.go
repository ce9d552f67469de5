package source

import (
	"bytes"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/table/cell"
)

// sniff finds the dialect that makes the most regular table of the start of a text. isCSV says that the file's
// name speaks against spaces, and prose that its content does.
func sniff(head []byte, given byte, isCSV, prose bool) dialect {
	candidates := []dialect{{separator: '\t'}, {separator: ';'}, {separator: ','}, {separator: '|'}, {separator: ' ', aligned: true}, {separator: ' '}}
	best, bestShare := dialect{separator: NoSeparator, quote: '"'}, 0.0
	if given != 0 {
		best.separator, best.aligned = given, given == ' '
		candidates = slices.DeleteFunc(candidates, func(d dialect) bool { return d.separator != given })
	}
	start := head[:min(len(head), 64<<10)]
	for _, d := range candidates {
		if bestShare == 1 || bytes.IndexByte(start, d.separator) < 0 || d.separator == ' ' && prose && given == 0 {
			continue
		}
		d = d.withQuote(head)
		if share := d.regularity(d.records(head, fewRecords), isCSV); share > bestShare {
			best, bestShare = d, share
		}
	}
	if bestShare == 0 {
		return best.withQuote(head)
	}
	return best
}

func fewRecords(rows, cells int) bool {
	return rows >= 200 || rows >= 20 && cells > 3000 || rows >= 8 && cells > 50_000
}

// withQuote picks single quotes if they enclose whole cells, and double quotes do not.
func (d dialect) withQuote(head []byte) dialect {
	d.quote = '"'
	if bytes.IndexByte(head[:min(len(head), 64<<10)], '\'') < 0 {
		return d
	}
	enclosed := func(d dialect) (count int) {
		for _, r := range d.records(head, fewRecords) {
			for i, text := range r.cells {
				if r.quoted[i] {
					count++
				} else if text != "" && text[0] == d.quote {
					count--
				}
			}
		}
		return count
	}
	single := d
	if single.quote = '\''; enclosed(single) > max(2*enclosed(d), 1) {
		return single
	}
	return d
}

// regularity is the share of the rows that have the usual number of cells, or 0 if they make no table.
func (d dialect) regularity(records []record, isCSV bool) float64 {
	rows := slices.DeleteFunc(records, func(r record) bool { return r.filled() == 0 })
	width := usualWidth(rows)
	rows = slices.DeleteFunc(rows, func(r record) bool { return r.isComment() && len(r.cells) != width })
	if width < 2 {
		return 0
	}
	first, last, regular, decimals, punctuated := -1, 0, 0, 0, 0
	for i, r := range rows {
		if len(r.cells) != width {
			continue
		}
		if regular, last = regular+1, i; first < 0 {
			first = i
		}
		if width == 2 && d.separator == ',' && cell.DecimalMark(r.cells[0]+","+r.cells[1]) != 0 {
			decimals++
		}
		if slices.ContainsFunc(r.cells, func(text string) bool { return strings.HasSuffix(text, ",") || strings.HasSuffix(text, ";") }) {
			punctuated++
		}
	}
	share, opensAlone := float64(regular)/float64(len(rows)), len(rows[0].cells) == 1
	solid := regular > 1 && regular*10 >= (last-first+1)*9 && share > 0.25
	switch {
	case opensAlone && decimals == regular: // one column of numbers such as 1,5
		return 0
	case d.separator == ' ' && (punctuated*2 > regular || width == 2 && opensAlone):
		return 0
	case d.separator == ' ' && !solid && (isCSV || opensAlone || share < 0.5):
		return 0
	case opensAlone && !solid:
		return 0
	}
	return share
}

// usualWidth is the commonest number of cells above one, the earliest if there is a tie.
func usualWidth(records []record) int {
	counts := map[int]int{}
	for _, r := range records {
		if len(r.cells) > 1 && r.filled() > 0 && !r.isComment() {
			counts[len(r.cells)]++
		}
	}
	width := 1
	for _, r := range records {
		if counts[len(r.cells)] > counts[width] {
			width = len(r.cells)
		}
	}
	if width == 1 && len(records) > 1 && !slices.ContainsFunc(records, func(r record) bool { return r.filled() > 0 && !r.isComment() }) {
		return len(records[0].cells) // every row begins as a comment does, as with colours such as #fff
	}
	return width
}
