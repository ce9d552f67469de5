package gui

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	_ "github.com/credence-bn/credence/gui/launch/locale"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// A user drives a headless window. The test's goroutine is its UI thread.
type user struct {
	*Window
	t      testing.TB
	posted chan func()
	// die ends the program with no questions, as a signal does.
	die func()
}

func newUser(t testing.TB) *user { return newUserIn(t, t.TempDir()) }

func newUserIn(t testing.TB, folder string) *user {
	u, app := &user{t: t, posted: make(chan func(), 1000)}, test.NewApp()
	if path := filepath.Join(folder, "preferences.json"); !exists(path) {
		if err := os.WriteFile(path, []byte(`{"language": "en", "appearance": "light"}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	u.Window = New(app, Options{Version: "1.2.3", Folder: folder, Post: func(f func()) { u.posted <- f }})
	u.die = sync.OnceFunc(u.Shutdown)
	t.Cleanup(func() { u.die(); i18n.Use(nil) })
	return u
}

// until runs the UI thread until something is so.
func (u *user) until(what string, so func() bool) {
	u.t.Helper()
	for patience := time.After(2 * time.Minute); !so(); {
		select {
		case f := <-u.posted:
			f()
		case <-time.After(10 * time.Millisecond):
		case <-patience:
			u.t.Fatalf("waited in vain until %s; the dialog says %q", what, u.dialogText())
		}
	}
}

func (u *user) idle() {
	u.t.Helper()
	u.until("all work was done", func() bool { return len(u.tasks)+u.errands+len(u.posted) == 0 })
}

// choose picks a menu's item by its path, and waits for the work that it starts.
func (u *user) choose(path ...string) {
	u.t.Helper()
	var items []*fyne.MenuItem
	for _, m := range u.window.MainMenu().Items {
		items = append(items, &fyne.MenuItem{Label: m.Label, ChildMenu: m})
	}
	for _, label := range path {
		i := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return strings.HasPrefix(item.Label, label) })
		if i < 0 {
			u.t.Fatalf("the menus have no %q", path)
		} else if items[i].ChildMenu == nil {
			items[i].Action()
			return
		}
		items = items[i].ChildMenu.Items
	}
}

// within lists the visible objects of a type in a part of the window.
func within[T any](o fyne.CanvasObject) []T {
	var found []T
	if !o.Visible() {
		return nil
	} else if wanted, ok := o.(T); ok {
		found = append(found, wanted)
	}
	var children []fyne.CanvasObject
	switch o := o.(type) {
	case *fyne.Container:
		children = o.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(o).Objects()
	}
	for _, child := range children {
		found = append(found, within[T](child)...)
	}
	return found
}

// front is the dialog if there is one, and otherwise the whole window.
func (u *user) front() fyne.CanvasObject {
	if dialog := modal.Top(u.canvas()); dialog != nil {
		return dialog
	}
	return u.window.Content()
}

func textOf(o fyne.CanvasObject) string {
	var lines []string
	for _, text := range within[*view.Text](o) {
		lines = append(lines, text.String())
	}
	return strings.Join(lines, "\n")
}

func (u *user) dialogText() string {
	if modal.Top(u.canvas()) == nil {
		return ""
	}
	return textOf(u.front())
}

func (u *user) sees(text string) {
	u.t.Helper()
	if all := textOf(u.front()); !strings.Contains(all, text) {
		u.t.Fatalf("%q is not among:\n%s", text, all)
	}
}

func (u *user) press(label string) {
	u.t.Helper()
	for _, control := range within[fyne.Tappable](u.front()) {
		if button := buttonOf(control); button != nil && button.Text == label {
			button.OnTapped()
			return
		}
	}
	u.t.Fatalf("there is no button %q among:\n%s", label, textOf(u.front()))
}

func buttonOf(control fyne.Tappable) *widget.Button {
	if b, ok := control.(*modal.Button); ok {
		return &b.Button
	}
	b, _ := control.(*widget.Button)
	return b
}

// answer types over the focused entry of a dialog and presses Enter.
func (u *user) answer(text string) {
	u.t.Helper()
	entry, ok := u.canvas().Focused().(*modal.Entry)
	if !ok {
		u.t.Fatalf("no entry has the focus; the dialog says %q", u.dialogText())
	}
	entry.SetText(text)
	entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	u.idle()
}

func (u *user) has(names ...string) {
	u.t.Helper()
	if got := namesIn(u.project()); !slices.Equal(got, names) {
		u.t.Fatalf("the project has %q, want %q", got, names)
	}
}

func namesIn(p *projects.Project) []string {
	var names []string
	for _, item := range p.Items() {
		names = append(names, item.Name)
	}
	return names
}

func (u *user) file(name, content string) string {
	path := filepath.Join(u.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// A script is a job that does what a test tells it.
type script struct {
	run func(context.Context, func(job.Progress)) (*job.Result, error)
	in  job.Inputs
}

func (s *script) Run(ctx context.Context, in job.Inputs, progress func(job.Progress)) (*job.Result, error) {
	s.in = in
	return s.run(ctx, progress)
}

func (u *user) run(run func(context.Context, func(job.Progress)) (*job.Result, error)) {
	u.start(job.Kind{Name: "script", Title: "Script"}, &script{run: run}, projects.Sources{})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
