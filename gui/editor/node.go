package editor

import (
	"fmt"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/diagram"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// pageRows is the most states, or findings, that are listed at once.
const pageRows = 12

// An evidenceMode is the kind of finding that the inspector sets.
type evidenceMode int

const (
	observe evidenceMode = iota
	intervene
	soft
)

// A nodePage is the inspector's page for one node. It holds the node by number, which outlasts a rename.
type nodePage struct {
	*inspector
	v int
}

func (p nodePage) node() *network.Node { return p.editor.doc.Net.Node(p.v) }

// rework changes the node as it is now, after anything half typed. change may run in the background.
func (p nodePage) rework(label string, change func(doc *network.Document, node *network.Node) (*network.Document, error), then func()) {
	p.editor.Settle()
	node := p.node()
	p.editor.Rework(diagram.Rework{Label: label, Then: then, Make: func(doc *network.Document) (*network.Document, error) { return change(doc, node) }})
}

func (p nodePage) finding() (network.Finding, bool) { return p.editor.doc.Finding(p.node().Name) }

// shape brings the mode and the list of states into line with the document, and says which rows are needed.
func (p nodePage) shape() string {
	switch finding, found := p.finding(); {
	case finding.Do:
		p.mode = intervene
	case len(finding.Likelihood) > 0:
		p.mode = soft
	case found:
		p.mode = observe
	}
	p.firstState = min(p.firstState, (len(p.node().States)-1)/pageRows*pageRows)
	return fmt.Sprint(len(p.node().States), len(p.node().Parents), p.firstState, p.mode == soft)
}

func (p nodePage) build() []fyne.CanvasObject {
	e, node := p.editor, p.node()
	look := func() network.Look { return e.doc.Looks[p.node().Name] }
	rows := []fyne.CanvasObject{
		section(i18n.T("Node")),
		p.field(i18n.T("Name"), func() string { return p.node().Name }, func(name string) {
			p.rework(i18n.T("Rename node"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
				return doc.RenameNode(node.Name, name)
			}, nil)
		}),
		section(i18n.T("States"), view.Flat(i18n.T("Add"), theme.ContentAddIcon(), p.addState)),
	}
	for k := p.firstState; k < min(len(node.States), p.firstState+pageRows); k++ {
		rows = append(rows, p.stateRow(k))
	}
	if len(node.States) > pageRows {
		rows = append(rows, p.pager())
	}
	modes := func() []string {
		return []string{i18n.T("Click a bar to observe"), i18n.T("Click a bar to intervene (do)"), i18n.T("Soft evidence: type likelihoods")}
	}
	rows = append(rows, view.Inset(2, 0, p.choice(modes, func() int { return int(p.mode) }, p.setMode)),
		section(i18n.T("Parents"), view.Flat(i18n.T("Add"), theme.ContentAddIcon(), e.settled(p.addParent))))
	for i := range node.Parents {
		rows = append(rows, p.parentRow(i))
	}
	return slices.Concat(rows, []fyne.CanvasObject{
		section(i18n.T("Appearance and notes")), p.swatches(),
		p.field(i18n.T("Title, shown instead of the name"), func() string { return look().Label }, func(text string) {
			e.setLook(i18n.T("Edit title"), func(look *network.Look) { look.Label = text })
		}),
		p.paragraph(i18n.T("Notes"), func() string { return look().Comment }, func(text string) {
			e.setLook(i18n.T("Edit notes"), func(look *network.Look) { look.Comment = text })
		}),
	}, p.learningRows())
}

func (p nodePage) stateRow(k int) fyne.CanvasObject {
	name := p.field("", func() string { return p.node().States[k] }, func(to string) {
		p.rework(i18n.T("Rename state"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
			return doc.RenameState(node.Name, node.States[k], to)
		}, nil)
	})
	right := container.New(layout.NewCustomPaddedHBoxLayout(0), p.bar(k))
	if p.mode == soft {
		right.Objects = []fyne.CanvasObject{view.Wide(50, p.likelihood(k)), right.Objects[0]}
	}
	right.Add(p.rowMenu(k, len(p.node().States), func(to int) {
		p.rework(i18n.T("Reorder states"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
			return doc.ReorderStates(node.Name, swapped(node.States, k, to))
		}, nil)
	}, func() {
		p.rework(i18n.T("Remove state"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
			return doc.RemoveState(node.Name, node.States[k])
		}, nil)
	}))
	return container.NewBorder(nil, nil, nil, right, name)
}

// bar shows a state's posterior, and sets or clears the evidence when it is clicked.
func (p nodePage) bar(k int) fyne.CanvasObject {
	e := p.editor
	var share float64
	var text string
	var found bool
	width := float32(84)
	if p.mode == soft {
		width = 60
	}
	bar := newTile(width, 24, func(area render.Rect, palette render.Palette) []render.Shape {
		track, colour := area.Grow(-3), palette.Series[0]
		if found {
			colour = palette.Evidence
		}
		return []render.Shape{
			render.Path{Outline: render.Box(track, 4), Fill: render.Mix(palette.Panel, palette.Border, 0.3)},
			render.Path{Outline: render.Box(render.XYWH(track.Min.X, track.Min.Y, track.W()*share, track.H()), 4), Fill: render.Fade(colour, 0.5)},
			render.Text{Text: text, At: render.Pt(track.Max.X-5, track.Centre().Y), Size: 12, Align: render.Right, Colour: palette.Text}}
	}, e.settled(func() { e.canvas.ToggleEvidence(p.v, k, p.mode == intervene) }))
	p.watch(func() {
		share, text = 0, "…"
		if posteriors := e.beliefs.posteriors; posteriors != nil && posteriors[p.v] != nil {
			share, text = posteriors[p.v][k], figure.Percent(posteriors[p.v][k])
		}
		_, found = p.finding()
		bar.Refresh()
	})
	return bar
}

// likelihoods are those of the node's soft evidence, or all 1 if it has none.
func (p nodePage) likelihoods() []float64 {
	if finding, _ := p.finding(); len(finding.Likelihood) > 0 {
		return slices.Clone(finding.Likelihood)
	}
	return slices.Repeat([]float64{1}, len(p.node().States))
}

func (p nodePage) likelihood(k int) fyne.CanvasObject {
	return p.field("", func() string { return strconv.FormatFloat(p.likelihoods()[k], 'g', -1, 64) }, func(text string) {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			p.editor.canvas.Refuse(i18n.Errorf("%q is not a number such as 0.8", text))
			return
		}
		likelihoods := p.likelihoods()
		likelihoods[k] = value
		p.editor.setFinding(network.Finding{Variable: p.node().Name, Likelihood: likelihoods})
	})
}

// setMode turns an observation into an intervention or back. Soft evidence and the others share nothing.
func (p nodePage) setMode(chosen int) {
	p.editor.Settle()
	finding, found := p.finding()
	switch p.mode = evidenceMode(chosen); {
	case !found:
	case p.mode == soft || finding.State == "":
		p.editor.clearFinding(finding.Variable)
	default:
		finding.Do = p.mode == intervene
		p.editor.setFinding(finding)
	}
}

func (p nodePage) pager() fyne.CanvasObject {
	states := len(p.node().States)
	turn := func(icon fyne.Resource, to int) fyne.CanvasObject {
		button := view.Flat("", icon, p.editor.settled(func() { p.firstState = to; p.refresh() }))
		view.Enable(button, 0 <= to && to < states)
		return button
	}
	return container.NewBorder(nil, nil, turn(theme.NavigateBackIcon(), p.firstState-pageRows), turn(theme.NavigateNextIcon(), p.firstState+pageRows),
		view.Muted(i18n.T("%d to %d of %d", p.firstState+1, min(p.firstState+pageRows, states), states)).Centred())
}

// addState adds a state, and lets its name be typed.
func (p nodePage) addState() {
	var name string
	p.editor.Settle()
	p.firstState = len(p.node().States) / pageRows * pageRows
	p.rework(i18n.T("Add state"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
		name = network.Fresh(i18n.T("state%d", len(node.States)+1), func(s string) bool { return slices.Contains(node.States, s) })
		return doc.AddState(node.Name, name)
	}, func() {
		if i := slices.IndexFunc(p.fields, func(f *field) bool { return f.Text == name }); i >= 0 {
			p.editor.host.Window().Canvas().Focus(p.fields[i])
			p.fields[i].TypedShortcut(&fyne.ShortcutSelectAll{})
		}
	})
}

func (p nodePage) parentRow(i int) fyne.CanvasObject {
	e := p.editor
	parents := func() []string { return e.doc.Net.Names(p.node().Parents) }
	menu := p.rowMenu(i, len(p.node().Parents), func(to int) {
		order := swapped(parents(), i, to)
		p.rework(i18n.T("Reorder parents"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
			return doc.ReorderParents(node.Name, order)
		}, nil)
	}, func() {
		parent := parents()[i]
		p.rework(i18n.T("Remove arc"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
			return doc.RemoveArc(parent, node.Name)
		}, nil)
	})
	return container.NewBorder(nil, nil, nil, menu, p.text(view.Body("").Clipped(), func() string { return parents()[i] }))
}

func (p nodePage) addParent() {
	e := p.editor
	var others []string
	for v, variable := range e.doc.Net.Variables() {
		if v != p.v && !slices.Contains(p.node().Parents, v) {
			others = append(others, variable.Name)
		}
	}
	modal.PickOne(e.host.Window().Canvas(), i18n.T("Add a parent to %s", p.node().Name), others, "", func(parent string) {
		p.rework(i18n.T("Add arc"), func(doc *network.Document, node *network.Node) (*network.Document, error) {
			return doc.AddArc(parent, node.Name)
		}, nil)
	})
}

// rowMenu is the button that moves or removes row i of a list.
func (p nodePage) rowMenu(i, rows int, move func(to int), remove func()) fyne.CanvasObject {
	button := p.editor.menuButton("", func() []*fyne.MenuItem {
		return []*fyne.MenuItem{
			{Label: i18n.T("Move up"), Disabled: i == 0, Action: func() { move(i - 1) }},
			{Label: i18n.T("Move down"), Disabled: i == rows-1, Action: func() { move(i + 1) }},
			{Label: i18n.T("Remove"), Action: remove},
		}
	})
	button.Icon = theme.MoreVerticalIcon()
	return button
}

func swapped(names []string, i, j int) []string {
	names = slices.Clone(names)
	names[i], names[j] = names[j], names[i]
	return names
}
