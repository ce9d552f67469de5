// Package editor is the tab of a network: a palette, the canvas, the selected node's table and an inspector.
package editor

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/cpt"
	"github.com/credence-bn/credence/gui/diagram"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/render/figure"
)

// An Editor is a view.View, Commander and Drafter, and the diagram.Owner of its canvas.
type Editor struct {
	host view.Host
	item projects.Item
	// doc is the item's document once it can be drawn, and an empty one until then.
	doc       *network.Document
	beliefs   beliefs
	highlight highlight
	arranging view.Latest
	reworks   view.Edits[*network.Document]

	canvas    *diagram.Canvas
	table     *cpt.Table
	drawer    *drawer
	palette   *palette
	toolbar   *toolbar
	inspector *inspector
	content   fyne.CanvasObject
}

// New opens a network.
func New(host view.Host, item projects.Item) *Editor {
	e := &Editor{host: host, doc: network.NewDocument("")}
	e.reworks.Host, e.reworks.Now = host, func() *network.Document { return e.doc }
	e.canvas = diagram.New(e)
	e.table = cpt.New(host, func(doc *network.Document, label string) { e.Edit(label, doc) })
	e.palette, e.toolbar, e.inspector = newPalette(e.canvas), newToolbar(e), newInspector(e)

	e.drawer = newDrawer(e.canvas, e.table)
	rule := widget.NewSeparator
	e.content = view.Flush(view.Panel(view.Flush(nil, rule(), nil, nil, e.toolbar.content)), nil,
		view.Panel(view.Flush(nil, nil, nil, rule(), e.palette.content)), view.Flush(nil, nil, rule(), nil, e.inspector.content), e.drawer.content)
	e.Update(item)
	return e
}

// Content implements view.View.
func (e *Editor) Content() fyne.CanvasObject { return e.content }

// Canvas is the diagram within.
func (e *Editor) Canvas() *diagram.Canvas { return e.canvas }

// Update implements view.View.
func (e *Editor) Update(item projects.Item) {
	changed := item.Network != e.item.Network
	if e.item = item; !changed {
		return
	}
	first := !e.doc.Fitted
	e.doc = e.drawable(item.Network)
	e.ask()
	if e.redraw(); first {
		e.drawer.suit(e.canvas.Figure())
	}
	e.refreshPanels()
}

// Settle implements view.Drafter.
func (e *Editor) Settle() (unfinished string) {
	e.canvas.Settle()
	e.inspector.settle()
	return e.table.Settle()
}

// Edit implements diagram.Owner.
func (e *Editor) Edit(label string, doc *network.Document) {
	if !e.doc.Fitted {
		return // it is an edit of the blank that stands in during the first layout
	}
	e.store(label, doc)
}

// store also serves work that ends while the tab is hidden, when the item may have been renamed and Update is not called.
func (e *Editor) store(label string, doc *network.Document) {
	item, _ := e.host.Project().Item(e.item.ID)
	if item.Network = doc; label == "" {
		e.host.Amend(item)
	} else {
		e.host.Edit(label, item)
	}
	e.Update(item)
}

// Rework implements diagram.Owner.
func (e *Editor) Rework(r diagram.Rework) {
	if !e.doc.Fitted {
		return
	}
	e.reworks.Add(view.Edit[*network.Document]{Label: r.Label, Slow: r.Slow || view.Heavy(e.doc),
		Make: func(_ context.Context, doc *network.Document) (*network.Document, error) { return r.Make(doc) },
		Done: func(doc *network.Document, err error) {
			if err != nil {
				e.canvas.Refuse(err)
				return
			}
			if doc != e.doc {
				e.Edit(r.Label, doc)
			}
			if r.Then != nil {
				r.Then()
			}
		}})
}

// try makes an edit that leaves the tables alone, after anything half typed, or says why it cannot be made.
func (e *Editor) try(label string, edit func(*network.Document) (*network.Document, error)) {
	e.Settle()
	if doc, err := edit(e.doc); err != nil {
		e.canvas.Refuse(err)
	} else if doc != e.doc {
		e.Edit(label, doc)
	}
}

// change is try for an edit that cannot fail.
func (e *Editor) change(label string, edit func(*network.Document) *network.Document) {
	e.try(label, func(doc *network.Document) (*network.Document, error) { return edit(doc), nil })
}

// Picked implements diagram.Owner.
func (e *Editor) Picked() {
	if e.highlight != noHighlight {
		e.redraw()
	}
	e.refreshPanels()
	e.drawer.release()
}

func (e *Editor) redraw() {
	options := figure.Options{Beliefs: e.beliefs.posteriors}
	e.canvas.SetDocument(e.doc, options)
	// The spotlight follows the selection, which has only now caught up with the document.
	if options.Spotlight = e.spotlight(); options.Spotlight != nil {
		e.canvas.SetDocument(e.doc, options)
	}
	e.canvas.SetAlert(e.beliefs.problem())
}

func (e *Editor) refreshPanels() {
	name, _ := e.selected()
	e.table.SetNode(e.doc, name)
	e.palette.refresh()
	e.toolbar.refresh()
	e.inspector.refresh()
}

// selected is the selected node, if that is all that is selected.
func (e *Editor) selected() (name string, ok bool) {
	if s := e.canvas.Selection(); s.Len() == 1 && len(s.Nodes) == 1 {
		return s.Nodes[0], true
	}
	return "", false
}

func (e *Editor) needNode() (name string, ok bool) {
	if name, ok = e.selected(); !ok {
		e.host.Status(i18n.T("Select one node first."))
	}
	return name, ok
}
