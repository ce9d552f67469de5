package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/classifier"
	"github.com/credence-bn/credence/gui/classroom"
	"github.com/credence-bn/credence/gui/clusters"
	"github.com/credence-bn/credence/gui/dataset"
	"github.com/credence-bn/credence/gui/editor"
	"github.com/credence-bn/credence/gui/importer"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// viewOf makes the view of an item.
func (w *Window) viewOf(host view.Host, item projects.Item) view.View {
	switch {
	case item.Table != nil:
		return dataset.New(host, item)
	case item.Kind == projects.Network:
		return editor.New(host, item)
	case item.Kind == projects.Run:
		return newRunView(w, host, item)
	case item.Model != nil && item.Model.Kind == job.MixtureModel:
		return clusters.New(host, item)
	case item.Model != nil && (item.Model.Kind == job.TextModel || item.Model.Kind == job.NaiveModel):
		return classifier.New(host, item)
	}
	return plainView{view.Empty(item.Name, i18n.T("This version of Credence cannot show this item."))}
}

// importWithOptions opens a tab in which the user says how a data file is to be read.
func (w *Window) importWithOptions(path string) {
	key := "import " + path
	w.tabs.openPage(page{key: key, title: i18n.Mark("Import"), icon: theme.FolderOpenIcon(), make: func(host view.Host) view.View {
		return importer.New(host, path, func() { w.tabs.close(w.tabs.find(key)) })
	}})
}

// classroomPages lists the teaching views.
func (w *Window) classroomPages() (pages group) {
	for _, lesson := range classroom.Lessons() {
		open := page{key: lesson.Name, title: lesson.Title, icon: theme.HelpIcon(), make: func(host view.Host) view.View {
			return classroom.New(host, lesson, func(item projects.Item) { w.keep(item) })
		}}
		pages = append(pages, w.command(i18n.Lookup(lesson.Title), nil, func() { w.tabs.openPage(open) }))
	}
	return pages
}

func (w *Window) pageOf(item projects.Item) page {
	return page{key: string(item.ID), item: item.ID, title: item.Name, icon: kindIcon(item.Kind), make: func(host view.Host) view.View {
		now, _ := w.item(item.ID)
		return w.viewOf(host, now)
	}}
}

// A plainView never changes.
type plainView struct{ content fyne.CanvasObject }

func (v plainView) Content() fyne.CanvasObject { return v.content }
func (plainView) Update(projects.Item)         {}
