package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/report"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// notify puts a line of notes above a view until it is dismissed. run, if any, is where they came from.
// The line shows the last note, since those on a result follow those on its data.
func (ts *tabs) notify(t *tab, notes []string, run projects.ID) {
	if t == nil || len(notes) == 0 {
		return
	}
	show := func(shown bool) {
		if t.banner.Hidden = !shown; t.frame != nil {
			t.frame.Layout.Layout(nil, t.frame.Size())
		}
		t.banner.Refresh()
	}
	label := i18n.T("Read the note")
	if len(notes) > 1 {
		label = i18n.T("Read all %d notes", len(notes))
	}
	buttons := container.NewHBox(view.Flat(label, nil, func() {
		modal.Show(ts.w.canvas(), i18n.T("Notes"), 780, report.Notes(notes), modal.Close())
	}))
	if run != "" {
		buttons.Add(view.Flat(i18n.T("See the run"), nil, func() { ts.openItem(run) }))
	}
	buttons.Add(view.Flat("", theme.CancelIcon(), func() { show(false) }))
	t.banner.Objects = []fyne.CanvasObject{view.Ground(view.ColorNotice, 0),
		view.Inset(1, 10, container.NewBorder(nil, nil, view.Icon(theme.InfoIcon()), buttons, view.Body(notes[len(notes)-1]).Clipped()))}
	show(true)
}
