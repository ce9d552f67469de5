package editor

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/gui/diagram"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/layout"
)

func checked(label string, on bool, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Checked: on, Action: action}
}

func keyed(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Action: action, Shortcut: &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}}
}

// settled wraps a command so that it sees what has been typed.
func (e *Editor) settled(command func()) func() {
	return func() {
		e.Settle()
		command()
	}
}

// Commands implements view.Commander.
func (e *Editor) Commands() view.Commands {
	c := e.canvas
	// What these select can be nudged or deleted at once.
	selecting := func(command func()) func() { return e.settled(func() { c.Focus(); command() }) }
	return view.Commands{
		Cut: e.settled(c.Cut), Copy: e.settled(c.Copy), Paste: selecting(c.Paste), Duplicate: selecting(c.Duplicate),
		Delete: e.settled(c.Delete), SelectAll: selecting(c.SelectAll), Find: e.toolbar.startFinding, ExportPicture: e.exportPicture,
		View: []*fyne.MenuItem{
			keyed(i18n.T("Switch between names and bars"), fyne.KeyB, func() { e.showBars(!e.doc.Bars) }),
			keyed(i18n.T("Zoom in"), fyne.KeyEqual, func() { c.SetZoom(c.Zoom() * diagram.ZoomStep) }),
			keyed(i18n.T("Zoom out"), fyne.KeyMinus, func() { c.SetZoom(c.Zoom() / diagram.ZoomStep) }),
			keyed(i18n.T("Fit to window"), fyne.Key0, c.Fit),
		},
		Network: []*fyne.MenuItem{
			fyne.NewMenuItem(i18n.T("Add a node"), e.settled(func() { c.Add(diagram.NodeTool, c.FreeMiddle()) })),
			fyne.NewMenuItem(i18n.T("Add a note"), e.settled(func() { c.Add(diagram.NoteTool, c.FreeMiddle()) })),
			keyed(i18n.T("Arrange top-down"), fyne.KeyR, func() { e.arrange(layout.TopDown) }),
			fyne.NewMenuItem(i18n.T("Arrange left to right"), func() { e.arrange(layout.LeftRight) }),
			keyed(i18n.T("Clear all evidence"), fyne.KeyK, e.clearEvidence),
		},
	}
}

func (e *Editor) exportPicture() {
	e.Settle()
	e.canvas.Export(e.host, e.item.Name)
}

// Menu implements diagram.Owner.
func (e *Editor) Menu(at render.Point, on fyne.Position) {
	view.PopUp(e.host.Window().Canvas(), on, e.contextItems(at)...)
}

func (e *Editor) contextItems(at render.Point) []*fyne.MenuItem {
	c, s, item, rule := e.canvas, e.canvas.Selection(), fyne.NewMenuItem, fyne.NewMenuItemSeparator()
	clipboard := []*fyne.MenuItem{rule, item(i18n.T("Cut"), c.Cut), item(i18n.T("Copy"), c.Copy),
		item(i18n.T("Duplicate"), c.Duplicate), item(i18n.T("Delete"), c.Delete)}
	switch name, single := e.selected(); {
	case single:
		return slices.Concat([]*fyne.MenuItem{item(i18n.T("Rename"), c.Rename), rule}, e.evidenceItems(name),
			[]*fyne.MenuItem{rule, view.Submenu(i18n.T("Highlight"), e.highlightItems()...), view.Submenu(i18n.T("Ask"), e.questionItems()...)},
			e.nodesItems(), clipboard)
	case len(s.Nodes) > 0:
		return slices.Concat([]*fyne.MenuItem{view.Submenu(i18n.T("Align"), e.alignItems()...)}, e.nodesItems(), clipboard)
	case len(s.Arcs) > 0:
		rule := e.arcRule()
		return []*fyne.MenuItem{item(i18n.T("Reverse"), c.Reverse),
			checked(i18n.T("Required in learning"), rule == required, func() { e.setArcRule(toggle(rule, required)) }),
			checked(i18n.T("Forbidden in learning"), rule == forbidden, func() { e.setArcRule(toggle(rule, forbidden)) }),
			fyne.NewMenuItemSeparator(), item(i18n.T("Delete"), c.Delete)}
	case len(s.Notes) > 0:
		return append([]*fyne.MenuItem{item(i18n.T("Edit the note"), c.Rename)}, clipboard...)
	}
	return []*fyne.MenuItem{
		item(i18n.T("Add a node"), func() { c.Add(diagram.NodeTool, at) }), item(i18n.T("Add a note"), func() { c.Add(diagram.NoteTool, at) }),
		item(i18n.T("Paste"), c.Paste), item(i18n.T("Select all"), c.SelectAll), rule,
		view.Submenu(i18n.T("Arrange"), e.arrangeItems()...), item(i18n.T("Fit to window"), c.Fit), item(i18n.T("Clear all evidence"), e.clearEvidence), rule,
		item(i18n.T("Export picture…"), e.exportPicture),
	}
}

func (e *Editor) evidenceItems(name string) []*fyne.MenuItem {
	v, _ := e.doc.Net.Index(name)
	states := e.doc.Net.Node(v).States
	finding, found := e.doc.Finding(name)
	choose := func(label string, do bool) *fyne.MenuItem {
		set := func(state string) { e.setFinding(network.Finding{Variable: name, State: state, Do: do}) }
		if len(states) > modal.LongestMenu {
			return fyne.NewMenuItem(label, func() {
				modal.PickOne(e.host.Window().Canvas(), label, states, finding.State, set)
			})
		}
		var items []*fyne.MenuItem
		for _, state := range states {
			items = append(items, checked(state, finding.State == state && finding.Do == do, func() { set(state) }))
		}
		return view.Submenu(label, items...)
	}
	return []*fyne.MenuItem{choose(i18n.T("Observe"), false), choose(i18n.T("Intervene (do)"), true),
		{Label: i18n.T("Clear evidence"), Disabled: !found, Action: func() { e.clearFinding(name) }}}
}

// nodesItems apply to any number of nodes.
func (e *Editor) nodesItems() []*fyne.MenuItem {
	var colourItems, tierItems []*fyne.MenuItem
	for _, colour := range nodeColours() {
		colourItems = append(colourItems, fyne.NewMenuItem(colour.name, func() { e.setColour(colour.hex) }))
	}
	for tier, label := range e.tierLabels() {
		tierItems = append(tierItems, checked(label, tier == e.tier(), func() { e.setTier(tier) }))
	}
	return []*fyne.MenuItem{view.Submenu(i18n.T("Colour"), colourItems...), view.Submenu(i18n.T("Time tier"), tierItems...),
		checked(i18n.T("Lock against learning"), e.locked(), func() { e.setLocked(!e.locked()) })}
}

func (e *Editor) arrangeItems() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem(i18n.T("Arrange top-down"), func() { e.arrange(layout.TopDown) }),
		fyne.NewMenuItem(i18n.T("Arrange left to right"), func() { e.arrange(layout.LeftRight) }),
	}
}

func (e *Editor) alignItems() []*fyne.MenuItem {
	item := func(label string, a diagram.Alignment) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Disabled: len(e.canvas.Selection().Nodes) < 2, Action: func() { e.canvas.Align(a) }}
	}
	return []*fyne.MenuItem{
		item(i18n.T("Align in a row"), diagram.Alignment{Vertical: true, Edge: 0.5}),
		item(i18n.T("Align in a column"), diagram.Alignment{Edge: 0.5}),
		item(i18n.T("Align left edges"), diagram.Alignment{}),
		item(i18n.T("Align right edges"), diagram.Alignment{Edge: 1}),
		item(i18n.T("Align top edges"), diagram.Alignment{Vertical: true}),
		item(i18n.T("Align bottom edges"), diagram.Alignment{Vertical: true, Edge: 1}),
		item(i18n.T("Space evenly across"), diagram.Alignment{Evenly: true}),
		item(i18n.T("Space evenly down"), diagram.Alignment{Vertical: true, Evenly: true}),
	}
}

// questionItems start the jobs that question the network. With no node selected, those that need one ask.
func (e *Editor) questionItems() []*fyne.MenuItem {
	name, single := e.selected()
	advise, sensitivity, independent := job.Defaults[job.Advise](), job.Defaults[job.Sensitivity](), job.Defaults[job.Independent]()
	advise.Target, sensitivity.Target, independent.Variable = name, name, name
	item := func(kind string, settings job.Job, ready bool) *fyne.MenuItem {
		about, _ := job.KindNamed(kind)
		label, start := i18n.Lookup(about.Title), e.host.Start
		if !ready {
			label, start = i18n.T("%s…", label), e.host.Form
		}
		return fyne.NewMenuItem(label, func() { start(kind, settings, projects.Sources{Network: e.item.ID}) })
	}
	return []*fyne.MenuItem{item("advise", advise, single), item("sensitivity", sensitivity, single), item("independent", independent, single),
		item("explain", job.Defaults[job.Explain](), true), item("query", job.Defaults[job.Query](), true)}
}

func (e *Editor) scenarioItems() []*fyne.MenuItem {
	var items, forget []*fyne.MenuItem
	for _, scenario := range e.doc.Scenarios {
		items = append(items, checked(scenario.Name, e.inForce(scenario), func() {
			e.change(i18n.T("Load scenario"), func(doc *network.Document) *network.Document { return doc.SetEvidence(scenario.Evidence) })
		}))
		forget = append(forget, fyne.NewMenuItem(scenario.Name, func() {
			e.change(i18n.T("Delete scenario"), func(doc *network.Document) *network.Document { return doc.RemoveScenario(scenario.Name) })
		}))
	}
	if len(items) > 0 {
		items = append(items, fyne.NewMenuItemSeparator(), view.Submenu(i18n.T("Delete scenario"), forget...))
	}
	return append(items, fyne.NewMenuItem(i18n.T("Save this evidence as a scenario…"), func() {
		name := network.Fresh(i18n.T("Scenario 1"), func(name string) bool {
			return slices.ContainsFunc(e.doc.Scenarios, func(s network.Scenario) bool { return s.Name == name })
		})
		modal.AskName(e.host.Window().Canvas(), i18n.T("Name the scenario"), name, e.saveScenario)
	}))
}

// inForce reports whether the evidence is a scenario's, in any order.
func (e *Editor) inForce(scenario network.Scenario) bool {
	return len(scenario.Evidence) == len(e.doc.Evidence) && !slices.ContainsFunc(scenario.Evidence, func(wanted network.Finding) bool {
		got, _ := e.doc.Finding(wanted.Variable)
		return !reflect.DeepEqual(got, wanted)
	})
}
