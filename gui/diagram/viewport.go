package diagram

import (
	"time"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

func (c *Canvas) size() render.Point {
	return render.Pt(float64(c.Size().Width), float64(c.Size().Height))
}

// PositionOf is where a point of the document is on the widget.
func (c *Canvas) PositionOf(p render.Point) fyne.Position {
	p = c.view.ToPixel(p)
	return fyne.NewPos(float32(p.X), float32(p.Y))
}

func (c *Canvas) pointAt(position fyne.Position) render.Point {
	return c.view.ToScene(view.Point(position))
}

// inSight is the part of the document that the widget shows.
func (c *Canvas) inSight() render.Rect {
	return render.Rect{Min: c.view.ToScene(render.Point{}), Max: c.view.ToScene(c.size())}
}

// Fit brings the whole network into view.
func (c *Canvas) Fit() {
	c.fitting = true
	c.Refresh()
}

// refit fits the network to the widget, clear of the legend and of floating buttons.
func (c *Canvas) refit() {
	const border = 20 // room for a node's handles
	room := render.Rect{Max: c.size()}.Grow(-border)
	if !c.fitting || room.W() <= 0 || room.H() <= 0 {
		return
	}
	bounds := c.figure.Bounds()
	fit := func(room render.Rect) render.Viewport {
		v := render.Fit(bounds, room.Size(), 1)
		return render.Viewport{Scale: max(v.Scale, 0), Offset: v.Offset.Add(room.Min)}
	}
	// give makes the room narrower or lower, whichever costs less, if the network would lie under something.
	give := func(under, narrower, lower render.Rect) {
		v := fit(room)
		if under.W() == 0 || !under.Overlaps(render.Spanning(v.ToPixel(bounds.Min), v.ToPixel(bounds.Max))) {
			return
		}
		const worthLeavingTheMiddle = 1.12
		if fit(narrower).Scale > worthLeavingTheMiddle*fit(lower).Scale {
			room = narrower
		} else if fit(lower).Scale > 0 {
			room = lower
		}
	}
	legend := c.legend().Clip
	give(legend, render.Rect{Min: render.Pt(legend.Max.X+border, room.Min.Y), Max: room.Max}, render.Rect{Min: room.Min, Max: render.Pt(room.Max.X, legend.Min.Y-border/2)})
	if c.owner == nil {
		size := c.zoom.MinSize()
		buttons := render.XYWH(c.size().X-float64(size.Width)-border, 0, float64(size.Width), float64(size.Height)+border)
		give(buttons, render.Rect{Min: room.Min, Max: render.Pt(buttons.Min.X, room.Max.Y)}, render.Rect{Min: render.Pt(room.Min.X, buttons.Max.Y), Max: room.Max})
	}
	c.view = fit(room)
}

// Reframe calls resize, which moves the foot of the canvas, and moves the drawing only as far as
// keeps the selected nodes in sight.
func (c *Canvas) Reframe(resize func()) {
	const border = 24
	c.fitting = false
	resize()
	for _, name := range c.selection.Nodes {
		v, _ := c.figure.Doc.Net.Index(name)
		if hidden := c.view.ToPixel(c.figure.Nodes[v].Box.Max).Y - c.size().Y; hidden > 0 {
			c.pointer.clicked = time.Time{} // a second click would land on something else
			c.pan(render.Pt(0, -hidden-border))
		}
	}
}

// Zoom is the magnification: 1 is 100%.
func (c *Canvas) Zoom() float64 { return c.view.Scale }

// SetZoom magnifies about the middle of the view.
func (c *Canvas) SetZoom(zoom float64) { c.zoomAbout(c.size().Mul(0.5), zoom) }

func (c *Canvas) zoomAbout(fixed render.Point, zoom float64) {
	zoom = min(max(zoom, min(minZoom, c.view.Scale)), maxZoom)
	c.look(render.Viewport{Scale: zoom, Offset: fixed.Sub(c.view.ToScene(fixed).Mul(zoom))})
}

func (c *Canvas) pan(by render.Point) {
	c.look(render.Viewport{Scale: c.view.Scale, Offset: c.view.Offset.Add(by)})
}

func (c *Canvas) look(v render.Viewport) {
	c.view, c.fitting = v, false
	c.Refresh()
}

// Reveal selects a node and, if it is out of sight or too small to read, brings it to the middle.
func (c *Canvas) Reveal(name string) {
	if v, ok := c.figure.Doc.Net.Index(name); ok {
		c.bringNear(c.figure.Nodes[v].Box)
		c.Select(Selection{Nodes: []string{name}})
	}
}

func (c *Canvas) bringNear(box render.Rect) {
	const legible = 0.55
	zoom, sight := c.view.Scale, c.inSight()
	if zoom < legible {
		zoom = 1
	} else if sight.Contains(box.Min) && sight.Contains(box.Max) {
		return
	}
	c.look(render.Viewport{Scale: zoom, Offset: c.size().Mul(0.5).Sub(box.Centre().Mul(zoom))})
}
