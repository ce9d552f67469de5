package dataset

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/importer"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

func (v *View) gridContent() grid.Content {
	t, shown := v.table(), v.shown
	columns := t.Columns()
	empty := i18n.T("No row matches.")
	if t.Rows() == 0 {
		empty = i18n.T("This table has no rows.")
	}
	return grid.Content{
		Rows: shown.count(t), Columns: len(columns), MinWidth: 76, FigureHeight: 32, Empty: empty,
		RowHeaders: []grid.RowHeader{{Cell: func(place int) grid.Cell { return grid.Numbers().Cell(shown.row(place)) }}},
		Header: func(column int) grid.Cell {
			c := columns[column]
			title := grid.Cell{Text: c.Name(), Align: importer.AlignOf(c)}
			if c.Name() == v.query.sortBy {
				title.Text += map[bool]string{false: " ↑", true: " ↓"}[v.query.descending]
			}
			if c.Role() == table.Ignore && c.Kind() != table.Text {
				title.Tone = grid.Muted
			}
			return title
		},
		Figure: func(column int, area render.Rect, palette render.Palette) []render.Shape {
			if p := v.profiles[columns[column]]; p != nil {
				return p.sparkline(area, columns[column].Used(), palette)
			}
			return nil
		},
		Cell: func(place, column int) grid.Cell {
			c, row := columns[column], shown.row(place)
			if text, waiting := v.waiting[grid.Place{Row: row, Column: column}]; waiting {
				return grid.Cell{Text: text, Align: importer.AlignOf(c), Tone: grid.Muted}
			}
			return cellOf(c, row)
		},
		Value: func(place, column int) string { return columns[column].Cell(shown.row(place)) },
	}
}

func cellOf(c *table.Column, row int) grid.Cell {
	const longestNumber = 12 // Longer ones were computed, and their last digits are noise to a reader.
	shown := grid.Cell{Text: c.Cell(row), Align: importer.AlignOf(c)}
	switch {
	case c.IsGap(row):
		shown.Tone, shown.Shade = grid.Warning, 0.2
	case c.Kind() == table.Numeric && len(shown.Text) > longestNumber:
		if x, err := strconv.ParseFloat(shown.Text, 64); err == nil {
			shown.Text = rounded(x)
		}
	}
	return shown
}

// cycleSort goes from ascending to descending to the table's own order.
func (v *View) cycleSort(column int) {
	switch name := v.table().Columns()[column].Name(); {
	case v.query.sortBy != name:
		v.sortBy(column, name, false)
	case !v.query.descending:
		v.sortBy(column, name, true)
	default:
		v.sortBy(column, "", false)
	}
}

func (v *View) sortBy(column int, name string, descending bool) {
	v.grid.Select(grid.Place{Column: column})
	v.ask(func(q *query) { q.sortBy, q.descending = name, descending })
}

func (v *View) addFilter(f filter) {
	v.ask(func(q *query) {
		// A row has only one pattern, so a second takes the place of the first.
		q.filters = append(slices.DeleteFunc(slices.Clone(q.filters), func(old filter) bool {
			return old.relation == f.relation && old.column == f.column && old.value == f.value
		}), f)
	})
}

// refreshChips shows each filter as a button that removes it.
func (v *View) refreshChips() {
	v.chips.Objects = nil
	for i, f := range v.query.filters {
		v.chips.Objects = append(v.chips.Objects, &widget.Button{
			Text: strings.ReplaceAll(f.String(), "\n", " "), Icon: theme.CancelIcon(), IconPlacement: widget.ButtonIconTrailingText,
			OnTapped: func() { v.ask(func(q *query) { q.filters = slices.Delete(slices.Clone(q.filters), i, i+1) }) },
		})
	}
	v.chips.Refresh()
	v.bar.Refresh()
}

func (v *View) menu(at grid.Place) []*fyne.MenuItem {
	if at.Column < 0 && at.Row < 0 {
		return nil
	} else if at.Column < 0 {
		return []*fyne.MenuItem{v.evidenceItem(i18n.T("Use row as evidence in"), at.Row, nil)}
	}
	c := v.table().Columns()[at.Column]
	only := func(r relation, value string) *fyne.MenuItem {
		f := filter{column: c.Name(), relation: r, value: value}
		return fyne.NewMenuItem(i18n.T("Show rows where %s", strings.ReplaceAll(f.String(), "\n", " ")), func() { v.addFilter(f) })
	}
	if at.Row < 0 {
		return []*fyne.MenuItem{
			fyne.NewMenuItem(i18n.T("Sort ascending"), func() { v.sortBy(at.Column, c.Name(), false) }),
			fyne.NewMenuItem(i18n.T("Sort descending"), func() { v.sortBy(at.Column, c.Name(), true) }),
			fyne.NewMenuItem(i18n.T("Original order"), func() { v.sortBy(at.Column, "", false) }),
			fyne.NewMenuItemSeparator(), only(isGap, ""), only(isNotGap, ""), fyne.NewMenuItemSeparator(),
			fyne.NewMenuItem(i18n.T("Rename column…"), func() { v.renameColumn(at.Column) }),
			fyne.NewMenuItem(i18n.T("Column settings"), func() {
				v.grid.Select(grid.Place{Row: v.grid.Active().Row, Column: at.Column})
				v.side.showSettings(true)
			}),
		}
	}
	items := []*fyne.MenuItem{only(isGap, ""), only(isNotGap, "")}
	if row := v.shown.row(at.Row); !c.IsGap(row) {
		items = []*fyne.MenuItem{only(is, c.Cell(row)), only(isNot, c.Cell(row))}
	}
	return append(items, fyne.NewMenuItemSeparator(),
		v.evidenceItem(i18n.T("Use row as evidence in"), at.Row, nil),
		v.evidenceItem(i18n.T("Predict this cell from its row in"), at.Row, c))
}

// chooseExport asks which rows are meant, if that is not plain.
func (v *View) chooseExport() {
	shown := v.shown
	if shown == nil {
		v.exportRows(nil)
		return
	}
	modal.Ask(v.host.Window().Canvas(), i18n.T("Export table"), i18n.T("The rows are sorted or filtered. Which should the file have?"), modal.Cancel(),
		modal.Answer{Label: i18n.T("The whole table"), Do: func() { v.exportRows(nil) }},
		modal.Answer{Label: i18n.T("The rows as shown"), Do: func() { v.exportRows(shown) }})
}

func (v *View) exportRows(shown *listing) {
	t := v.table()
	view.ExportTable(v.host, i18n.T("Export table"), v.item.Name, func(context.Context) (*table.Table, error) {
		if shown == nil {
			return t, nil
		}
		return t.Subset(shown.rows), nil
	})
}
