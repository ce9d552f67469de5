package diagram

import (
	"image/color"
	"slices"

	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// A handle is a disc beside a node, from which an arc is drawn. Its measures are in the widget's pixels.
const handleRadius, handleGap, handleZoom = 6.5, 11, 0.3

// overlay is what changes from frame to frame: the selection, the hover and the gesture.
func (c *Canvas) overlay() []render.Shape {
	var shapes []render.Shape
	f, p, sight := c.figure, &c.figure.Palette, c.inSight()
	if drag, ok := c.gesture.(*moving); ok {
		f = f.Moved(drag.nodes, drag.notes, drag.by)
		shapes = appendFigure(shapes, f, sight, c.view.Scale, drag, true)
	}
	for _, arc := range c.SelectedArcs() {
		shapes = append(shapes, c.glow(arc.Line, p.Accent))
	}
	for _, i := range c.selection.Notes {
		shapes = append(shapes, c.ring(f.Notes[i].Box, p.Accent))
	}
	for _, name := range c.selection.Nodes {
		if v, _ := f.Doc.Net.Index(name); f.Nodes[v].Box.Overlaps(sight) {
			shapes = f.AppendTags(append(shapes, c.ring(f.Nodes[v].Box, p.Accent)), v, c.view.Scale)
		}
	}
	shapes = c.appendCycle(shapes, c.cycle)
	if c.gesture != nil {
		return c.gesture.draw(c, shapes)
	}
	return c.appendHover(shapes)
}

func (c *Canvas) ring(box render.Rect, colour color.NRGBA) render.Path {
	unit := 1 / c.view.Scale
	if c.view.Scale < handleZoom {
		return render.Path{Outline: render.Box(box.Grow(1.5*unit), 0), Fill: render.Fade(colour, 0.5)}
	}
	return render.Path{Outline: render.Box(box.Grow(2.5*unit), figure.Corner+2.5*unit), Stroke: colour, Width: 2 * unit}
}

func (c *Canvas) glow(line render.Outline, colour color.NRGBA) render.Path {
	return render.Path{Outline: line, Stroke: render.Fade(colour, 0.45), Width: 6 / c.view.Scale}
}

// appendCycle marks a run of nodes, and the arcs from each to the next.
func (c *Canvas) appendCycle(shapes []render.Shape, names []string) []render.Shape {
	if names == nil {
		return shapes
	}
	f := c.figure
	for _, arc := range f.Arcs {
		if i := slices.Index(names, arc.From); i >= 0 && i+1 < len(names) && names[i+1] == arc.To {
			shapes = append(shapes, c.glow(arc.Line, f.Palette.Bad))
		}
	}
	for _, name := range names {
		if v, ok := f.Doc.Net.Index(name); ok {
			shapes = append(shapes, c.ring(f.Nodes[v].Box, f.Palette.Bad))
		}
	}
	return shapes
}

func (c *Canvas) appendHover(shapes []render.Shape) []render.Shape {
	f, p, over := c.figure, &c.figure.Palette, c.hovered()
	switch {
	case c.pointer.inside && (c.tool == NodeTool || c.tool == NoteTool):
		ghost := render.Around(c.pointAt(c.pointer.at), render.Pt(100, 40))
		return append(shapes, render.Path{Outline: render.Box(ghost, figure.Corner), Fill: render.Fade(p.Accent, 0.12), Stroke: p.Accent, Dash: []float64{4, 3}})
	case c.tool != SelectTool && over.node >= 0:
		return append(shapes, c.ring(f.Nodes[over.node].Box, render.Fade(p.Accent, 0.5)))
	case over.state >= 0:
		shapes = append(shapes, render.Path{Outline: render.Box(f.Row(over.node, over.state), 0), Fill: render.Fade(p.Evidence, 0.16)})
	case over.arc >= 0:
		shapes = append(shapes, c.glow(f.Arcs[over.arc].Line, render.Fade(p.Accent, 0.4)))
	}
	if c.tool != SelectTool || !c.typing.Hidden {
		return shapes
	}
	unit := 1 / c.view.Scale
	v := c.handled(over.node)
	for _, centre := range c.handles(v) {
		// Over an arrowhead, a handle would make the arc seem to point the other way.
		if !over.handle && slices.ContainsFunc(f.Arcs, func(a figure.Arc) bool { return a.Child == v && a.Line.Distance(centre) < handleRadius*unit }) {
			continue
		}
		out := centre.Sub(f.Nodes[v].Box.Centre()).Unit().Mul(unit)
		shapes = append(shapes, render.Path{Outline: render.Circle(centre, handleRadius*unit), Fill: p.Accent},
			render.Path{Outline: render.Polygon(centre.Add(out.Mul(4)), centre.Add(out.Normal().Mul(3.2)).Sub(out.Mul(2)),
				centre.Sub(out.Normal().Mul(3.2)).Sub(out.Mul(2))), Fill: p.OnAccent})
	}
	return shapes
}

// handled is the node that shows its handles: the one by the pointer, or else the one selected.
func (c *Canvas) handled(hovered int) int {
	if hovered < 0 && c.selection.Len() == 1 && len(c.selection.Nodes) == 1 {
		hovered, _ = c.figure.Doc.Net.Index(c.selection.Nodes[0])
	}
	return hovered
}

// handles gives the centres of a node's handles, if it has room for them.
func (c *Canvas) handles(v int) []render.Point {
	if v < 0 || c.view.Scale < handleZoom {
		return nil
	}
	box := c.figure.Nodes[v].Box.Grow(handleGap / c.view.Scale)
	middle := box.Centre()
	sides := []render.Point{{X: box.Max.X, Y: middle.Y}, {X: middle.X, Y: box.Max.Y}, {X: box.Min.X, Y: middle.Y}, {X: middle.X, Y: box.Min.Y}}
	return slices.DeleteFunc(sides, func(p render.Point) bool { return c.figure.Nodes[v].Covers(p, handleRadius/c.view.Scale) })
}

// captions are drawn in the widget's own pixels: the hint, the legend and the message.
func (c *Canvas) captions() []render.Shape {
	var shapes []render.Shape
	f, p, size := c.figure, &c.figure.Palette, c.size()
	lines := func(text string, top float64, style render.Text) (bounds render.Rect) {
		wrapped := render.Wrap(text, style.Size, style.Bold, min(size.X-70, 560))
		for i, line := range wrapped[:min(len(wrapped), 5)] {
			style.Text, style.Align, style.At = line, render.Centre, render.Pt(size.X/2, top+(float64(i)+0.5)*style.Size*render.LineHeight)
			shapes, bounds = append(shapes, style), bounds.Union(style.Bounds())
		}
		return bounds
	}
	if len(f.Nodes)+len(f.Notes) == 0 && c.typing.Hidden {
		title := lines(c.hint[0], size.Y/2-36, render.Text{Size: 16, Bold: true, Colour: p.Text})
		lines(c.hint[1], title.Max.Y+6, render.Text{Size: 13, Colour: p.Muted})
	}
	shapes = append(shapes, c.legend())
	if message := c.Message(); message != "" {
		under := len(shapes)
		box := lines(message, 17, render.Text{Size: 13, Colour: p.Text}).Grow(8)
		box.Min.X, box.Max.X = box.Min.X-6, box.Max.X+6
		shapes = slices.Insert(shapes, under, render.Shape(render.Path{Outline: render.Box(box, 6), Fill: render.Mix(p.Surface, p.Bad, 0.12), Stroke: p.Bad}))
	}
	return shapes
}

// legend stands in the widget's lower left corner.
func (c *Canvas) legend() render.Group {
	height := c.figure.Legend(render.Point{}).Clip.H()
	return c.figure.Legend(render.Pt(8.5, c.size().Y-height-6.5))
}
