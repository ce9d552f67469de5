package diagram

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// held is the last copy made in this program. A large one is not put on the system's clipboard, which is
// filled and read while the window waits: that gets only the names, by which a paste knows it.
var held struct {
	text string
	part *network.Document
}

// Copy puts the selection on the clipboard, in our own JSON.
func (c *Canvas) Copy() { c.copy(func() {}) }

// Cut copies the selection and deletes it.
func (c *Canvas) Cut() {
	s, arcs := c.selection, c.presentArcs()
	c.copy(func() { c.remove(s, arcs) })
}

func (c *Canvas) copy(then func()) {
	const mostCells = 150_000
	s := c.selection
	if len(s.Nodes)+len(s.Notes) == 0 {
		return
	}
	var part *network.Document
	var text []byte
	c.owner.Rework(Rework{Label: i18n.T("Copy"),
		Make: func(doc *network.Document) (_ *network.Document, err error) {
			part, text = doc.Extract(s.Nodes, s.Notes), []byte(strings.Join(s.Nodes, "\n"))
			cells := 0
			for _, node := range part.Net.Nodes() {
				cells += len(node.CPT)
			}
			if cells <= mostCells {
				text, err = formats.Marshal(part)
			}
			return doc, err
		},
		Then: func() {
			held.text, held.part = string(text), part
			fyne.CurrentApp().Clipboard().SetContent(held.text)
			then()
		}})
}

// Paste adds the nodes and notes on the clipboard.
func (c *Canvas) Paste() {
	const quickBytes = 200_000
	text := fyne.CurrentApp().Clipboard().Content()
	if part := held.part; part != nil && text == held.text {
		c.insert(i18n.T("Paste"), view.Heavy(part), func(*network.Document) (*network.Document, error) { return part, nil })
		return
	}
	c.insert(i18n.T("Paste"), len(text) > quickBytes, func(*network.Document) (*network.Document, error) {
		part, err := formats.Unmarshal([]byte(text))
		if err != nil {
			return nil, i18n.Errorf("the clipboard holds no nodes")
		}
		return part, nil
	})
}

// Duplicate adds a copy of the selection.
func (c *Canvas) Duplicate() {
	if s := c.selection; len(s.Nodes)+len(s.Notes) > 0 {
		c.insert(i18n.T("Duplicate"), false, func(doc *network.Document) (*network.Document, error) { return doc.Extract(s.Nodes, s.Notes), nil })
	}
}

// insert adds a part where it was, or in the middle if that is out of sight, or else in free space near by.
func (c *Canvas) insert(label string, slow bool, partOf func(*network.Document) (*network.Document, error)) {
	sight := c.inSight()
	var added Selection
	var centre render.Point
	c.rework(Rework{Label: label, Slow: slow,
		Make: func(doc *network.Document) (*network.Document, error) {
			part, err := partOf(doc)
			if err != nil {
				return nil, err
			}
			bounds := figure.New(part.With(func(d *network.Document) { d.Bars = doc.Bars }), figure.Options{}).Bounds()
			if centre = bounds.Centre(); !bounds.Overlaps(sight) {
				centre = sight.Centre()
			}
			centre = freeSpot(figure.New(doc, figure.Options{}), centre, bounds.Size())
			pasted, names := doc.Paste(part, network.Point(rounded(centre.Sub(bounds.Centre()))))
			added = Selection{Nodes: names}
			for i := range part.Notes {
				added.Notes = append(added.Notes, len(doc.Notes)+i)
			}
			return pasted, nil
		},
		Then: func() {
			if c.Select(added); !c.inSight().Contains(centre) {
				c.pan(c.inSight().Centre().Sub(centre).Mul(c.view.Scale))
			}
		}})
}
