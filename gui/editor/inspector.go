package editor

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/infer"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

const inspectorWidth = 256

// An inspector shows and edits the selection. Its page is rebuilt only when the rows that it needs change;
// otherwise the widgets stay and take new values, so that typing and tabbing are not disturbed.
type inspector struct {
	editor  *Editor
	scroll  *container.Scroll
	content fyne.CanvasObject

	// subject says what the page is about, and shape which rows it has.
	subject, shape string
	updates        []func()
	fields         []*field
	// updating is set while widgets take new values, when their callbacks are not the user's doing.
	updating bool

	// For a node: how its states are being set, and the first of them that is listed.
	mode       evidenceMode
	firstState int
}

func newInspector(e *Editor) *inspector {
	in := &inspector{editor: e, scroll: container.NewVScroll(container.NewVBox())}
	in.content = view.Panel(view.Wide(inspectorWidth, in.scroll))
	return in
}

func (in *inspector) refresh() {
	e, s := in.editor, in.editor.canvas.Selection()
	subject, shape, build := "network", "", in.networkPage
	switch name, single := e.selected(); {
	case single:
		v, _ := e.doc.Net.Index(name)
		page := nodePage{in, v}
		subject, build = fmt.Sprint("node ", v), page.build
		if subject != in.subject {
			in.mode, in.firstState = observe, 0
		}
		shape = page.shape()
	case len(s.Nodes) > 0:
		subject, build = "nodes", in.nodesPage
	case len(s.Arcs) > 0:
		subject, build = "arcs", in.arcsPage
	default:
		shape = fmt.Sprint(min(len(e.doc.Evidence), pageRows))
	}
	in.updating = true
	defer func() { in.updating = false }()
	rebuild := subject != in.subject || shape != in.shape
	if rebuild {
		in.retireFields()
		in.updates = nil
		in.scroll.Content = view.Inset(4, 6, container.New(layout.NewCustomPaddedVBoxLayout(2), build()...))
	}
	for _, update := range in.updates {
		update()
	}
	if subject != in.subject {
		in.scroll.Offset = fyne.Position{}
	}
	if in.subject, in.shape = subject, shape; rebuild {
		in.scroll.Refresh()
	}
}

// watch has update run once the page is built, and after every change.
func (in *inspector) watch(update func()) { in.updates = append(in.updates, update) }

func (in *inspector) text(t *view.Text, get func() string) *view.Text {
	in.watch(func() { t.SetText(get()) })
	return t
}

// choice is a drop-down list. get may return -1 for none.
func (in *inspector) choice(options func() []string, get func() int, set func(int)) *modal.Select {
	list := modal.NewSelect(nil, nil)
	list.PlaceHolder = i18n.T("Mixed")
	list.OnChanged = func(string) {
		if !in.updating && list.SelectedIndex() != get() {
			set(list.SelectedIndex())
			in.refresh() // the edit may have been refused
		}
	}
	in.watch(func() {
		if list.Options = options(); get() < 0 {
			list.ClearSelected()
		} else if list.SelectedIndex() != get() {
			list.SetSelectedIndex(get())
		}
	})
	return list
}

func section(title string, tools ...fyne.CanvasObject) fyne.CanvasObject {
	return container.New(layout.NewCustomPaddedLayout(5, -2, 0, 0), container.NewBorder(nil, nil, nil, container.NewHBox(tools...), view.Heading(title).Clipped()))
}

func (in *inspector) networkPage() []fyne.CanvasObject {
	e := in.editor
	rows := []fyne.CanvasObject{
		section(i18n.T("Network")),
		in.text(view.Muted("").Wrapped(), func() string {
			net := e.doc.Net
			if e.item.Network != nil {
				net = e.item.Network.Net // e.doc is blank during the first layout
			}
			counts := i18n.T("Nodes: %d   Arcs: %d   Parameters: %d", net.Len(), net.Graph().Arcs(), net.Parameters())
			return strings.ReplaceAll(counts, "   ", "\n")
		}),
		in.paragraph(i18n.T("Description"), func() string { return e.doc.Description }, func(text string) {
			e.change(i18n.T("Edit description"), func(doc *network.Document) *network.Document {
				return doc.With(func(d *network.Document) { d.Description = text })
			})
		}),
	}
	if len(e.doc.Evidence) > 0 {
		rows = append(rows, section(i18n.T("Evidence")))
	}
	for i := range min(len(e.doc.Evidence), pageRows) {
		remove := view.Flat("", theme.CancelIcon(), func() { e.clearFinding(e.doc.Evidence[i].Variable) })
		rows = append(rows, container.NewBorder(nil, nil, nil, remove, in.text(view.Body("").Clipped(), func() string { return infer.Describe(e.doc.Evidence[i : i+1]) })))
	}
	if len(e.doc.Evidence) >= pageRows {
		rows = append(rows, in.text(view.Muted(""), func() string { return i18n.T("%d findings in all", len(e.doc.Evidence)) }))
	}
	tips := view.Tight()
	for _, tip := range []string{
		i18n.T("Double-click to add a node."),
		i18n.T("Drag from a node's blue handle to another node to make an arc."),
		i18n.T("Select a node to type its probabilities below."),
		i18n.T("Click a state's bar to observe it, and again to clear it."),
		i18n.T("Scroll to zoom. Drag with the right button to pan."),
	} {
		tips.Add(view.Inset(2, 0, view.Muted(tip).Wrapped()))
	}
	return append(rows, section(i18n.T("How to")), tips)
}

func (in *inspector) nodesPage() []fyne.CanvasObject {
	e := in.editor
	count := in.text(view.Heading("").Clipped(), func() string { return i18n.T("Selected nodes: %d", len(e.canvas.Selection().Nodes)) })
	return append([]fyne.CanvasObject{view.Inset(3, 0, count), container.NewHBox(e.menuButton(i18n.T("Align"), e.alignItems)),
		section(i18n.T("Colour")), in.swatches()}, in.learningRows()...)
}

func (in *inspector) swatches() fyne.CanvasObject {
	e, row := in.editor, container.New(layout.NewCustomPaddedHBoxLayout(2))
	for _, colour := range nodeColours() {
		chosen := false
		swatch := newTile(28, 28, func(area render.Rect, p render.Palette) []render.Shape {
			hue, ok := render.ParseHex(colour.hex)
			if !ok {
				hue = p.Accent
			}
			shapes := []render.Shape{render.Path{Outline: render.Circle(area.Centre(), 8.5), Fill: render.Mix(p.Surface, hue, 0.5), Stroke: hue}}
			if chosen {
				shapes = append(shapes, render.Path{Outline: render.Circle(area.Centre(), 12), Stroke: p.Text, Width: 1.5})
			}
			return shapes
		}, func() { e.setColour(colour.hex) })
		in.watch(func() {
			if all := !slices.ContainsFunc(e.canvas.Selection().Nodes, func(name string) bool { return e.doc.Looks[name].Colour != colour.hex }); all != chosen {
				chosen = all
				swatch.Refresh()
			}
		})
		row.Add(swatch)
	}
	return row
}

func (in *inspector) learningRows() []fyne.CanvasObject {
	e := in.editor
	lock := widget.NewCheck(i18n.T("Lock parents and table"), func(on bool) {
		if !in.updating {
			e.setLocked(on)
		}
	})
	in.watch(func() { lock.SetChecked(e.locked()) })
	return []fyne.CanvasObject{section(i18n.T("When learning")), lock, in.choice(e.tierLabels, e.tier, e.setTier),
		view.Caption(i18n.T("No arc is learned from a later tier to an earlier one.")).Wrapped()}
}

func (in *inspector) arcsPage() []fyne.CanvasObject {
	e := in.editor
	about := in.text(view.Body("").Wrapped(), func() string {
		arcs := e.canvas.SelectedArcs()
		if len(arcs) != 1 {
			return i18n.T("Selected arcs: %d", len(arcs))
		}
		lines := []string{i18n.T("From %s to %s", arcs[0].From, arcs[0].To)}
		if support := arcs[0].Support; support.Confidence > 0 {
			lines = append(lines, i18n.T("These nodes are joined in %s of the bootstrap networks.", figure.Percent(support.Confidence)))
		}
		if arcs[0].Support.Undecided {
			lines = append(lines, i18n.T("The data cannot decide its direction."))
		}
		if !arcs[0].Present {
			lines = append(lines, i18n.T("The network does not have this arc."))
		}
		return strings.Join(lines, "\n")
	})
	reverse := widget.NewButton(i18n.T("Reverse"), e.canvas.Reverse)
	in.watch(func() {
		view.Enable(reverse, slices.ContainsFunc(e.canvas.SelectedArcs(), func(a figure.Arc) bool { return a.Present }))
	})
	rules := func() []string { return []string{i18n.T("Left to the data"), i18n.T("Required"), i18n.T("Forbidden")} }
	return []fyne.CanvasObject{section(i18n.T("Arc")), about, container.NewGridWithColumns(2, reverse, widget.NewButton(i18n.T("Delete"), e.canvas.Delete)),
		section(i18n.T("When learning")), in.choice(rules, func() int { return int(e.arcRule()) }, func(rule int) { e.setArcRule(arcRule(rule)) })}
}
