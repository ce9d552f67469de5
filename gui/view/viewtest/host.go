// Package viewtest stands in for the window, so that a view can be tested with no display.
package viewtest

import (
	"context"
	"image/png"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// A Host is a view.Host that records what it is asked. Background work waits for Wait, which runs it on the
// test's goroutine.
type Host struct {
	History *projects.History
	// Path answers ChooseFile and SaveFile. While it is empty the user cancels.
	Path string

	Opened         []projects.ID
	Forms, Started []Request
	Statuses       []string
	Errors         []error

	t      testing.TB
	window fyne.Window
	view   view.View
	shown  projects.ID
	mu     sync.Mutex
	queue  []func()
}

// A Request is a call of Form or Start.
type Request struct {
	Kind     string
	Settings job.Job
	From     projects.Sources
}

// New starts a headless app in the light theme, with a project of the given items.
func New(t testing.TB, items ...projects.Item) *Host {
	test.NewTempApp(t).Settings().SetTheme(view.Theme(view.Light))
	h := &Host{t: t, History: projects.NewHistory(new(projects.Project).With(items...)), window: test.NewTempWindow(t, nil)}
	h.window.SetPadded(false)
	return h
}

// Show puts a view of an item (or of none) in a window the size of a tab at 1280x800, and waits.
func (h *Host) Show(v view.View, id projects.ID) {
	h.view, h.shown = v, id
	h.window.SetContent(v.Content())
	h.window.Resize(fyne.NewSize(1060, 660))
	h.Wait()
}

// Wait runs background work and posted functions until there are none.
func (h *Host) Wait() {
	for {
		h.mu.Lock()
		batch := h.queue
		h.queue = nil
		h.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, f := range batch {
			f()
		}
	}
}

// Item is the shown item as it now is.
func (h *Host) Item() projects.Item {
	item, _ := h.Project().Item(h.shown)
	return item
}

// Undo takes back an edit.
func (h *Host) Undo() { h.History.Undo(); h.update() }

// Redo makes it again.
func (h *Host) Redo() { h.History.Redo(); h.update() }

func (h *Host) update() {
	if h.view != nil {
		h.view.Update(h.Item())
	}
}

// Screenshot writes NAME-light.png and NAME-dark.png to the folder named by CREDENCE_SCREENSHOTS, if any.
func (h *Host) Screenshot(name string) { Screenshot(h.t, h.window, name, h.Wait) }

// Screenshot is Host.Screenshot for any headless window. It calls wait after each change of theme.
func Screenshot(t testing.TB, window fyne.Window, name string, wait func()) {
	folder := os.Getenv("CREDENCE_SCREENSHOTS")
	if folder == "" {
		return
	}
	for _, appearance := range []view.Appearance{view.Night, view.Light} {
		fyne.CurrentApp().Settings().SetTheme(view.Theme(appearance))
		wait()
		file, err := os.Create(filepath.Join(folder, name+"-"+string(appearance)+".png"))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if err := png.Encode(file, window.Canvas().Capture()); err != nil {
			t.Fatal(err)
		}
	}
}

// The rest is view.Host.

func (h *Host) Project() *projects.Project { return h.History.Project() }
func (h *Host) Window() fyne.Window        { return h.window }
func (h *Host) Open(id projects.ID)        { h.Opened = append(h.Opened, id) }
func (h *Host) Status(message string)      { h.Statuses = append(h.Statuses, message) }
func (h *Host) Fail(err error)             { h.Errors = append(h.Errors, err) }

func (h *Host) Edit(label string, item projects.Item) {
	if h.History.Edit(label, item) {
		h.update()
	}
}

func (h *Host) Amend(item projects.Item) {
	if h.History.Amend(item) {
		h.update()
	}
}

func (h *Host) Add(item projects.Item) {
	h.History.Do("Add", h.Project().With(item))
	h.update()
	h.Open(item.ID)
}

func (h *Host) Form(kind string, settings job.Job, from projects.Sources) {
	h.Forms = append(h.Forms, Request{kind, settings, from})
}

func (h *Host) Start(kind string, settings job.Job, from projects.Sources) {
	h.Started = append(h.Started, Request{kind, settings, from})
}

func (h *Host) Post(f func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.queue = append(h.queue, f)
}

func (h *Host) Go(_ string, work func(context.Context) func()) func() {
	ctx, cancel := context.WithCancel(h.t.Context())
	h.Post(func() {
		if then := work(ctx); then != nil && ctx.Err() == nil {
			then()
		}
	})
	return cancel
}

func (h *Host) Change(label string, work func(context.Context) func()) func() {
	return h.Go(label, work)
}

func (h *Host) ChooseFile(_ string, chosen func(string)) {
	if h.Path != "" {
		chosen(h.Path)
	}
}

func (h *Host) SaveFile(title, _ string, _ []view.Format, write func(context.Context, string) error) {
	h.ChooseFile(title, func(path string) {
		view.Load(h, title, func(ctx context.Context) (string, error) { return path, write(ctx, path) }, h.Status)
	})
}
