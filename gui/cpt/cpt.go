// Package cpt edits one node's conditional probability table.
//
// What is typed goes straight into the document: a row that sums to 1 into the network, and any other into
// the document's drafts. The widget thus holds nothing that undo or saving could miss.
package cpt

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/grid"
	"github.com/credence-bn/credence/gui/view"
)

// A Table is a grid of probabilities under a bar of tools.
type Table struct {
	widget.BaseWidget
	host   view.Host
	edited func(doc *network.Document, label string)

	doc   *network.Document
	edits view.Edits[*network.Document]
	// name is the node on show, or "" for none, and v is its index.
	name string
	v    int

	grid          *grid.Grid
	title, drafts *view.Text
	noisy         *widget.Button
	body, empty   fyne.CanvasObject
}

// New returns a table that shows nothing yet. It calls edited with each new document and a label for Undo.
func New(host view.Host, edited func(doc *network.Document, label string)) *Table {
	t := &Table{host: host, edited: edited, grid: grid.New(grid.Content{}), title: view.Heading("").Clipped(), drafts: view.Problem("").Clipped()}
	t.ExtendBaseWidget(t)
	t.edits.Host, t.edits.Now = host, func() *network.Document { return t.doc }
	t.grid.Across, t.grid.MinRows = true, 2
	t.grid.OnEdit, t.grid.OnPaste, t.grid.OnClear, t.grid.Menu = t.typed, t.paste, t.clear, t.menu
	t.noisy = t.button("", t.openNoisy)
	tools := container.NewHBox(t.button(i18n.T("Normalise"), t.Normalise), t.button(i18n.T("Complement"), t.Complement),
		t.button(i18n.T("Uniform"), t.Uniform), t.noisy)
	bar := container.NewBorder(nil, nil, nil, tools, container.NewStack(t.title, t.drafts))
	t.body = view.Flush(view.Inset(2, 3, bar), nil, nil, nil, t.grid)
	t.empty = container.NewCenter(view.Muted(i18n.T("Select a node to see and edit its probabilities.")))
	t.body.Hide()
	return t
}

func (t *Table) button(label string, action func()) *widget.Button {
	return view.Flat(label, nil, func() {
		if t.grid.Commit() == nil {
			t.grid.Focus()
			action()
		}
	})
}

// CreateRenderer implements fyne.Widget.
func (t *Table) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(t.body, t.empty))
}

// Grid is the grid within.
func (t *Table) Grid() *grid.Grid { return t.grid }

// Focus sends the keyboard to the table.
func (t *Table) Focus() {
	if t.name != "" {
		t.grid.Focus()
	}
}

// SetNode shows a node's table, or a hint if there is no such node. Call it whenever either changes.
func (t *Table) SetNode(doc *network.Document, name string) {
	if name != t.name && t.grid.Editing() {
		// A number still being typed belongs to the node that is on show now.
		if t.load(doc, t.name); t.grid.Commit() == nil {
			doc = t.doc
		}
	}
	t.load(doc, name)
}

func (t *Table) load(doc *network.Document, name string) {
	v, found := 0, false
	if doc != nil {
		v, found = doc.Net.Index(name)
	}
	if !found {
		name = ""
	}
	if doc == t.doc && name == t.name {
		return
	}
	same := name == t.name
	t.doc, t.name, t.v = doc, name, v
	switch {
	case name == "":
		t.grid.SetContent(grid.Content{})
	case same:
		t.grid.Update(content(doc, v))
	default:
		t.grid.SetContent(content(doc, v))
	}
	if view.SetVisible(t.body, found); found {
		t.refreshBar()
	}
	view.SetVisible(t.empty, !found)
}

// Settle commits the cell being typed, as view.Drafter asks. Drafts need no warning: they are saved.
func (t *Table) Settle() (unfinished string) {
	if err := t.grid.Commit(); err != nil {
		return i18n.T("A cell in the table of %s is unfinished. %v", t.name, err)
	}
	return ""
}

func (t *Table) node() *network.Node { return t.doc.Net.Node(t.v) }

func (t *Table) refreshBar() {
	node, drafts := t.node(), len(t.doc.Drafts[t.name])
	title := node.Name
	if len(node.Parents) > 0 {
		title += " | " + strings.Join(t.doc.Net.Names(node.Parents), ", ")
	}
	t.title.SetText("P(" + title + ")")
	if drafts == 1 {
		t.drafts.SetText(i18n.T("A draft row is not used until it sums to 1."))
	} else {
		t.drafts.SetText(i18n.T("%d draft rows are not used until they sum to 1.", drafts))
	}
	view.SetVisible(t.title, drafts == 0)
	view.SetVisible(t.drafts, drafts > 0)
	if label := i18n.T("%s…", noisyName(node)); label != t.noisy.Text {
		t.noisy.SetText(label)
	}
	view.Enable(t.noisy, len(node.Parents) > 0 && len(node.States) > 1)
}

// edit changes the table on show, which change is given by its place in the document. It returns the refusal
// of a quick edit. That of an edit which had to go to the background is shown when it comes.
func (t *Table) edit(label string, cells int, change func(doc *network.Document, v int) (*network.Document, error)) (refusal error) {
	const quickCells = 20_000
	shown, parents := t.node(), t.doc.Net.Names(t.node().Parents)
	complain := func(err error) { refusal = err }
	t.edits.Add(view.Edit[*network.Document]{Label: label, Slow: cells > quickCells || view.Heavy(t.doc),
		Make: func(_ context.Context, doc *network.Document) (*network.Document, error) {
			v, ok := doc.Net.Index(shown.Name)
			if !ok || len(doc.Net.Node(v).CPT) != len(shown.CPT) || !slices.Equal(doc.Net.Node(v).States, shown.States) ||
				!slices.Equal(doc.Net.Names(doc.Net.Node(v).Parents), parents) {
				return nil, i18n.Errorf("The network changed while its table was being filled, so the table was left as it was.")
			}
			return change(doc, v)
		},
		Done: func(doc *network.Document, err error) {
			if err != nil {
				complain(err)
			} else if doc != t.doc {
				t.load(doc, t.name)
				t.edited(doc, label)
			}
		}})
	complain = t.host.Fail
	return refusal
}
