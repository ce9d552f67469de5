// Package diagram is the network canvas: it shows a figure, and turns gestures into edits.
package diagram

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

const minZoom, maxZoom = 0.01, 4

// A Tool is what a press on the canvas does.
type Tool int

// The tools. NodeTool and NoteTool give way to SelectTool after one use.
const (
	SelectTool Tool = iota
	PanTool
	NodeTool
	ArcTool
	NoteTool
	RequireTool
	ForbidTool
)

// An Owner keeps the document that a canvas edits.
type Owner interface {
	// Edit makes doc the present document, as a step of Undo or, with no label, as part of the last step.
	// It calls SetDocument before it returns.
	Edit(label string, doc *network.Document)
	// Rework is Edit for a change to the network itself, which goes to the background if its tables are large.
	Rework(Rework)
	// Picked tells that the selection or the tool has changed.
	Picked()
	// Menu asks for the context menu of the selection. at is the place in the document, and on in the window.
	Menu(at render.Point, on fyne.Position)
}

// A Rework changes nodes, arcs or tables. A refusal is shown on the canvas.
type Rework struct {
	Label string
	// Slow is for work that is slow however small the network.
	Slow bool
	// Make may run in the background, so it must not read the canvas.
	Make func(*network.Document) (*network.Document, error)
	// Then, if set, is called once the change has been made.
	Then func()
}

// A Selection is what the next command will act on. Its slices are replaced, never written to.
type Selection struct {
	Nodes []string
	Arcs  []network.Arc
	Notes []int
}

// Len counts all that is selected.
func (s Selection) Len() int { return len(s.Nodes) + len(s.Arcs) + len(s.Notes) }

// A Canvas shows a network, and edits it if it has an owner.
type Canvas struct {
	widget.BaseWidget
	// OnAttend, if set, is called when one node is singled out, but not for a drag or a click on a bar.
	OnAttend func()

	owner  Owner
	figure *figure.Figure
	view   render.Viewport
	// fitting keeps the whole network in view, until the user first zooms, pans or edits.
	fitting   bool
	selection Selection
	tool      Tool

	pointer  pointer
	gesture  gesture
	keysDown map[fyne.KeyName]bool
	// wheel, if set, takes the mouse wheel.
	wheel func(*fyne.ScrollEvent)
	// nudged is the document that the last nudge made: another nudge of it joins the same step of Undo.
	nudged *network.Document

	// hint fills an empty canvas, alert stays at its top, and refusal does until the next press or edit.
	hint           [2]string
	alert, refusal string
	cycle          []string

	typing *inlineEntry
	zoom   *zoomBar
	layers layers
}

// New makes an empty canvas. With a nil owner it can only be looked at, panned and zoomed.
func New(owner Owner) *Canvas {
	c := &Canvas{owner: owner, view: render.Viewport{Scale: 1}, fitting: true, keysDown: map[fyne.KeyName]bool{},
		figure: figure.New(network.NewDocument(""), figure.Options{Palette: view.Palette()})}
	if owner == nil {
		c.tool = PanTool
	}
	c.typing, c.zoom = newInlineEntry(c), newZoomBar(c)
	c.ExtendBaseWidget(c)
	return c
}

// SetDocument draws a document, in the colours of the theme whatever the options say. What is gone from it
// leaves the selection; a node that was only renamed stays.
func (c *Canvas) SetDocument(doc *network.Document, options figure.Options) {
	old := c.figure.Doc
	options.Palette = view.Palette()
	c.figure = figure.New(doc, options)
	if doc != old {
		c.gesture, c.refusal, c.cycle = nil, "", nil
		c.selection = c.surviving(old)
		c.typing.follow()
	}
	c.Refresh()
}

func (c *Canvas) surviving(old *network.Document) Selection {
	var kept Selection
	net := c.figure.Doc.Net
	for _, name := range c.selection.Nodes {
		if _, ok := net.Index(name); ok {
			kept.Nodes = append(kept.Nodes, name)
		} else if v, was := old.Net.Index(name); was && net.Len() == old.Net.Len() {
			kept.Nodes = append(kept.Nodes, net.Node(v).Name)
		}
	}
	for _, arc := range c.SelectedArcs() {
		kept.Arcs = append(kept.Arcs, arc.Arc)
	}
	kept.Notes = slices.DeleteFunc(slices.Clone(c.selection.Notes), func(i int) bool { return i >= len(c.figure.Notes) })
	return kept
}

// Figure is what is shown.
func (c *Canvas) Figure() *figure.Figure { return c.figure }

// Selection is what is selected.
func (c *Canvas) Selection() Selection { return c.selection }

// SelectedArcs has the particulars of the selected arcs.
func (c *Canvas) SelectedArcs() []figure.Arc {
	var arcs []figure.Arc
	for _, arc := range c.figure.Arcs {
		if slices.Contains(c.selection.Arcs, arc.Arc) {
			arcs = append(arcs, arc)
		}
	}
	return arcs
}

// Select replaces the selection.
func (c *Canvas) Select(s Selection) {
	if c.pick(s); c.pointer.button == 0 {
		c.attend()
	}
}

func (c *Canvas) attend() {
	if c.OnAttend != nil && c.selection.Len() == 1 && len(c.selection.Nodes) == 1 {
		c.OnAttend()
	}
}

func (c *Canvas) pick(s Selection) {
	c.selection, c.nudged = s, nil
	c.owner.Picked()
	c.Refresh()
}

// Tool is the tool in hand.
func (c *Canvas) Tool() Tool { return c.tool }

// SetTool takes up a tool, and drops any gesture.
func (c *Canvas) SetTool(tool Tool) {
	c.tool, c.gesture = tool, nil
	c.owner.Picked()
	c.Refresh()
}

// SetHint sets the two lines that fill the canvas while it has nothing to show.
func (c *Canvas) SetHint(title, advice string) {
	c.hint = [2]string{title, advice}
	c.Refresh()
}

// SetAlert keeps a warning at the top of the canvas, or with "" takes it away.
func (c *Canvas) SetAlert(message string) {
	c.alert = message
	c.Refresh()
}

// Message is the refusal or the alert that is showing, if any.
func (c *Canvas) Message() string {
	if c.refusal != "" {
		return c.refusal
	}
	return c.alert
}

// Focus sends the keyboard to the canvas.
func (c *Canvas) Focus() { c.focusOn(c) }

func (c *Canvas) focusOn(target fyne.Focusable) {
	if window := fyne.CurrentApp().Driver().CanvasForObject(c); window != nil {
		window.Focus(target)
	}
}
