package grid

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

// A zone is a part of the grid.
type zone uint8

const (
	onNothing zone = iota
	onCell
	onHeader
	onRowHeader
	onCorner
	onEdge
	onVerticalBar
	onHorizontalBar
)

// A spot is what lies under the pointer. Its place is numbered as for Grid.Menu.
type spot struct {
	zone zone
	Place
}

type pointer struct {
	over, pressed spot
	pressedAt     time.Time
	double        bool
	// grip is how far from the start of a scroll bar's thumb it was taken hold of.
	grip render.Point
	// touched is whether anything has been selected yet.
	touched bool
}

func (g *Grid) spotAt(p render.Point) spot {
	const reach = 4 // pixels either side of a column's edge
	if b := g.verticalBar(); b.travel > 0 && b.track.Contains(p) {
		return spot{zone: onVerticalBar}
	}
	if b := g.horizontalBar(); b.travel > 0 && b.track.Contains(p) {
		return spot{zone: onHorizontalBar}
	}
	at, inHeader := Place{g.rowAt(p.Y), g.columnAt(p.X)}, p.Y < g.body.Min.Y
	if inHeader {
		at.Row = -1
	}
	switch before := g.columnAt(p.X - reach); {
	case at.Row >= g.content.Rows || p.X < 0:
		return spot{}
	case p.X < g.body.Min.X:
		if at.Column = ^interval(g.headerEdges, p.X); inHeader {
			return spot{onCorner, at}
		}
		return spot{onRowHeader, at}
	case inHeader && before >= 0 && before != g.columnAt(p.X+reach):
		return spot{onEdge, Place{-1, before}}
	case at.Column >= g.content.Columns:
		return spot{}
	case inHeader:
		return spot{onHeader, at}
	}
	return spot{onCell, at}
}

// Centre is the middle of a cell in sight, from the grid's top left corner. Row -1 is the column's title.
func (g *Grid) Centre(at Place) fyne.Position {
	centre := g.area(Range{at, at}).Centre()
	if at.Row < 0 {
		centre.Y = g.titleTop() + rowHeight/2
	}
	return fyne.NewPos(float32(centre.X), float32(centre.Y))
}

// MouseDown selects at once: a tap would come only on release.
func (g *Grid) MouseDown(e *desktop.MouseEvent) {
	p, now := view.Point(e.Position), time.Now()
	s := g.spotAt(p)
	if g.pointer.pressed.zone != onNothing && s == g.pointer.pressed {
		g.pointer.double = !g.pointer.double && now.Sub(g.pointer.pressedAt) < fyne.CurrentApp().Driver().DoubleTapDelay()
	} else {
		g.pointer.double = false
	}
	g.pointer.pressed, g.pointer.pressedAt = s, now
	if g.Commit() != nil {
		g.pointer.pressed = spot{}
		g.focus(g.editor)
		return
	}
	g.Focus()
	if e.Button == desktop.MouseButtonSecondary {
		g.pointer.pressed = spot{}
		if s.zone == onCell && !g.Selection().Contains(s.Place) || s.zone == onRowHeader {
			g.selectSpot(s, false)
		}
		return
	}
	switch s.zone {
	case onVerticalBar:
		g.takeThumb(g.verticalBar(), p)
	case onHorizontalBar:
		g.takeThumb(g.horizontalBar(), p)
	default:
		g.selectSpot(s, e.Modifier&fyne.KeyModifierShift != 0)
	}
}

// selectSpot selects a cell, or all that a header stands for; or it stretches the selection that far.
func (g *Grid) selectSpot(s spot, extend bool) {
	from, to := s.Place, s.Place
	switch {
	case s.zone == onCell:
		g.reveal(g.clamp(to))
	case s.zone == onRowHeader && ^s.Column < len(g.content.RowHeaders):
		span := max(g.content.RowHeaders[^s.Column].Span, 1)
		from = Place{s.Row / span * span, 0}
		if to = (Place{from.Row + span - 1, g.content.Columns}); extend && from.Row < g.active.Row {
			to.Row = from.Row
		}
	case s.zone == onHeader && g.OnHeader == nil:
		from.Row, to.Row = 0, g.content.Rows
	case s.zone == onCorner:
		from, to = Place{}, Place{g.content.Rows, g.content.Columns}
	default:
		return
	}
	if extend {
		from = g.active
	}
	g.mark(from, to)
}

// takeThumb takes hold of a thumb, which first jumps to the pointer if it is elsewhere.
func (g *Grid) takeThumb(b bar, p render.Point) {
	if g.pointer.grip = p.Sub(b.thumb.Min); !b.thumb.Contains(p) {
		g.pointer.grip = b.thumb.Size().Mul(0.5)
		g.moveThumb(p)
	}
}

func (g *Grid) moveThumb(p render.Point) {
	start := p.Sub(g.pointer.grip).Sub(g.body.Min)
	if g.pointer.pressed.zone == onVerticalBar {
		g.scrollTo(int(math.Round(start.Y/max(g.verticalBar().travel, 1)*float64(g.lastTop()))), g.left)
	} else {
		g.scrollTo(g.top, start.X/max(g.horizontalBar().travel, 1)*g.lastLeft())
	}
	g.Refresh()
}

// Dragged stretches the selection, moves a thumb or sizes a column.
func (g *Grid) Dragged(e *fyne.DragEvent) {
	p := view.Point(e.Position)
	switch s := g.pointer.pressed; {
	case s.zone == onVerticalBar || s.zone == onHorizontalBar:
		g.moveThumb(p)
	case s.zone == onEdge && s.Column < g.content.Columns:
		g.dragged[s.Column] = max(math.Round(p.X-g.x(s.Column)), narrowest)
		g.Refresh()
	case s.zone == onRowHeader:
		s.Row = g.clamp(Place{Row: g.rowAt(p.Y)}).Row
		g.reveal(Place{s.Row, g.inSight().First.Column})
		g.selectSpot(s, true)
	case s.zone == onCell || s.zone == onHeader:
		s.Place = g.clamp(Place{g.rowAt(p.Y), g.columnAt(p.X)})
		g.selectSpot(s, true)
	}
}

// DragEnd implements fyne.Draggable.
func (g *Grid) DragEnd() { g.pointer.pressed = spot{} }

// MouseUp implements desktop.Mouseable.
func (g *Grid) MouseUp(*desktop.MouseEvent) {}

// Tapped ends a click. Double clicks are told apart in MouseDown, since Fyne would delay every single one.
func (g *Grid) Tapped(e *fyne.PointEvent) {
	s := g.pointer.pressed
	if g.pointer.pressedAt.IsZero() { // A touch has no MouseDown.
		s = g.spotAt(view.Point(e.Position))
		g.selectSpot(s, false)
	}
	switch {
	case s.zone == onCell && g.pointer.double:
		g.activate()
	case s.zone == onCell && g.OnTap != nil:
		g.OnTap(s.Place)
	case s.zone == onHeader && g.OnHeader != nil:
		g.OnHeader(s.Column)
	case s.zone == onEdge && g.pointer.double:
		delete(g.dragged, s.Column)
		g.Refresh()
	}
}

// TappedSecondary opens the context menu.
func (g *Grid) TappedSecondary(e *fyne.PointEvent) {
	s := g.spotAt(view.Point(e.Position))
	var items []*fyne.MenuItem
	if s.zone == onCell || s.zone == onRowHeader {
		items = g.clipboardItems()
	}
	if g.Menu != nil && s.zone >= onCell && s.zone <= onCorner {
		more := g.Menu(s.Place)
		if len(items) > 0 && len(more) > 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		items = append(items, more...)
	}
	if c := g.canvas(); c != nil && len(items) > 0 && !g.editor.Visible() {
		view.PopUp(c, e.AbsolutePosition, items...)
	}
}

// MouseIn implements desktop.Hoverable.
func (g *Grid) MouseIn(e *desktop.MouseEvent) { g.MouseMoved(e) }

// MouseMoved shows the whole of a text that is cut short.
func (g *Grid) MouseMoved(e *desktop.MouseEvent) { g.hover(g.spotAt(view.Point(e.Position))) }

// MouseOut implements desktop.Hoverable.
func (g *Grid) MouseOut() { g.hover(spot{}) }

func (g *Grid) hover(s spot) {
	was := g.pointer.over
	_, before := g.hiddenText()
	g.pointer.over = s
	if _, after := g.hiddenText(); s != was && (before != "" || after != "" || max(s.zone, was.zone) >= onVerticalBar) {
		g.raster.Refresh()
	}
}

// Cursor shows where a column can be sized.
func (g *Grid) Cursor() desktop.Cursor {
	if g.pointer.over.zone == onEdge {
		return desktop.HResizeCursor
	}
	return desktop.DefaultCursor
}
