package gui

import (
	"context"
	"time"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/projects"
)

func (w *Window) keepIn(autosave *projects.Autosave) {
	w.keeper = projects.NewKeeper(autosave, func(err error) {
		w.host.Post(func() {
			modal.Ask(w.canvas(), i18n.T("Autosave is not working"), i18n.T("%s\nUntil that is mended, only what you save yourself is safe.", err), modal.Close())
		})
	})
}

// offerRecovery offers the unsaved work of each window that ended without a goodbye, until one is taken.
func (w *Window) offerRecovery(done func(recovered bool)) {
	var offer func([]projects.Leftover)
	offer = func(leftovers []projects.Leftover) {
		if len(leftovers) == 0 {
			done(false)
			return
		}
		first, rest := leftovers[0], leftovers[1:]
		next := func() { first.Close(); offer(rest) }
		modal.Ask(w.canvas(), i18n.T("Recover your work?"),
			i18n.T("Credence closed before the project %s was saved. Its last change was at %s.", first.Name, first.When.Format(time.DateTime)),
			modal.Answer{Label: i18n.T("Discard it"), Do: func() { _ = first.Clear(); next() }},
			modal.Answer{Label: i18n.T("Ask next time"), Cancels: true, Do: next},
			modal.Answer{Label: i18n.T("Recover"), Do: func() {
				for _, other := range rest {
					other.Close()
				}
				w.recover(first.Autosave, done)
			}})
	}
	offer(projects.Leftovers(w.recoveryFolder()))
}

// recover carries on with a leftover autosave as our own, so the work is never without a copy on disk.
func (w *Window) recover(autosave *projects.Autosave, done func(recovered bool)) {
	w.host.Go(i18n.T("Recovering your work"), func(context.Context) func() {
		p, origin, err := autosave.Read()
		if err != nil {
			autosave.Close()
			return func() { done(false); w.host.Fail(err) }
		}
		return func() {
			w.leave(func() {
				w.keeper.Keep(nil, w.origin)
				w.keeper.Close()
				w.keepIn(autosave)
				w.setProject(p, origin)
				w.history.MarkSaved(nil)
				w.changed()
				w.showFirstItem()
				done(true)
			})
		}
	})
}
