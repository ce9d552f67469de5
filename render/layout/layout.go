// Package layout decides where nodes go. It is the only importer of go-graphviz, which it runs in a child
// process; calls may be concurrent, and stop when their context does.
package layout

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// A Direction is the way that arcs run.
type Direction string

// The directions, by their names in Graphviz.
const (
	TopDown   Direction = "TB"
	LeftRight Direction = "LR"
)

const (
	pointsPerInch = 72
	// Past thoroughArcs, Graphviz's searches are cut short, or some networks would take minutes.
	thoroughArcs = 250
	// placingWork bounds the steps in which Graphviz straightens the arcs, times the pieces that each looks at.
	placingWork = 1e7
	// Past orderingPieces, it makes fewer sweeps to undo crossings.
	orderingPieces = 3000
)

// Arrange places every node with Graphviz's dot, and routes the arcs round them. Extra arcs, which the
// network lacks, are routed too. Notes are stacked at the left, and nodes with no arcs in rows beneath.
func Arrange(ctx context.Context, doc *network.Document, direction Direction, extra ...network.Arc) (*network.Document, error) {
	f := figure.New(doc, figure.Options{})
	arcs := append(figure.Arcs(doc.Net), extra...)
	centres := make(map[string]network.Point, len(f.Nodes))
	var routes []network.Route
	if len(arcs) > 0 {
		result, err := runDot(ctx, describe(f, arcs, direction))
		if err != nil {
			return nil, err
		}
		if routes, err = read(result, doc.Net, direction, centres); err != nil {
			return nil, i18n.Errorf("Graphviz gave a layout that cannot be read: %v", err)
		}
	}
	shelve(f, centres)
	return doc.Move(centres).With(func(d *network.Document) {
		d.Routes, d.Fitted, d.Notes = routes, true, slices.Clone(d.Notes)
		y := 0.0
		for i, note := range f.Notes {
			d.Notes[i].TopLeft = network.Point{X: -note.Box.W() - 2*spacing, Y: y}
			y += note.Box.H() + spacing
		}
	}), nil
}

// describe writes the graph with numbers for names and our own sizes, since Graphviz mismeasures Chinese
// and interprets some characters. Arcs go in order of name, so the order of the nodes does not matter.
func describe(f *figure.Figure, arcs []network.Arc, direction Direction) []byte {
	var dot bytes.Buffer
	fmt.Fprintf(&dot, `digraph{rankdir=%s;nodesep=0.4;ranksep=0.62;`, direction)
	if len(arcs) > thoroughArcs {
		pieces := float64(pieces(f.Doc.Net))
		fmt.Fprintf(&dot, "nslimit=%.4f;nslimit1=4;mclimit=%.4f;",
			min(4, placingWork/pieces/float64(len(f.Nodes))), 0.5*math.Pow(min(1, orderingPieces/pieces), 2))
	}
	dot.WriteString(`node[shape=box,fixedsize=true,label=""];edge[dir=none,headclip=false,tailclip=false];`)
	slices.SortFunc(arcs, figure.CompareArcs)
	declared := map[string]bool{}
	declare := func(name string) int {
		v, _ := f.Doc.Net.Index(name)
		if box := f.Nodes[v].Box; !declared[name] {
			declared[name] = true
			fmt.Fprintf(&dot, "%d[width=%.3f,height=%.3f];", v, box.W()/pointsPerInch, box.H()/pointsPerInch)
		}
		return v
	}
	for _, arc := range arcs {
		fmt.Fprintf(&dot, "%d->%d;", declare(arc.From), declare(arc.To))
	}
	return append(dot.Bytes(), '}')
}

// pieces estimates the size of Graphviz's work, which cuts each arc at every rank that it crosses.
func pieces(net *network.Network) int {
	ranks, children, total := make([]int, net.Len()), net.Graph().Children(), net.Len()
	for _, v := range net.Order() {
		for _, child := range children[v] {
			ranks[child] = max(ranks[child], ranks[v]+1)
		}
	}
	for _, v := range slices.Backward(net.Order()) {
		if len(children[v]) > len(net.Node(v).Parents) { // it sinks until it is just above a child
			ranks[v] = slices.Min(cases.Pick(ranks, children[v])) - 1
		}
		for _, child := range children[v] {
			total += ranks[child] - ranks[v]
		}
	}
	return total
}

// read takes centres and routes from Graphviz's json0, in which y runs up.
func read(result []byte, net *network.Network, direction Direction, centres map[string]network.Point) ([]network.Route, error) {
	var graph struct {
		BB      string
		Objects []struct{ Name, Pos string }
		Edges   []struct {
			Tail, Head int
			Pos        string
		}
	}
	if err := json.Unmarshal(result, &graph); err != nil {
		return nil, err
	}
	var failure error
	number := func(text string) float64 {
		x, err := strconv.ParseFloat(text, 64)
		failure = cmp.Or(failure, err)
		return x
	}
	pair := func(text string) render.Point {
		x, y, _ := strings.Cut(text, ",")
		return render.Pt(number(x), number(y))
	}
	size := pair(strings.TrimPrefix(graph.BB, "0,0,"))
	// Long ranks are set further apart, or their arcs would run too flat to follow.
	stretch := render.Pt(1, min(max(size.X/size.Y/4, 1), 4))
	if direction == LeftRight {
		stretch = render.Pt(min(max(size.Y/size.X/2, 1), 4), 1)
	}
	point := func(text string) network.Point {
		p := pair(text)
		return network.Point{X: math.Round(p.X * stretch.X), Y: math.Round((size.Y - p.Y) * stretch.Y)}
	}
	names := make([]string, len(graph.Objects))
	for i, node := range graph.Objects {
		names[i] = net.Node(int(number(node.Name))).Name
		centres[names[i]] = point(node.Pos)
	}
	routes := make([]network.Route, len(graph.Edges))
	for i, edge := range graph.Edges {
		from, to := names[edge.Tail], names[edge.Head]
		routes[i] = network.Route{Arc: network.Arc{From: from, To: to}, Start: centres[from], End: centres[to]}
		for text := range strings.FieldsSeq(edge.Pos) {
			routes[i].Curve = append(routes[i].Curve, point(text))
		}
	}
	return routes, failure
}

// shelve sets the nodes that have no centre yet in rows beneath those that have. Graphviz would put them
// all in its first rank, and make the picture very wide.
func shelve(f *figure.Figure, centres map[string]network.Point) {
	var taken render.Rect
	var loose []int
	area := 0.0
	for v, node := range f.Nodes {
		if centre, ok := centres[f.Doc.Net.Node(v).Name]; ok {
			taken = taken.Union(render.Around(render.Point(centre), node.Box.Size()))
		} else {
			loose, area = append(loose, v), area+(node.Box.W()+spacing)*(node.Box.H()+spacing)
		}
	}
	slices.SortFunc(loose, func(a, b int) int { return cmp.Compare(f.Doc.Net.Node(a).Name, f.Doc.Net.Node(b).Name) })
	width := max(taken.W(), math.Sqrt(2*area))
	x, top, bottom := 0.0, taken.Max.Y+2*spacing, 0.0
	for _, v := range loose {
		size := f.Nodes[v].Box.Size()
		if x > 0 && x+size.X > width {
			x, top = 0, bottom+spacing
		}
		centres[f.Doc.Net.Node(v).Name] = network.Point{X: taken.Min.X + x + size.X/2, Y: top + size.Y/2}
		x, bottom = x+size.X+spacing, max(bottom, top+size.Y)
	}
}
