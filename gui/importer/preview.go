package importer

import (
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/render"
)

// previewContent shows the cells as they were understood, with each column's kind under its name.
func previewContent(t *table.Table) grid.Content {
	columns := t.Columns()
	return grid.Content{Rows: t.Rows(), Columns: len(columns), RowHeaders: []grid.RowHeader{grid.Numbers()}, MinWidth: 88, FigureHeight: 16,
		Header: func(i int) grid.Cell {
			return grid.Cell{Text: columns[i].Name(), Bold: true, Tone: toneOf(columns[i]), Align: AlignOf(columns[i])}
		},
		Figure: func(i int, area render.Rect, palette render.Palette) []render.Shape {
			c := columns[i]
			label := render.Text{Text: KindName(c.Kind()), At: render.Pt(area.Min.X, area.Min.Y+area.H()/2), Size: 11, Align: AlignOf(c), Colour: palette.Accent}
			if c.Role() == table.Ignore {
				label.Text, label.Colour = i18n.T("%s, left out", label.Text), palette.Muted
			} else if c.Role() == table.Weight {
				label.Text = i18n.T("Row weight")
			}
			if label.Align == render.Right {
				label.At.X = area.Max.X
			}
			label.Text = render.Elide(label.Text, label.Size, false, area.W())
			return []render.Shape{label}
		},
		Cell: func(row, i int) grid.Cell {
			c := columns[i]
			if c.IsGap(row) { // the mark stays in sight, so that a wrong one is noticed
				return grid.Cell{Text: c.Spelling(row), Align: AlignOf(c), Tone: grid.Warning, Shade: 0.25}
			}
			return grid.Cell{Text: c.Cell(row), Align: AlignOf(c), Tone: toneOf(c)}
		}}
}

func toneOf(c *table.Column) grid.Tone {
	if c.Role() == table.Ignore {
		return grid.Muted
	}
	return grid.Plain
}

// AlignOf puts numbers on the right.
func AlignOf(c *table.Column) render.Align {
	if c.Kind() == table.Numeric {
		return render.Right
	}
	return render.Left
}
