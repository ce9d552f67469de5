package dataset

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// A gapSurvey says which columns go missing together.
type gapSurvey struct {
	table *table.Table
	// columns are those with any gaps, and patterns the ways they occur in a row, commonest first.
	columns         []*table.Column
	patterns        []pattern
	cells, complete int
}

// A pattern is known by the first row that has it.
type pattern struct{ first, rows int }

func gappedColumns(t *table.Table) []*table.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns()), func(c *table.Column) bool { return c.Missing() == 0 })
}

// surveyGaps tells patterns apart by a 64-bit Zobrist hash: the XOR of a random word for each gap's column.
func surveyGaps(ctx context.Context, t *table.Table) (*gapSurvey, error) {
	const chunk = 1 << 14
	s, hashes := &gapSurvey{table: t, columns: gappedColumns(t)}, make([]uint64, t.Rows())
	err := parallel.For(ctx, parallel.Chunks(t.Rows(), chunk), func(_, i int) error {
		words := rand.NewPCG(1, 1)
		from, to := parallel.Span(t.Rows(), chunk, i)
		for _, c := range s.columns {
			word := words.Uint64()
			for row := from; row < to; row++ {
				if c.IsGap(row) {
					hashes[row] ^= word
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	places := map[uint64]int{}
	for row, hash := range hashes {
		place, seen := places[hash]
		if !seen {
			place, s.patterns = len(s.patterns), append(s.patterns, pattern{first: row})
			places[hash] = place
		}
		s.patterns[place].rows++
	}
	if place, ok := places[0]; ok {
		s.complete = s.patterns[place].rows
	}
	for _, c := range s.columns {
		s.cells += c.Missing()
	}
	slices.SortFunc(s.patterns, func(a, b pattern) int { return cmp.Or(b.rows-a.rows, a.first-b.first) })
	return s, nil
}

// filter passes the rows of one pattern.
func (s *gapSurvey) filter(place int) filter {
	f := filter{relation: hasPattern}
	for _, c := range s.columns {
		if c.IsGap(s.patterns[place].first) {
			f.pattern = append(f.pattern, c.Name())
		}
	}
	return f
}

func patternTest(t *table.Table, names []string) func(row int) bool {
	columns, wanted := t.Columns(), make([]bool, len(t.Columns()))
	for i, c := range columns {
		wanted[i] = slices.Contains(names, c.Name())
	}
	return func(row int) bool {
		for i, c := range columns {
			if wanted[i] != (c.Missing() > 0 && c.IsGap(row)) {
				return false
			}
		}
		return true
	}
}

func (s *gapSurvey) content() grid.Content {
	share := func(rows int) float64 { return float64(rows) / float64(s.table.Rows()) }
	return grid.Content{
		Rows: len(s.patterns), Columns: len(s.columns), MinWidth: 68, FigureHeight: 28,
		Header: func(column int) grid.Cell { return grid.Cell{Text: s.columns[column].Name()} },
		Figure: func(column int, area render.Rect, palette render.Palette) []render.Shape {
			gaps := share(s.columns[column].Missing())
			return append(gapStrip(render.XYWH(area.Min.X, area.Max.Y-3, area.W(), 3), gaps, palette),
				render.Text{Text: figure.Percent(gaps), At: area.Min.Add(render.Pt(0, 8)), Size: 12, Colour: palette.Muted})
		},
		RowHeaders: []grid.RowHeader{
			{Title: i18n.T("Rows"), Cell: func(row int) grid.Cell {
				return grid.Cell{Text: strconv.Itoa(s.patterns[row].rows), Align: render.Right}
			}},
			{Title: i18n.T("Share"), Cell: func(row int) grid.Cell {
				return grid.Cell{Text: figure.Percent(share(s.patterns[row].rows)), Align: render.Right, Tone: grid.Muted}
			}},
		},
		Cell: func(row, column int) grid.Cell {
			if s.columns[column].IsGap(s.patterns[row].first) {
				return grid.Cell{Text: i18n.T("gap"), Align: render.Centre, Tone: grid.Warning, Shade: 0.45}
			}
			return grid.Cell{Text: "·", Align: render.Centre, Tone: grid.Muted}
		},
	}
}

// gapsPage shows a survey, and calls chosen with the filter for a pattern that the user opens.
func gapsPage(s *gapSurvey, chosen func(filter)) fyne.CanvasObject {
	if s.cells == 0 {
		return view.Empty(i18n.T("No gaps"), i18n.T("Every cell of this table has a value."))
	}
	rows := float64(s.table.Rows())
	summary := i18n.T("Gaps make up %s of the whole table, and %s of its rows are complete. Each line below is one pattern of gaps: double-click it to see its rows.",
		figure.Percent(float64(s.cells)/rows/float64(len(s.table.Columns()))), figure.Percent(float64(s.complete)/rows))
	patterns := grid.New(s.content())
	patterns.OnActivate = func(at grid.Place) { chosen(s.filter(at.Row)) }
	return container.NewBorder(view.Inset(0, 4, view.Muted(summary).Wrapped()), nil, nil, nil, patterns)
}
