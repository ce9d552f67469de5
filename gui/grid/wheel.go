package grid

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// A wheel takes the scroll wheel for a grid. It is hidden while everything is in sight, so that the page
// around a small table scrolls instead.
type wheel struct {
	widget.BaseWidget
	grid *Grid
	// rows is the part of a row that a touchpad has scrolled so far.
	rows float64
}

func newWheel(g *Grid) *wheel {
	w := &wheel{grid: g}
	w.ExtendBaseWidget(w)
	return w
}

func (w *wheel) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

func (w *wheel) Scrolled(e *fyne.ScrollEvent) {
	const speed = 3 // Fyne reports a notch as about one row.
	g, dx, dy := w.grid, speed*float64(e.Scrolled.DX), speed*float64(e.Scrolled.DY)
	if g.Commit() != nil {
		return
	}
	if dx == 0 && (g.shift || g.lastTop() == 0) {
		dx, dy = dy, 0
	}
	var whole float64
	whole, w.rows = math.Modf(w.rows - dy/rowHeight)
	g.scrollTo(g.top+int(whole), g.left-dx)
	g.pointer.over = spot{}
	g.Refresh()
}
