package diagram

import (
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// A gesture is a drag under way. Nothing is edited until it ends, so Escape can drop it.
type gesture interface {
	follow(c *Canvas, to render.Point)
	draw(c *Canvas, shapes []render.Shape) []render.Shape
	end(c *Canvas)
}

// moving drags the selection. The node under the pointer snaps into line with the others in sight.
type moving struct {
	nodes, notes map[int]bool
	held         int
	from, by     render.Point
	guides       []render.Outline
}

func (c *Canvas) lift(held int, from render.Point) *moving {
	m := &moving{nodes: map[int]bool{}, notes: map[int]bool{}, held: held, from: from}
	for _, name := range c.selection.Nodes {
		v, _ := c.figure.Doc.Net.Index(name)
		m.nodes[v] = true
	}
	for _, i := range c.selection.Notes {
		m.notes[i] = true
	}
	return m
}

func (m *moving) follow(c *Canvas, to render.Point) {
	m.by, m.guides = rounded(to.Sub(m.from)), nil
	if !m.nodes[m.held] || c.view.Scale < handleZoom {
		return
	}
	start, sight := c.figure.Nodes[m.held].Box.Centre(), c.inSight()
	var partners []render.Point
	for _, axis := range []render.Point{{X: 1}, {Y: 1}} {
		nearest, partner := (slop+1)/c.view.Scale, -1
		for v, node := range c.figure.Nodes {
			off := node.Box.Centre().Sub(start.Add(m.by)).Dot(axis)
			if math.Abs(off) < math.Abs(nearest) && !m.nodes[v] && node.Box.Overlaps(sight) {
				nearest, partner = off, v
			}
		}
		if partner >= 0 {
			m.by, partners = m.by.Add(axis.Mul(nearest)), append(partners, c.figure.Nodes[partner].Box.Centre())
		}
	}
	for _, partner := range partners {
		m.guides = append(m.guides, render.Line(partner, start.Add(m.by)))
	}
}

func (m *moving) draw(c *Canvas, shapes []render.Shape) []render.Shape {
	for _, guide := range m.guides {
		shapes = append(shapes, render.Path{Outline: guide, Stroke: render.Fade(c.figure.Palette.Accent, 0.55), Width: 1 / c.view.Scale, Dash: []float64{3, 3}})
	}
	return shapes
}

func (m *moving) end(c *Canvas) {
	if m.by != (render.Point{}) {
		c.edit(i18n.T("Move"), c.shifted(m.by), nil)
	}
}

// banding selects what a rubber band touches, on top of what Shift kept.
type banding struct{ from, to render.Point }

func (b *banding) follow(_ *Canvas, to render.Point) { b.to = to }

func (b *banding) draw(c *Canvas, shapes []render.Shape) []render.Shape {
	band, accent := render.Spanning(b.from, b.to), c.figure.Palette.Accent
	for _, node := range c.figure.Nodes {
		if node.Box.Overlaps(band) {
			shapes = append(shapes, c.ring(node.Box, accent))
		}
	}
	return append(shapes, render.Path{Outline: render.Box(band, 0), Fill: render.Fade(accent, 0.08), Stroke: accent, Width: 1 / c.view.Scale})
}

func (b *banding) end(c *Canvas) {
	band, s := render.Spanning(b.from, b.to), Selection{Nodes: slices.Clone(c.selection.Nodes), Notes: slices.Clone(c.selection.Notes)}
	for v, node := range c.figure.Nodes {
		if name := c.figure.Doc.Net.Node(v).Name; node.Box.Overlaps(band) && !slices.Contains(c.selection.Nodes, name) {
			s.Nodes = append(s.Nodes, name)
		}
	}
	for i, note := range c.figure.Notes {
		if note.Box.Overlaps(band) && !slices.Contains(c.selection.Notes, i) {
			s.Notes = append(s.Notes, i)
		}
	}
	c.Select(s)
}

// joining draws an arc. to is the node under the pointer, or -1, and cycle the path that leads back from it.
type joining struct {
	from, to int
	at       render.Point
	cycle    []string
}

func (j *joining) follow(c *Canvas, at render.Point) {
	j.at, j.to, j.cycle = at, c.figure.NodeAt(at, 2*slop/c.view.Scale), nil
	if net := c.figure.Doc.Net; j.to == j.from {
		j.to = -1
	} else if j.to >= 0 && c.tool != RequireTool && c.tool != ForbidTool {
		j.cycle = net.Names(net.Graph().Path(j.to, j.from))
	}
}

func (j *joining) draw(c *Canvas, shapes []render.Shape) []render.Shape {
	f := c.figure
	colour, goal := f.Palette.Accent, render.Rect{Min: j.at, Max: j.at}
	if len(j.cycle) > 0 || c.tool == ForbidTool {
		colour = f.Palette.Bad
	}
	if j.to >= 0 {
		goal = f.Nodes[j.to].Box
		shapes = append(c.appendCycle(shapes, j.cycle), c.ring(goal, colour))
	}
	if f.Nodes[j.from].Box.Contains(j.at) {
		return shapes
	}
	return append(shapes, figure.Arrow(f.Nodes[j.from].Box, goal, colour)...)
}

func (j *joining) end(c *Canvas) {
	if j.to < 0 {
		return
	}
	doc := c.figure.Doc
	arc := network.Arc{From: doc.Net.Node(j.from).Name, To: doc.Net.Node(j.to).Name}
	switch c.tool {
	case RequireTool:
		required, err := doc.Require(arc)
		c.edit(i18n.T("Require arc"), required, err)
	case ForbidTool:
		c.edit(i18n.T("Forbid arc"), doc.Forbid(arc), nil)
	default:
		// The child is selected, since its table has just grown.
		c.rework(Rework{Label: i18n.T("Add arc"), Then: func() { c.Select(Selection{Nodes: []string{arc.To}}) },
			Make: func(doc *network.Document) (*network.Document, error) { return doc.AddArc(arc.From, arc.To) }})
	}
}
