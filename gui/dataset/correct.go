package dataset

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
)

const (
	// Each correction reads its column again. Beyond quickRows of that, the work goes to the background.
	quickRows = 20_000
	// mostCorrections is how many cells can be pasted or cleared at once.
	mostCorrections = 1000
)

// A correction is new text for a cell, by its place in the table.
type correction struct {
	row, column int
	text        string
}

func (v *View) typed(at grid.Place, text string) error {
	return v.paste(grid.Range{First: at, Last: at}, [][]string{{text}})
}

func (v *View) clear(cells grid.Range) error { return v.paste(cells, [][]string{{""}}) }

// paste lays a block down from the selection's first cell. A single value fills the selection.
func (v *View) paste(into grid.Range, block [][]string) error {
	tooMany := i18n.Errorf("At most %d cells can be changed at once.", mostCorrections)
	if len(block) == 1 && len(block[0]) == 1 {
		if into.Rows()*into.Columns() > mostCorrections {
			return tooMany
		}
		block = slices.Repeat([][]string{slices.Repeat(block[0], into.Columns())}, into.Rows())
	}
	var changes []correction
	for i, line := range block {
		if into.First.Row+i >= v.shown.count(v.table()) || into.First.Column+len(line) > len(v.table().Columns()) {
			return i18n.Errorf("The pasted cells would run over the edge of the table.")
		}
		for j, text := range line {
			changes = append(changes, correction{v.shown.row(into.First.Row + i), into.First.Column + j, text})
		}
		if len(changes) > mostCorrections {
			return tooMany
		}
	}
	return v.correct(changes)
}

// corrected makes all the corrections that it can, and returns the first refusal.
func corrected(ctx context.Context, t *table.Table, changes []correction) (*table.Table, error) {
	var refusal error
	for _, c := range changes {
		if ctx.Err() != nil || t.Columns()[c.column].Spelling(c.row) == c.text {
			continue
		}
		if changed, err := t.WithCell(c.row, c.column, c.text); err != nil {
			refusal = cmp.Or(refusal, i18n.Errorf("row %d: %w", c.row+1, err))
		} else {
			t = changed
		}
	}
	return t, refusal
}

// correct returns the refusal of quick corrections. That of those made in the background is shown when it comes.
func (v *View) correct(changes []correction) (refusal error) {
	for _, c := range changes {
		v.waiting[grid.Place{Row: c.row, Column: c.column}] = c.text
	}
	complain := func(err error) { refusal = err }
	v.edits.Add(view.Edit[*table.Table]{Label: i18n.T("Correct cell"), Slow: len(changes)*v.table().Rows() > quickRows,
		Make: func(ctx context.Context, t *table.Table) (*table.Table, error) { return corrected(ctx, t, changes) },
		Done: func(t *table.Table, err error) {
			if !v.edits.Busy() {
				clear(v.waiting)
			}
			if t != v.table() {
				v.corrected = t
				v.edit(i18n.T("Correct cell"), t)
			}
			if v.grid.Refresh(); err != nil {
				complain(err)
			}
		}})
	complain = v.host.Fail
	v.grid.Refresh()
	return refusal
}

// renameColumn asks for a column's new name.
func (v *View) renameColumn(column int) {
	old := v.table().Columns()[column].Name()
	modal.AskName(v.host.Window().Canvas(), i18n.T("Rename the column"), old, func(name string) {
		v.edits.Add(view.Edit[*table.Table]{Label: i18n.T("Rename the column"), Slow: true,
			Make: func(_ context.Context, t *table.Table) (*table.Table, error) { return renamed(t, old, name) },
			Done: func(t *table.Table, err error) {
				if err != nil {
					v.host.Fail(err)
				} else if t != v.table() {
					v.edit(i18n.T("Rename the column"), t)
				}
			}})
	})
}

// renamed also follows the name where other columns are binned by this one.
func renamed(t *table.Table, old, name string) (_ *table.Table, err error) {
	columns, at := slices.Clone(t.Columns()), slices.Index(t.Names(), old)
	if at < 0 || name == old {
		return t, nil
	} else if slices.Contains(t.Names(), name) {
		return nil, i18n.Errorf("There is already a column called %q.", name)
	}
	columns[at] = columns[at].Named(name)
	t = table.New(columns...).WithNotes(t.Notes()...)
	for i, c := range columns {
		if choices := c.Choices(); choices.Binning.Class == old && err == nil {
			choices.Binning.Class = name
			t, err = t.WithChoices(i, choices)
		}
	}
	return t, err
}

func (v *View) edit(label string, t *table.Table) {
	// The item may have been renamed while this tab was hidden.
	if item, ok := v.host.Project().Item(v.item.ID); ok {
		item.Table = t
		v.host.Edit(label, item)
		v.Update(item)
	}
}

// Settle implements view.Drafter.
func (v *View) Settle() (unfinished string) {
	err := v.grid.Commit()
	refusal := v.side.settings.Settle()
	if err != nil {
		return i18n.T("A cell of %s could not be corrected: %v.", v.item.Name, err)
	} else if refusal != nil {
		return i18n.T("A column setting of %s could not be applied: %v.", v.item.Name, refusal)
	}
	return ""
}

// editLongText corrects a text that is too long to be typed in its cell.
func (v *View) editLongText(at grid.Place) {
	const width = 780
	c, row := v.table().Columns()[at.Column], v.shown.row(at.Row)
	if view.TooLong(c.Cell(row), width) {
		v.grid.Complain(i18n.Errorf("This text is too long to edit here. Copy it, edit it elsewhere and paste it back."))
		return
	}
	canvas := v.host.Window().Canvas()
	entry := modal.NewEntry(canvas, "")
	entry.MultiLine, entry.Wrapping = true, fyne.TextWrapWord
	entry.SetMinRowsVisible(18)
	modal.Show(canvas, i18n.T("Row %d of %s", row+1, c.Name()), width, entry, modal.Cancel(), modal.Answer{Label: i18n.T("Correct"), Do: func() {
		v.grid.Complain(v.correct([]correction{{row, at.Column, entry.Text}}))
	}})
	entry.SetText(c.Cell(row))
	canvas.Focus(entry)
}
