package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

// A toolbar has the ways of looking at the network on its left, and the evidence on its right.
type toolbar struct {
	editor                                   *Editor
	names, bars, highlight, clear, scenarios *widget.Button
	find                                     *widget.Entry
	evidence, sampling                       *view.Text
	notice, content                          fyne.CanvasObject
}

func newToolbar(e *Editor) *toolbar {
	t := &toolbar{editor: e, evidence: view.Heading(""), sampling: view.Body("").Wrapped(), find: widget.NewEntry()}
	t.names, t.bars = view.Flat(i18n.T("Names"), nil, func() { e.showBars(false) }), view.Flat(i18n.T("Bars"), nil, func() { e.showBars(true) })
	t.highlight = e.menuButton(i18n.T("Highlight"), e.highlightItems)
	t.clear = view.Flat(i18n.T("Clear"), nil, e.clearEvidence)
	t.scenarios = e.menuButton("", e.scenarioItems)
	t.find.PlaceHolder = i18n.T("Find a node")
	t.find.OnChanged = func(string) { t.reveal(false) }
	t.find.OnSubmitted = func(string) { t.reveal(true) }
	arrange := e.menuButton(i18n.T("Arrange"), func() []*fyne.MenuItem {
		return slices.Concat(e.arrangeItems(), []*fyne.MenuItem{fyne.NewMenuItemSeparator()}, e.alignItems())
	})
	style := container.NewStack(view.Ground(theme.ColorNameButton, 5), container.New(layout.NewCustomPaddedHBoxLayout(0), t.names, t.bars))
	row := container.NewHBox(style, arrange, t.highlight, e.menuButton(i18n.T("Ask"), e.questionItems), view.Wide(120, t.find), e.canvas.ZoomButtons(),
		layout.NewSpacer(), t.evidence, t.clear, t.scenarios)
	t.notice = container.NewStack(view.Ground(view.ColorNotice, 0), view.Inset(0, 6, t.sampling))
	t.notice.Hide()
	t.content = view.Flush(nil, t.notice, nil, nil, container.NewHScroll(view.Inset(4, 6, row)))
	return t
}

func (e *Editor) menuButton(text string, items func() []*fyne.MenuItem) *widget.Button {
	return view.MenuButton(e.host, text, func() []*fyne.MenuItem { e.Settle(); return items() })
}

func (t *toolbar) refresh() {
	e := t.editor
	view.Press(t.names, widget.HighImportance, !e.doc.Bars)
	view.Press(t.bars, widget.HighImportance, e.doc.Bars)
	view.Press(t.highlight, widget.HighImportance, e.highlight != noHighlight)
	view.Enable(t.clear, len(e.doc.Evidence) > 0)
	t.evidence.SetText(e.beliefs.summary())
	label := i18n.T("Scenarios")
	for _, scenario := range e.doc.Scenarios {
		if e.inForce(scenario) {
			label = render.Elide(scenario.Name, 13, true, 110)
		}
	}
	if label != t.scenarios.Text {
		t.scenarios.SetText(label)
	}
	// While a question is open the last note stays, so that the canvas does not jump at every click.
	if answer := e.beliefs.answer; answer != nil || e.beliefs.err != nil {
		note := ""
		if answer != nil {
			note = answer.Note()
		}
		t.tell(note)
	}
}

func (t *toolbar) tell(note string) {
	if t.sampling.SetText(note); t.notice.Visible() == (note != "") {
		return
	}
	view.SetVisible(t.notice, note != "")
	t.editor.content.Refresh()
}

func (t *toolbar) startFinding() {
	t.editor.host.Window().Canvas().Focus(t.find)
	t.find.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// reveal goes to the node whose name or title best matches what is typed, or to the next that matches.
func (t *toolbar) reveal(next bool) {
	e, wanted := t.editor, strings.ToLower(strings.TrimSpace(t.find.Text))
	if wanted == "" {
		return
	}
	var exact, starting, others []string
	for _, variable := range e.doc.Net.Variables() {
		switch name := strings.ToLower(variable.Name); {
		case name == wanted:
			exact = append(exact, variable.Name)
		case strings.HasPrefix(name, wanted):
			starting = append(starting, variable.Name)
		case strings.Contains(name, wanted) || strings.Contains(strings.ToLower(e.doc.Looks[variable.Name].Label), wanted):
			others = append(others, variable.Name)
		}
	}
	matches, place := slices.Concat(exact, starting, others), 0
	if len(matches) == 0 {
		e.host.Status(i18n.T("No node's name contains %q.", t.find.Text))
		return
	}
	if name, _ := e.selected(); next {
		place = (slices.Index(matches, name) + 1) % len(matches)
	}
	e.host.Status(i18n.T("Match %d of %d. Press Enter for the next.", place+1, len(matches)))
	e.canvas.Reveal(matches[place])
}
