package diagram

import (
	"cmp"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// shifted is the document with the selection moved. Arcs inside the selection keep their curves.
func (c *Canvas) shifted(by render.Point) *network.Document {
	doc, centres := c.figure.Doc, map[string]network.Point{}
	shift := func(p network.Point) network.Point { return network.Point(render.Point(p).Add(by)) }
	for _, name := range c.selection.Nodes {
		if centre := doc.Looks[name].Centre; centre != nil {
			centres[name] = shift(*centre)
		}
	}
	return doc.Move(centres).With(func(d *network.Document) {
		d.Notes, d.Routes = slices.Clone(d.Notes), slices.Clone(d.Routes)
		for _, i := range c.selection.Notes {
			d.Notes[i].TopLeft = shift(d.Notes[i].TopLeft)
		}
		for i, route := range d.Routes {
			start, ok1 := centres[route.From]
			end, ok2 := centres[route.To]
			if ok1 && ok2 && figure.Holds(doc, route) {
				d.Routes[i] = network.Route{Arc: route.Arc, Start: start, End: end}
				for _, p := range route.Curve {
					d.Routes[i].Curve = append(d.Routes[i].Curve, shift(p))
				}
			}
		}
	})
}

func (c *Canvas) nudge(by render.Point) {
	label := i18n.T("Move")
	if c.nudged == c.figure.Doc {
		label = ""
	}
	c.edit(label, c.shifted(by), nil)
	c.nudged = c.figure.Doc
}

// An Alignment is a way of lining up the selected nodes.
type Alignment struct {
	// Vertical moves them up and down, rather than sideways.
	Vertical bool
	// Edge is what comes into line: 0 for the left or top, 0.5 for the centre, 1 for the right or bottom.
	Edge float64
	// Evenly instead leaves equal gaps between them.
	Evenly bool
}

// Align lines up the selected nodes.
func (c *Canvas) Align(a Alignment) {
	if len(c.selection.Nodes) < 2 {
		return
	}
	axis := render.Pt(1, 0)
	if a.Vertical {
		axis = render.Pt(0, 1)
	}
	box := func(name string) render.Rect { v, _ := c.figure.Doc.Net.Index(name); return c.figure.Nodes[v].Box }
	names := slices.SortedFunc(slices.Values(c.selection.Nodes), func(a, b string) int {
		return cmp.Compare(box(a).Centre().Dot(axis), box(b).Centre().Dot(axis))
	})
	all, filled := render.Rect{}, 0.0
	for _, name := range names {
		all, filled = all.Union(box(name)), filled+box(name).Size().Dot(axis)
	}
	start, room := all.Min.Dot(axis), all.Size().Dot(axis)
	centres := map[string]network.Point{}
	for _, name := range names {
		length := box(name).Size().Dot(axis)
		low := start + a.Edge*(room-length)
		if a.Evenly {
			low, start = start, start+length+(room-filled)/float64(len(names)-1)
		}
		centres[name] = network.Point(box(name).Centre().Add(axis.Mul(low - box(name).Min.Dot(axis))))
	}
	c.edit(i18n.T("Align"), c.figure.Doc.Move(centres), nil)
}
