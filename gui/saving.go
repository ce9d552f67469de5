package gui

import (
	"errors"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

func untitled() projects.Origin { return projects.Origin{Name: i18n.T("Untitled")} }

// dropFocus takes the focus away, which commits whatever is being typed.
func (w *Window) dropFocus() {
	if w.canvas().Overlays().Top() == nil {
		w.canvas().Unfocus()
	}
}

// settle takes every draft into the project, and asks before going on without one that is not valid.
func (w *Window) settle(then func()) { w.settleTabs(slices.Clone(w.tabs.open), then) }

func (w *Window) settleTabs(tabs []*tab, then func()) {
	for i, t := range tabs {
		if unfinished := t.settle(); t.view != nil && t.host.changes > 0 {
			t.host.whenChanged(func() { w.settleTabs(tabs[i:], then) })
			return
		} else if unfinished != "" {
			modal.Ask(w.canvas(), i18n.T("Something is unfinished"), unfinished,
				modal.Answer{Label: i18n.T("Go on without it"), Do: func() { w.settleTabs(tabs[i+1:], then) }},
				modal.Answer{Label: i18n.T("Go back to it"), Cancels: true, Do: func() { w.tabs.openPage(t.page) }})
			return
		}
	}
	then()
}

// save saves the project and then, only if that worked, calls then (which may be nil).
func (w *Window) save(then func()) {
	w.settle(func() { w.saveSettled(then) })
}

func (w *Window) saveSettled(then func()) {
	w.whenNotSaving(func() {
		if w.origin.Path == "" {
			w.saveAs(then)
		} else {
			w.write(w.origin, then)
		}
	})
}

func (w *Window) saveAs(then func()) {
	formats := []view.Format{{Name: i18n.T("Credence project"), Extension: projects.Extension}}
	modal.SaveFile(w.host, i18n.T("Save the project"), w.lastFolder(), w.origin.Name, formats, func(path string) {
		w.whenNotSaving(func() { w.write(projects.At(path), then) })
	})
}

// whenNotSaving keeps saves in order, and keeps the project from being replaced during one.
func (w *Window) whenNotSaving(f func()) {
	if w.saving {
		w.afterSave = append(w.afterSave, f)
	} else {
		f()
	}
}

func (w *Window) write(to projects.Origin, then func()) {
	snapshot, t := w.project(), &task{label: i18n.T("Saving %s", to.Name)}
	w.saving = true
	w.beginTask(t)
	w.writers.Go(func() {
		var err error
		if crash := catch(func() { to, err = projects.Save(snapshot, to) }); crash != nil {
			err = crash
		}
		w.host.Post(func() {
			waiting := w.afterSave
			w.saving, w.afterSave = false, nil
			w.endTask(t)
			if err != nil {
				w.saveFailed(to, err, then)
				return
			}
			w.origin = to
			w.history.MarkSaved(snapshot)
			w.rememberFile(to.Path)
			w.changed()
			w.status.say(i18n.T("Saved %s", to.Path))
			for _, f := range append(waiting, then) {
				if f != nil {
					w.whenNotSaving(f)
				}
			}
		})
	})
}

func (w *Window) saveFailed(to projects.Origin, err error, then func()) {
	elsewhere := modal.Answer{Label: i18n.T("Save elsewhere…"), Do: func() { w.saveAs(then) }}
	if changed, ok := errors.AsType[*projects.ChangedError](err); ok {
		modal.Ask(w.canvas(), i18n.T("The file has changed"), changed.Error(), modal.Cancel(),
			modal.Answer{Label: i18n.T("Replace it"), Do: func() { w.write(projects.At(to.Path), then) }}, elsewhere)
		return
	}
	modal.Ask(w.canvas(), i18n.T("The project was not saved"),
		i18n.T("%s\nAny file that was there is as it was, and your work is still in this window.", w.explain(err)), modal.Cancel(), elsewhere)
}

// leave calls then once the project may be given up: it is saved, or the user has said so.
func (w *Window) leave(then func()) {
	w.whenNotSaving(func() {
		w.settle(func() {
			if len(w.running) == 0 {
				w.leaveIdle(then)
				return
			}
			modal.Ask(w.canvas(), i18n.T("A job is still running"), i18n.T("%s has not finished. Going on will abandon it.", w.running[0].item.Name),
				modal.Answer{Label: i18n.T("Abandon it"), Do: func() { w.leaveIdle(then) }},
				modal.Answer{Label: i18n.T("Keep working"), Cancels: true})
		})
	})
}

func (w *Window) leaveIdle(then func()) {
	if !w.history.Unsaved() {
		then()
		return
	}
	// An edit or a result may arrive during the save, so the question is then put again.
	modal.Ask(w.canvas(), i18n.T("Save your changes?"), i18n.T("The project %s has changes that are not saved.", w.origin.Name),
		modal.Answer{Label: i18n.T("Don't save"), Do: then}, modal.Cancel(),
		modal.Answer{Label: i18n.T("Save"), Do: func() { w.saveSettled(func() { w.leaveIdle(then) }) }})
}

func (w *Window) quit() {
	w.leave(func() {
		w.abandonJobs()
		w.history.MarkSaved(w.project()) // so that nothing is offered for recovery
		w.keeper.Keep(nil, w.origin)
		w.window.Close()
	})
}

// replace shows another project in place of this one.
func (w *Window) replace(p *projects.Project, origin projects.Origin) {
	w.setProject(p, origin)
	w.changed()
}

func (w *Window) setProject(p *projects.Project, origin projects.Origin) {
	w.abandonJobs()
	w.dropFocus()
	w.tabs.drop(w.tabs.open...)
	w.history, w.origin, w.lastRun = projects.NewHistory(p), origin, 0
}

// showFirstItem opens what a project most likely is about.
func (w *Window) showFirstItem() {
	for _, kind := range projects.Kinds() {
		if items := w.project().Items(kind); len(items) > 0 {
			w.tabs.openItem(items[0].ID)
			return
		}
	}
}

func (w *Window) newProject() { w.leave(func() { w.replace(new(projects.Project), untitled()) }) }
