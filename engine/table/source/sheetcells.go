package source

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"time"

	"github.com/credence-bn/credence/engine/table/cell"
)

// What a worksheet can hold.
const (
	SheetRows    = 1 << 20
	SheetColumns = 1 << 14
)

// A sheetCell is a cell, as the text that CSV would hold, or else the start of a row.
type sheetCell struct {
	text string
	// place counts columns, or rows, from 1. It is 0 for the one after the last.
	place              int
	literal, startsRow bool
}

// rows calls visit for each row of a sheet that has something in it, until visit returns parallel.ErrEnough.
func (w *workbook) rows(ctx context.Context, sheet worksheet, visit func(record) error) error {
	part, err := w.open(sheet.part, MaxBytes)
	if err != nil {
		return err
	}
	defer part.Close()
	place, width := 0, 0
	return list[sheetCell]{"sheetData", "row", w.appendCell}.each(ctx, part, func(cells []sheetCell) error {
		for len(cells) > 0 {
			if place = max(cells[0].place, place+1); !cells[0].startsRow || place > SheetRows {
				return errWorkbook()
			}
			row, column := record{place: place}, 0
			for cells = cells[1:]; len(cells) > 0 && !cells[0].startsRow; cells = cells[1:] {
				c := cells[0]
				if column = cmp.Or(c.place, column+1); column > SheetColumns {
					return errWorkbook()
				} else if c.text != "" || c.literal {
					row.pad(max(column, width))
					row.cells[column-1], row.quoted[column-1] = c.text, c.literal
				}
			}
			if len(row.cells) == 0 {
				continue
			} else if err := visit(row); err != nil {
				return err
			}
			width = row.reach()
		}
		return nil
	})
}

func (w *workbook) appendCell(cells []sheetCell, tag *scanner) ([]sheetCell, error) {
	switch string(tag.name) {
	case "row":
		number, _ := strconv.Atoi(string(tag.reference))
		return append(cells, sheetCell{place: number, startsRow: true}), nil
	case "c":
		text, literal, err := w.value(tag)
		return append(cells, sheetCell{text: text, place: columnOf(tag.reference), literal: literal}), err
	}
	return cells, nil
}

// columnOf reads the column of a reference such as AB12, counting from 1.
func columnOf(reference []byte) (column int) {
	for _, c := range reference {
		if c >= 'A' && c <= 'Z' && column <= SheetColumns {
			column = column*26 + int(c-'A') + 1
		}
	}
	return column
}

// value reads the cell whose tag the scanner is at.
func (w *workbook) value(tag *scanner) (text string, literal bool, err error) {
	var format style
	if tag.style != nil {
		if i, err := strconv.Atoi(string(tag.style)); err == nil && i >= 0 && i < len(w.styles) {
			format = w.styles[i]
		}
	}
	content, err := tag.content()
	switch string(tag.kind) {
	case "", "n":
		return w.number(string(content), format), false, err
	case "s":
		if i, failure := strconv.Atoi(string(content)); failure == nil && i >= 0 && i < len(w.strings) {
			text = w.strings[i]
		} else if len(content) > 0 {
			err = errWorkbook()
		}
	case "b":
		text = map[string]string{"0": "FALSE", "1": "TRUE"}[string(content)]
	case "e":
		text = "#N/A" // every error, such as #DIV/0!, leaves its cell without a value
	default:
		text = string(content)
	}
	return text, format.literal && !tag.empty, err
}

func (w *workbook) number(text string, format style) string {
	if !format.date && len(text) < 16 {
		return text
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(x, 0) {
		return text
	} else if !format.date || !(x >= 0 && x <= 3e6) {
		return cell.Format(x) // 0.69699999999999995 is how a workbook writes 0.697
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	moment := time.Unix(epoch.Unix()+int64(math.Round(x*86400)), 0).UTC()
	switch {
	case x < 1:
		return moment.Format(time.TimeOnly)
	case x == math.Trunc(x):
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}
