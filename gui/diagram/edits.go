package diagram

import (
	"errors"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
	"github.com/credence-bn/credence/render/layout"
)

// edit hands a change that leaves the tables alone to the owner, or shows why it was refused.
func (c *Canvas) edit(label string, doc *network.Document, err error) {
	if err != nil {
		c.Refuse(err)
	} else if c.fitting = false; doc != c.figure.Doc {
		c.owner.Edit(label, doc)
	}
}

func (c *Canvas) rework(r Rework) {
	c.fitting = false
	c.owner.Rework(r)
}

// Refuse says on the canvas why an edit was not made, and marks the cycle if that was the cause.
func (c *Canvas) Refuse(err error) {
	c.refusal, c.cycle = i18n.T("Not done: %v.", err), nil
	if cycle, ok := errors.AsType[*network.CycleError](err); ok {
		c.refusal, c.cycle = i18n.T("That arc would close a cycle: %s", strings.Join(cycle.Nodes, " → ")), cycle.Nodes
	}
	c.Refresh()
}

// FreeMiddle is a place for a new node, near the middle of the view.
func (c *Canvas) FreeMiddle() render.Point {
	return freeSpot(c.figure, c.inSight().Centre(), render.Pt(150, 80))
}

func freeSpot(f *figure.Figure, wanted, size render.Point) render.Point {
	var taken []render.Rect
	for _, node := range f.Nodes {
		taken = append(taken, node.Box)
	}
	for _, note := range f.Notes {
		taken = append(taken, note.Box)
	}
	return layout.FreeSpot(wanted, size, taken)
}

// Add puts a node (NodeTool) or a note (NoteTool) at a point, and lets its name or text be typed.
func (c *Canvas) Add(tool Tool, at render.Point) {
	c.SetTool(SelectTool)
	doc := c.figure.Doc
	if c.fitting = false; tool == NoteTool {
		c.typing.editNote(len(doc.Notes), network.Note{TopLeft: network.Point(rounded(at.Sub(render.Pt(50, 20))))})
		return
	}
	name, centre := i18n.T("Node1"), network.Point(rounded(at))
	c.rework(Rework{Label: i18n.T("Add node"),
		Make: func(doc *network.Document) (*network.Document, error) {
			name = doc.FreshName(name)
			return doc.AddNode(name, []string{i18n.T("yes"), i18n.T("no")}, &centre)
		},
		Then: func() {
			c.Select(Selection{Nodes: []string{name}})
			c.typing.editTitle(name, true)
		}})
}

// Rename lets the name of the selected node, or the text of the selected note, be typed in place.
func (c *Canvas) Rename() {
	switch s := c.selection; {
	case s.Len() != 1:
	case len(s.Nodes) == 1:
		c.typing.editTitle(s.Nodes[0], false)
	case len(s.Notes) == 1:
		c.typing.editNote(s.Notes[0], c.figure.Doc.Notes[s.Notes[0]])
	}
}

// ToggleEvidence observes a state, or sets it by intervention; if that is so already, it clears the finding.
// An intervention that is moved to another state stays one.
func (c *Canvas) ToggleEvidence(v, state int, do bool) {
	doc, node := c.figure.Doc, c.figure.Doc.Net.Node(v)
	old, _ := doc.Finding(node.Name)
	if old.State == node.States[state] && (old.Do || !do) {
		c.edit(i18n.T("Clear evidence"), doc.ClearFindings(node.Name), nil)
		return
	}
	found, err := doc.SetFinding(network.Finding{Variable: node.Name, State: node.States[state], Do: do || old.Do})
	c.edit(i18n.T("Set evidence"), found, err)
}

// SelectAll selects every node and note.
func (c *Canvas) SelectAll() {
	var all Selection
	for _, variable := range c.figure.Doc.Net.Variables() {
		all.Nodes = append(all.Nodes, variable.Name)
	}
	for i := range c.figure.Notes {
		all.Notes = append(all.Notes, i)
	}
	c.Select(all)
}

// Delete removes the selection.
func (c *Canvas) Delete() { c.remove(c.selection, c.presentArcs()) }

func (c *Canvas) remove(s Selection, arcs []network.Arc) {
	if s.Len() == 0 {
		return
	}
	c.Select(Selection{})
	c.rework(Rework{Label: i18n.T("Delete"), Make: func(doc *network.Document) (_ *network.Document, err error) {
		doc = doc.Release(s.Arcs...).RemoveNotes(s.Notes...)
		for _, arc := range arcs {
			if doc, err = doc.RemoveArc(arc.From, arc.To); err != nil {
				return nil, err
			}
		}
		if len(s.Nodes) > 0 {
			doc = doc.RemoveNodes(s.Nodes...)
		}
		return doc, nil
	}})
}

// presentArcs are those of the selection that the network has.
func (c *Canvas) presentArcs() (arcs []network.Arc) {
	for _, arc := range c.SelectedArcs() {
		if arc.Present {
			arcs = append(arcs, arc.Arc)
		}
	}
	return arcs
}

// Reverse turns the selected arcs round.
func (c *Canvas) Reverse() {
	var turned Selection
	for _, arc := range c.presentArcs() {
		turned.Arcs = append(turned.Arcs, network.Arc{From: arc.To, To: arc.From})
	}
	if turned.Len() == 0 {
		return
	}
	c.rework(Rework{Label: i18n.T("Reverse arc"), Then: func() { c.Select(turned) },
		Make: func(doc *network.Document) (_ *network.Document, err error) {
			for _, arc := range turned.Arcs {
				if doc, err = doc.ReverseArc(arc.To, arc.From); err != nil {
					return nil, err
				}
			}
			return doc, nil
		}})
}
