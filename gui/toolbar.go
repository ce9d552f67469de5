package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

type toolbar struct {
	w                  *Window
	content            fyne.CanvasObject
	export, undo, redo *widget.Button
}

func newToolbar(w *Window) *toolbar {
	flat := func(label string, icon fyne.Resource, do func()) *widget.Button {
		return view.Flat(label, icon, func() { w.guard(do) })
	}
	starter := func(label, icon string, do func()) *widget.Button {
		return widget.NewButtonWithIcon(label, view.Accented(ownIcon(icon)), func() { w.guard(do) })
	}
	form := func(kind string) func() { return func() { w.showForm(kind, nil, projects.Sources{}) } }
	t := &toolbar{w: w, export: flat(i18n.T("Export"), theme.DownloadIcon(), w.export),
		undo: flat(i18n.T("Undo"), theme.ContentUndoIcon(), w.undo), redo: flat(i18n.T("Redo"), theme.ContentRedoIcon(), w.redo)}
	t.content = view.Panel(view.Inset(6, 8, container.NewHScroll(container.NewHBox(
		flat(i18n.T("New network"), theme.ContentAddIcon(), w.newNetwork),
		flat(i18n.T("Open"), theme.FolderOpenIcon(), w.chooseAndOpen),
		flat(i18n.T("Save"), theme.DocumentSaveIcon(), func() { w.save(nil) }), t.export,
		view.Inset(4, 2, widget.NewSeparator()), t.undo, t.redo, layout.NewSpacer(),
		starter(i18n.T("Learn structure (SEM)"), "network", form("learn")),
		starter(i18n.T("Fit tables (EM)"), "bars", form("fit")),
		starter(i18n.T("Classify text"), "text", w.classifyText),
		starter(i18n.T("Cluster (GMM)"), "clusters", func() { w.startOn(job.ClusterKind, projects.Dataset) })))))
	return t
}

func (t *toolbar) update() {
	_, canUndo := t.w.history.UndoLabel()
	_, canRedo := t.w.history.RedoLabel()
	view.Enable(t.export, t.w.canExport())
	view.Enable(t.undo, canUndo)
	view.Enable(t.redo, canRedo)
}
