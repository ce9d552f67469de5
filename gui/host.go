package gui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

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
}

func newHost(parent context.Context, w *Window) *host {
	ctx, cancel := context.WithCancel(parent)
	return &host{w, ctx, cancel}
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
	w, t := h.w, &task{label: label, cancel: cancel}
	if label != "" {
		w.beginTask(t)
	}
	w.errands++
	go func() {
		var then func()
		crash := catch(func() { then = work(ctx) })
		w.host.Post(func() {
			defer cancel()
			w.errands--
			w.endTask(t)
			if crash != nil {
				h.Fail(crash)
			} else if then != nil && ctx.Err() == nil {
				then()
			}
		})
	}()
	return cancel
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

// A task is background work that the status bar shows.
type task struct {
	label string
	// fraction is the share done, or 0 if that is unknown.
	fraction float64
	// cancel is nil for work that must finish.
	cancel func()
	// tick, if set, is called on the UI thread a few times a second.
	tick  func()
	ended chan struct{}
}

// tickEvery is slow because each tick repaints the window, at the cost of the job's own cores.
const tickEvery = 250 * time.Millisecond

func (w *Window) beginTask(t *task) {
	w.tasks, t.ended = append(w.tasks, t), make(chan struct{})
	w.status.update()
	go func() {
		for {
			select {
			case <-t.ended:
				return
			case <-w.host.ctx.Done():
				return
			case <-time.After(tickEvery):
			}
			drawn := make(chan struct{})
			w.host.Post(func() {
				defer close(drawn)
				if t.tick != nil && slices.Contains(w.tasks, t) {
					t.tick()
				}
				w.status.update()
			})
			select { // ticks never pile up behind a busy UI thread
			case <-drawn:
			case <-w.host.ctx.Done():
			}
		}
	}()
}

func (w *Window) endTask(t *task) {
	if i := slices.Index(w.tasks, t); i >= 0 {
		w.tasks = slices.Delete(w.tasks, i, i+1)
		close(t.ended)
		w.status.update()
	}
}

// catch runs f, and returns its panic as a *job.Crash.
func catch(f func()) (crash error) {
	defer func() {
		if cause := recover(); cause != nil {
			crash = &job.Crash{Cause: fmt.Sprint(cause), Stack: debug.Stack()}
		}
	}()
	f()
	return nil
}

// guard runs f on the UI thread, where a panic would otherwise end the program.
func (w *Window) guard(f func()) {
	if crash := catch(f); crash != nil {
		w.host.Fail(crash)
	}
}

// explain logs a crash and says where. It returns any other error as it is.
func (w *Window) explain(err error) error {
	crash, crashed := errors.AsType[*job.Crash](err)
	if !crashed {
		return err
	}
	log, err := OpenCrashLog(w.Folder)
	if err != nil {
		return crash
	}
	defer log.Close()
	fmt.Fprintf(log, "%s, Credence %s\npanic: %s\n%s\n", time.Now().Format(time.RFC3339), w.Version, crash.Cause, crash.Stack)
	return i18n.Errorf("%s\nYour work is unharmed. The details are in %s.", crash.Error(), log.Name())
}

// OpenCrashLog opens the log in the user's folder, to add to it.
func OpenCrashLog(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(folder, "crash.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}
