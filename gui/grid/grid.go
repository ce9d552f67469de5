// Package grid is the one table widget of the window: for datasets, probability tables and results.
//
// It holds no cells. It asks for those in sight and draws them as one picture, and it scrolls by a whole
// first row, so its cost and its precision do not depend on the number of rows.
package grid

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

// A Grid shows Content, and turns typing and pasting into calls. Every callback is optional.
type Grid struct {
	widget.BaseWidget

	// MinRows makes the grid at least tall enough for this many rows, or for all if there are fewer.
	MinRows int
	// Across makes Enter move along the row, as Tab does, and not down the column.
	Across bool

	// OnEdit takes the text typed into a cell. An error is shown there, and the cell stays open.
	OnEdit func(at Place, text string) error
	// OnPaste takes a block from the clipboard. If it is nil, only a single cell can be pasted, by OnEdit.
	OnPaste func(into Range, block [][]string) error
	// OnClear answers Delete and Cut.
	OnClear func(cells Range) error
	// OnSelect is called when the selection changes, OnTap after a click on a cell, and OnActivate after a
	// double click or Enter on one that cannot be edited.
	OnSelect          func(cells Range)
	OnTap, OnActivate func(at Place)
	// OnHeader is called after a click on a column's title. If it is nil, the click selects the column.
	OnHeader func(column int)
	// Menu adds to the context menu. The row is -1 on a column's title, and the column is -1 on the first row
	// header, -2 on the second, and so on.
	Menu func(at Place) []*fyne.MenuItem

	content Content
	frame
	// The selection runs from the active cell to the far one.
	active, far    Place
	focused, shift bool
	pointer        pointer
	editor         *editor
	// problem is shown by the active cell until the next thing that the user does.
	problem string

	raster *canvas.Raster
	wheel  *wheel
}

// New returns a grid of the content.
func New(content Content) *Grid {
	g := &Grid{}
	g.ExtendBaseWidget(g)
	g.editor, g.wheel, g.raster = newEditor(g), newWheel(g), view.Drawing(g, g.scene)
	g.SetContent(content)
	return g
}

// Content is what the grid shows.
func (g *Grid) Content() Content { return g.content }

// SetContent shows something else, from its first cell.
func (g *Grid) SetContent(content Content) {
	g.Cancel()
	g.frame = frame{size: g.size}
	g.active, g.far, g.problem = Place{}, Place{}, ""
	g.Update(content)
}

// Update shows a new version of the same thing, keeping the place, the selection and the columns' widths.
func (g *Grid) Update(content Content) {
	g.content = content
	g.fit(&g.content)
	if content.empty() || g.clamp(g.active) != g.active {
		g.Cancel()
	}
	g.active, g.far = g.clamp(g.active), g.clamp(g.far)
	g.Refresh()
}

// Selection is the selected block. It means nothing in a grid with no cells.
func (g *Grid) Selection() Range {
	return Range{
		Place{min(g.active.Row, g.far.Row), min(g.active.Column, g.far.Column)},
		Place{max(g.active.Row, g.far.Row), max(g.active.Column, g.far.Column)},
	}
}

// Active is the cell that takes typing.
func (g *Grid) Active() Place { return g.active }

// Select selects one cell, and scrolls to it.
func (g *Grid) Select(at Place) { g.SelectRange(at, at) }

// SelectRange selects a block from its active corner, and scrolls to the other.
func (g *Grid) SelectRange(active, far Place) {
	if !g.content.empty() {
		g.reveal(g.clamp(far))
		g.mark(active, far)
	}
}

// SelectAll selects every cell.
func (g *Grid) SelectAll() { g.mark(Place{}, Place{g.content.Rows, g.content.Columns}) }

// mark changes the selection and does not scroll.
func (g *Grid) mark(active, far Place) {
	active, far = g.clamp(active), g.clamp(far)
	changed := active != g.active || far != g.far
	g.active, g.far, g.problem, g.pointer.touched = active, far, "", true
	g.Refresh()
	if changed && g.OnSelect != nil && !g.content.empty() {
		g.OnSelect(g.Selection())
	}
}

// Complain shows an error by the active cell, and reports whether there was one.
func (g *Grid) Complain(err error) bool {
	if err != nil {
		g.problem = err.Error()
		g.reveal(g.active)
		g.Refresh()
	}
	return err != nil
}

// Problem is the complaint on show, if any.
func (g *Grid) Problem() string { return g.problem }

// Focus sends the keyboard to the grid.
func (g *Grid) Focus() { g.focus(g) }

func (g *Grid) focus(target fyne.Focusable) {
	if c := g.canvas(); c != nil && c.Focused() != target {
		held := g.shift
		c.Focus(target)
		g.shift = held
	}
}

func (g *Grid) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(g) }

func (g *Grid) clamp(p Place) Place {
	return Place{max(min(p.Row, g.content.Rows-1), 0), max(min(p.Column, g.content.Columns-g.content.Trailing-1), 0)}
}

// CreateRenderer implements fyne.Widget.
func (g *Grid) CreateRenderer() fyne.WidgetRenderer { return renderer{g} }

type renderer struct{ *Grid }

func (r renderer) Destroy() {}

func (r renderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.raster, r.wheel, r.editor}
}

func (r renderer) MinSize() fyne.Size {
	rows := max(min(r.content.Rows, r.MinRows), 1)
	return fyne.NewSize(160, float32(r.headerHeight+float64(rows)*rowHeight+barSize))
}

func (r renderer) Layout(size fyne.Size) {
	r.size = render.Pt(float64(size.Width), float64(size.Height))
	r.arrange()
	r.raster.Resize(size)
	r.wheel.Resize(size)
	r.wheel.Hidden = r.lastTop() == 0 && r.lastLeft() == 0
	r.editor.place()
}

func (r renderer) Refresh() {
	r.Layout(r.Size())
	r.raster.Refresh()
	if r.editor.Visible() {
		r.editor.Refresh()
	}
}
