package gui

import (
	"context"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// A host is the window as one view sees it. Closing it cancels the view's background work.
type host struct {
	w     *Window
	ctx   context.Context
	close context.CancelFunc
	// changes counts the calls of Change that are under way, and waiting is for when there are none.
	changes int
	waiting []func()
}

func newHost(parent context.Context, w *Window) *host {
	ctx, cancel := context.WithCancel(parent)
	return &host{w: w, ctx: ctx, close: cancel}
}

func (h *host) Project() *projects.Project { return h.w.project() }
func (h *host) Window() fyne.Window        { return h.w.window }
func (h *host) Add(item projects.Item)     { h.w.add(item) }
func (h *host) Open(id projects.ID)        { h.w.tabs.openItem(id) }
func (h *host) Status(message string)      { h.w.status.say(message) }

func (h *host) Edit(label string, item projects.Item) {
	if h.w.history.Edit(label, item) {
		h.w.changed()
	}
}

func (h *host) Amend(item projects.Item) {
	if h.w.history.Amend(item) {
		h.w.changed()
	}
}

func (h *host) Form(kind string, settings job.Job, from projects.Sources) {
	h.w.showForm(kind, settings, from)
}

func (h *host) Start(kind string, settings job.Job, from projects.Sources) {
	h.w.withKind(kind, settings, func(kind job.Kind, settings job.Job) {
		h.w.settle(func() {
			h.w.pastDrafts(func() { h.w.start(kind, settings, from) }, from.Network, from.Other)
		})
	})
}

func (h *host) Post(f func()) {
	if h.ctx.Err() != nil {
		return
	}
	h.w.Post(func() {
		if h.ctx.Err() == nil {
			h.w.guard(f)
		}
	})
}

func (h *host) Go(label string, work func(context.Context) func()) func() {
	ctx, cancel := context.WithCancel(h.ctx)
	h.errand(ctx, &task{label: label, cancel: cancel}, work, cancel)
	return cancel
}

func (h *host) Change(label string, work func(context.Context) func()) func() {
	ctx, cancel := context.WithCancel(h.ctx)
	h.changes++
	h.errand(ctx, &task{label: label}, work, func() {
		cancel()
		for h.changes--; h.changes == 0 && len(h.waiting) > 0; {
			next := h.waiting[0]
			h.waiting = h.waiting[1:]
			next()
		}
	})
	return cancel
}

// whenChanged calls f once no Change is under way.
func (h *host) whenChanged(f func()) {
	if h.changes == 0 {
		f()
	} else {
		h.waiting = append(h.waiting, f)
	}
}

// errand does work in the background. However that ends, last is then called on the UI thread.
func (h *host) errand(ctx context.Context, t *task, work func(context.Context) func(), last func()) {
	w := h.w
	if w.errands++; t.label != "" {
		w.beginTask(t)
	}
	go func() {
		var then func()
		crash := catch(func() { then = work(ctx) })
		w.host.Post(func() {
			defer last()
			w.errands--
			w.endTask(t)
			if crash != nil {
				h.Fail(crash)
			} else if then != nil && ctx.Err() == nil {
				then()
			}
		})
	}()
}

func (h *host) Fail(err error) {
	if !errors.Is(err, context.Canceled) {
		modal.Ask(h.w.canvas(), i18n.T("That did not work"), h.w.explain(err).Error(), modal.Close())
	}
}

func (h *host) ChooseFile(title string, chosen func(string)) { h.w.chooseFile(title, false, chosen) }

func (w *Window) chooseFile(title string, folders bool, chosen func(string)) {
	modal.OpenFile(w.host, title, w.lastFolder(), folders, func(path string) {
		w.rememberFolder(path)
		chosen(path)
	})
}

func (h *host) SaveFile(title, name string, formats []view.Format, write func(context.Context, string) error) {
	w := h.w
	modal.SaveFile(w.host, title, w.lastFolder(), name, formats, func(path string) {
		w.rememberFolder(path)
		w.writers.Add(1)
		// The window's own host does this, and quitting waits for it: closing a tab must not lose a file.
		w.host.Go(i18n.T("Writing %s", filepath.Base(path)), func(ctx context.Context) func() {
			defer w.writers.Done()
			if err := write(ctx, path); err != nil {
				return func() { h.Fail(err) }
			}
			return func() { h.Status(i18n.T("Wrote %s", path)) }
		})
	})
}

// inTurn takes steps on the UI thread, and lets the window answer before each.
func (w *Window) inTurn(steps ...func()) {
	if len(steps) > 0 {
		w.host.Go("", func(context.Context) func() { return func() { steps[0](); w.inTurn(steps[1:]...) } })
	}
}
