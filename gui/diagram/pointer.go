package diagram

import (
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

const (
	// slop is how far, in pixels, the pointer may slip during a click, and how near it must come to an arc.
	slop = 4
	// Fyne's own double taps come late and count clicks far apart, so the canvas finds them itself.
	doubleClick = 400 * time.Millisecond
)

// pointer is the state of the mouse.
type pointer struct {
	at     fyne.Position
	inside bool
	// The last press: where, on what, and how.
	pressedAt               fyne.Position
	pressedOn               target
	button                  desktop.MouseButton
	adding, double, dragged bool
	clickedAt               fyne.Position
	clicked                 time.Time
}

// A target is what lies at a point. An index is -1 where nothing does.
type target struct {
	node, state, arc, note int
	// near means beside the node rather than in it, and handle on one of its handles.
	near, handle bool
}

func nothing() target { return target{node: -1, state: -1, arc: -1, note: -1} }

func (c *Canvas) targetAt(position fyne.Position) target {
	f, p, t, unit := c.figure, c.pointAt(position), nothing(), 1/c.view.Scale
	if t.node = f.NodeAt(p, 0); t.node >= 0 {
		if c.view.Scale >= handleZoom {
			t.state = f.StateAt(t.node, p)
		}
		return t
	}
	if t.node = f.NodeAt(p, (handleGap+handleRadius+slop)*unit); t.node >= 0 {
		t.near = true
		t.handle = slices.ContainsFunc(c.handles(t.node), func(h render.Point) bool { return h.Sub(p).Len() <= (handleRadius+2)*unit })
	}
	if !t.handle {
		if t.arc = f.ArcAt(p, (slop+1)*unit); t.arc < 0 {
			t.note = f.NoteAt(p)
		}
	}
	return t
}

func (t target) inNode() bool { return t.node >= 0 && !t.near }

func (c *Canvas) hovered() target {
	if !c.pointer.inside || c.tool == PanTool {
		return nothing()
	}
	return c.targetAt(c.pointer.at)
}

// selectionOf is the one thing at a target, or nothing.
func (c *Canvas) selectionOf(t target) Selection {
	switch {
	case t.inNode() || t.handle:
		return Selection{Nodes: []string{c.figure.Doc.Net.Node(t.node).Name}}
	case t.arc >= 0:
		return Selection{Arcs: []network.Arc{c.figure.Arcs[t.arc].Arc}}
	case t.note >= 0:
		return Selection{Notes: []int{t.note}}
	}
	return Selection{}
}

// toggled is s with what it shares with other taken out, and the rest of other put in.
func (s Selection) toggled(other Selection) Selection {
	return Selection{toggled(s.Nodes, other.Nodes), toggled(s.Arcs, other.Arcs), toggled(s.Notes, other.Notes)}
}

func toggled[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Concat(items, others), func(item T) bool {
		return slices.Contains(items, item) && slices.Contains(others, item)
	})
}

// MouseDown selects at once, so that a drag can follow.
func (c *Canvas) MouseDown(e *desktop.MouseEvent) {
	if c.owner != nil {
		c.typing.finish()
		c.Focus()
	}
	m := &c.pointer
	m.at, m.pressedAt, m.pressedOn, m.button, m.dragged = e.Position, e.Position, c.targetAt(e.Position), e.Button, false
	m.adding = e.Modifier&(fyne.KeyModifierShift|fyne.KeyModifierShortcutDefault) != 0
	m.double = time.Since(m.clicked) < doubleClick && view.Point(e.Position).Sub(view.Point(m.clickedAt)).Len() <= slop
	c.refusal, c.cycle = "", nil
	if c.tool == SelectTool && !c.panning() {
		one := c.selectionOf(m.pressedOn)
		if flipped := c.selection.toggled(one); m.adding {
			c.Select(flipped)
		} else if one.Len() == 0 || flipped.Len() > c.selection.Len() {
			c.Select(one)
		}
	}
	c.Refresh()
}

func (c *Canvas) panning() bool {
	return c.pointer.button != desktop.MouseButtonPrimary || c.tool == PanTool || c.keysDown[fyne.KeySpace]
}

// Dragged follows the pointer while a button is down.
func (c *Canvas) Dragged(e *fyne.DragEvent) { c.drag(e.Position) }

// DragEnd has nothing to do, since MouseUp comes first.
func (c *Canvas) DragEnd() {}

func (c *Canvas) drag(to fyne.Position) {
	m := &c.pointer
	if m.button == 0 || !m.dragged && view.Point(to).Sub(view.Point(m.pressedAt)).Len() <= slop {
		return
	}
	if !m.dragged && !c.panning() {
		c.gesture, c.fitting = c.begin(), false
	}
	from := m.at
	m.at, m.dragged = to, true
	if c.gesture == nil && c.panning() {
		c.pan(view.Point(to).Sub(view.Point(from)))
	} else if c.gesture != nil {
		c.scrollTowards(view.Point(to))
		c.gesture.follow(c, c.pointAt(to))
		c.Refresh()
	}
}

// scrollTowards moves the view after a pointer that has been dragged past its edge.
func (c *Canvas) scrollTowards(p render.Point) {
	const fastest = 24
	beyond := func(x, limit float64) float64 { return min(max(min(max(x, 0), limit)-x, -fastest), fastest) }
	c.view.Offset = c.view.Offset.Add(render.Pt(beyond(p.X, c.size().X), beyond(p.Y, c.size().Y)))
}

// begin is the gesture that the last press starts, if any.
func (c *Canvas) begin() gesture {
	on, at := c.pointer.pressedOn, c.pointAt(c.pointer.pressedAt)
	switch {
	case on.handle || on.node >= 0 && c.tool.joins():
		return &joining{from: on.node, to: -1, at: at}
	case c.tool != SelectTool:
		return nil
	case on.inNode() || on.note >= 0:
		return c.lift(on.node, at)
	}
	return &banding{from: at, to: at}
}

func (t Tool) joins() bool { return t == ArcTool || t == RequireTool || t == ForbidTool }

// MouseUp ends a gesture, or makes a click.
func (c *Canvas) MouseUp(e *desktop.MouseEvent) {
	m, g := &c.pointer, c.gesture
	button, panned := m.button, c.panning()
	m.button, c.gesture = 0, nil
	switch {
	case button == 0: // the press was on something else
	case g != nil && button == desktop.MouseButtonPrimary:
		g.follow(c, c.pointAt(m.at))
		g.end(c)
	case m.dragged:
	case button == desktop.MouseButtonSecondary && c.owner != nil:
		if one := c.selectionOf(m.pressedOn); c.selection.toggled(one).Len() >= c.selection.Len() {
			c.Select(one)
		}
		c.owner.Menu(c.pointAt(m.at), e.AbsolutePosition)
	case !panned:
		if m.clicked, m.clickedAt = time.Now(), m.at; m.double {
			m.clicked = time.Time{}
		}
		c.click(m.pressedOn, c.pointAt(m.at))
	}
	c.Refresh()
}

func (c *Canvas) click(on target, at render.Point) {
	switch m := &c.pointer; {
	case c.tool == NodeTool || c.tool == NoteTool:
		m.clicked = time.Time{}
		c.Add(c.tool, at)
	case on.handle || on.node >= 0 && c.tool.joins():
		c.gesture = &joining{from: on.node, to: -1, at: at} // it follows the pointer until the next click
	case c.tool != SelectTool || m.adding:
	case on.state >= 0:
		c.pick(c.selectionOf(on))
		c.ToggleEvidence(on.node, on.state, false)
	case m.double && (on.inNode() || on.note >= 0):
		c.Rename()
	case m.double && on.arc < 0:
		c.Add(NodeTool, at)
	case c.selection.Len() > 1:
		c.Select(c.selectionOf(on))
	default:
		c.attend()
	}
}

// MouseIn is for Fyne.
func (c *Canvas) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved lights up what is under the pointer. It also carries drags with the right button, which
// Fyne does not report as drags.
func (c *Canvas) MouseMoved(e *desktop.MouseEvent) {
	if c.pointer.button != 0 && e.Button != 0 {
		c.drag(e.Position)
		return
	}
	c.pointer.button = 0 // its release may have been over another widget
	c.hover(e.Position, true)
}

// MouseOut is for Fyne.
func (c *Canvas) MouseOut() { c.hover(c.pointer.at, false) }

func (c *Canvas) hover(at fyne.Position, inside bool) {
	before := c.hovered()
	c.pointer.at, c.pointer.inside = at, inside
	if c.gesture != nil {
		c.gesture.follow(c, c.pointAt(at))
	}
	if c.gesture != nil || c.hovered() != before || c.tool == NodeTool || c.tool == NoteTool {
		c.Refresh()
	}
}

// Carry shows where a node or a note that is being dragged from the palette would land. The position is
// in the window. It reports whether that is over the canvas.
func (c *Canvas) Carry(tool Tool, to fyne.Position) bool {
	if c.tool != tool {
		c.SetTool(tool)
	}
	at := to.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(c))
	c.hover(at, render.Rect{Max: c.size()}.Contains(view.Point(at)))
	return c.pointer.inside
}

// Drop adds what was carried, where it last was.
func (c *Canvas) Drop() { c.Add(c.tool, c.pointAt(c.pointer.at)) }

// Scrolled zooms about the pointer. Sideways scrolling pans.
func (c *Canvas) Scrolled(e *fyne.ScrollEvent) {
	dx, dy := float64(e.Scrolled.DX), float64(e.Scrolled.DY)
	switch {
	case c.wheel != nil:
		c.wheel(e)
	case math.Abs(dx) > math.Abs(dy):
		c.pan(render.Pt(dx, 0))
	default:
		c.zoomAbout(view.Point(e.Position), c.view.Scale*math.Exp(min(max(dy, -60), 60)/170))
	}
}

// Cursor hints at what a press would do.
func (c *Canvas) Cursor() desktop.Cursor {
	switch over := c.hovered(); {
	case over.handle || c.tool.joins():
		return desktop.CrosshairCursor
	case over.state >= 0:
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}
