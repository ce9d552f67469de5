package source

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table/cell"
)

func (s *Sheet) readWorkbook(ctx context.Context, r io.Reader) error {
	w, err := openWorkbook(ctx, r)
	if err != nil {
		return err
	}
	for _, sheet := range w.sheets {
		s.Sheets = append(s.Sheets, sheet.name)
	}
	chosen := slices.IndexFunc(s.Sheets, func(name string) bool { return cell.Fold(name) == cell.Fold(s.Sheet) })
	if number, _ := strconv.Atoi(s.Sheet); chosen < 0 && number >= 1 && number <= len(s.Sheets) {
		chosen = number - 1
	}
	if s.Sheet == "" {
		if chosen, err = s.pickSheet(ctx, w); err != nil {
			return err
		}
	} else if chosen < 0 {
		return i18n.Errorf("there is no sheet %q; the sheets are %s", s.Sheet, strings.Join(s.Sheets, ", "))
	}
	s.Sheet = s.Sheets[chosen]
	return s.readWorksheet(ctx, w, w.sheets[chosen])
}

// pickSheet takes the first visible sheet that holds a table, and not just a few lines of notes.
func (s *Sheet) pickSheet(ctx context.Context, w *workbook) (int, error) {
	const enough = 30
	chosen, best := 0, 0
	var filled []string
	for i, sheet := range w.sheets {
		rows, tabular := 0, 0
		if len(w.sheets) == 1 || sheet.hidden {
			continue
		}
		err := w.rows(ctx, sheet, func(r record) error {
			if rows++; r.filled() > 1 {
				tabular++
			}
			if rows == enough {
				return parallel.ErrEnough
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		if rows > 0 {
			filled = append(filled, sheet.name)
		}
		if score := min(tabular, 5)*enough + min(rows, 5); score > best {
			chosen, best = i, score
		}
	}
	if len(filled) > 1 {
		s.Notes = append(s.Notes, i18n.T("The sheet %q is read, of %s. To read another, import it with options (--sheet).", s.Sheets[chosen], strings.Join(filled, ", ")))
	}
	return chosen, nil
}

// A sheetReader gathers a sample of rows to find the frame, and then stores rows, holding back the last few.
type sheetReader struct {
	*Sheet
	frame   frame
	builder *partBuilder
	held    []record
	cells   int
	// stored is the number of the last row stored, and filled counts the values up to there.
	stored, filled int
}

const heldRows = 50

func (s *Sheet) readWorksheet(ctx context.Context, w *workbook, sheet worksheet) error {
	reader := &sheetReader{Sheet: s}
	if err := w.rows(ctx, sheet, reader.add); err != nil {
		return err
	}
	if reader.builder == nil {
		if len(reader.held) == 0 {
			return i18n.Errorf("the sheet %q is empty", sheet.name)
		} else if err := reader.begin(); err != nil {
			return err
		}
	}
	end := len(reader.held)
	if !s.Partial {
		var notes []string
		end, notes = reader.frame.findFoot(reader.held)
		s.Notes = append(s.Notes, notes...)
	}
	if err := reader.store(end); err != nil {
		return err
	}
	return s.join(ctx, []part{reader.builder.finish()})
}

func (r *sheetReader) add(row record) (err error) {
	if row.place <= r.Skip {
		return nil
	}
	if n := len(r.held); n > 0 && r.held[n-1].place < row.place-1 {
		r.held = append(r.held, record{place: row.place - 1})
	}
	r.held, r.cells = append(r.held, row), r.cells+len(row.cells)
	if r.builder == nil {
		if enoughRecords(len(r.held), r.cells) {
			err = r.begin()
		}
		return err
	}
	if n := len(r.held); n > 2*heldRows {
		err = r.store(n - heldRows)
	}
	if r.Partial = r.MaxRows > 0 && r.builder.rows >= r.MaxRows; r.Partial && err == nil {
		return parallel.ErrEnough
	}
	return err
}

func (r *sheetReader) begin() (err error) {
	width := 0
	for _, row := range r.held {
		width = max(width, len(row.cells))
	}
	for i := range r.held {
		r.held[i].pad(width)
	}
	if r.frame, err = findFrame(r.held, r.Layout); err != nil {
		return err
	}
	r.adopt(r.frame)
	builders, err := r.frame.builders(&r.Layout)
	for i := range builders { // stored numbers have a point, whatever numbers typed as text have
		for text := range r.frame.columns[i].counts {
			builders[i].Comma = builders[i].Comma && cell.DecimalMark(text) != '.'
		}
		builders[i].Comma = builders[i].Comma && r.frame.columns[i].hasComma()
	}
	r.builder, r.held = newPartBuilder(builders), r.held[r.frame.first:]
	return err
}

func (p profile) hasComma() bool {
	for text := range p.counts {
		if strings.Contains(text, ",") {
			return true
		}
	}
	return false
}

func (r *record) pad(width int) {
	if n := width - len(r.cells); n > 0 {
		r.cells, r.quoted = append(r.cells, make([]string, n)...), append(r.quoted, make([]bool, n)...)
	}
}

// moveTo adds the blank rows above a row, unless they are too many to be cases. Since a sheet does not spell out
// its blanks, it also sees that a small file makes no endless work.
func (r *sheetReader) moveTo(row record) error {
	const longestGap, freeCells, cellsPerValue = 1000, 20_000_000, 1000
	blanks := row.place - r.stored - 1
	if r.stored == 0 {
		blanks = 0
	} else if blanks > longestGap {
		r.Notes, blanks = append(r.Notes, i18n.T("Empty rows are left out (%d).", blanks)), 0
	}
	r.stored, r.filled = row.place, r.filled+row.filled()
	rows := r.builder.rows + blanks + 1
	if rows*len(r.Names) > freeCells+cellsPerValue*r.filled {
		return i18n.Errorf("row %d: the sheet is %d columns wide and nearly empty, past the limit of %d cells for each value; clear any stray cells, or save it as CSV", row.place, len(r.Names), cellsPerValue)
	}
	for range blanks {
		r.builder.addBareRow()
	}
	return checkShape(rows, len(r.Names))
}

// store moves the first n held rows into the columns.
func (r *sheetReader) store(n int) error {
	width := len(r.Names)
	var text []byte
	for _, row := range r.held[:n] {
		if row.reach() == 0 && !slices.Contains(row.quoted, true) {
			continue
		} else if row.reach() > width {
			return i18n.Errorf("row %d: there is a value in column %d, beyond the table's last column", row.place, row.reach())
		} else if err := r.moveTo(row); err != nil {
			return err
		}
		row.pad(width)
		at := r.builder.addRow()
		for i := range width {
			text = append(text[:0], row.cells[i]...)
			r.builder.columns[i].Set(at, text, row.quoted[i])
		}
	}
	r.held = slices.Delete(r.held, 0, n)
	for i := range r.held {
		r.held[i].pad(width)
	}
	return nil
}
