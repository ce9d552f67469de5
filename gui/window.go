// Package gui is Credence's window: the project's tree, the tabs that hold its views, the menus, and the
// running of jobs. It needs no display of its own; package launch gives it one.
package gui

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// Options is what the window needs of its surroundings.
type Options struct {
	Version string
	// Folder is the user's own, for preferences, autosaves and the crash log.
	Folder string
	// FormerPreferences is the file in which version 0.1.0 kept them, under the same keys.
	FormerPreferences string
	// Post runs a function on the UI thread, later.
	Post func(func())
}

// A Window shows one project. Its methods are for the UI thread.
type Window struct {
	Options
	app    fyne.App
	window fyne.Window
	// host is for work that outlives any tab and any project.
	host        *host
	preferences preferences

	history *projects.History
	origin  projects.Origin
	keeper  *projects.Keeper
	// firstExample is the project that the window began with, unasked.
	firstExample *projects.Project
	// saving is set while the project's file is being written, and afterSave waits for that.
	saving    bool
	afterSave []func()
	// writers are the files being written, for which quitting waits.
	writers sync.WaitGroup

	running []*running
	lastRun int
	tasks   []*task
	// errands counts the calls of Go that have yet to come back, with or without a task.
	errands int

	// root holds all of the window but its menus.
	root    *fyne.Container
	tabs    *tabs
	tree    *tree
	toolbar *toolbar
	status  *statusBar
}

// New opens the window, showing the welcome view and an empty project.
func New(app fyne.App, options Options) *Window {
	w := &Window{Options: options, app: app, window: app.NewWindow("Credence"), root: container.NewStack()}
	w.host = newHost(context.Background(), w)
	w.preferences.read(options.Folder, options.FormerPreferences)
	w.applyLanguage()
	w.applyAppearance()
	w.history, w.origin = projects.NewHistory(new(projects.Project)), untitled()
	w.keepIn(projects.NewAutosave(w.recoveryFolder()))
	w.tabs = &tabs{w: w}
	w.appear()
	w.build()
	w.window.SetCloseIntercept(w.quit)
	w.window.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) {
		var paths []string
		for _, uri := range dropped {
			paths = append(paths, uri.Path())
		}
		w.openFiles(paths...)
	})
	w.window.Canvas().SetOnTypedKey(func(key *fyne.KeyEvent) { modal.TypedKey(w.canvas(), key) })
	return w
}

// appear puts the empty window on the screen while another core reads the fonts: each is a third of the start.
// An empty window measures no text, so the two share nothing.
func (w *Window) appear() {
	var reading sync.WaitGroup
	reading.Go(func() { readFont(false); readFont(true) })
	w.window.SetPadded(false)
	w.window.SetContent(w.root)
	w.window.Resize(fyne.NewSize(1280, 800))
	w.window.Show()
	reading.Wait()
}

// readFont has Fyne read a font now, and not when it first needs it.
func readFont(bold bool) { fyne.MeasureText("a", theme.TextSize(), fyne.TextStyle{Bold: bold}) }

// Start offers to recover unsaved work, and then opens the files or, if there are none, the first example.
func (w *Window) Start(files []string) {
	w.offerRecovery(func(recovered bool) {
		if len(files) == 0 && !recovered {
			w.openFirstExample()
		}
		w.openFiles(files...)
	})
}

// Shutdown is the last call, however the window ended. Unsaved work is kept for the next start.
func (w *Window) Shutdown() {
	w.host.close()
	w.writers.Wait()
	w.keeper.Close()
}

// build lays out the window in the present language and theme.
func (w *Window) build() {
	w.tree, w.toolbar, w.status = newTree(w), newToolbar(w), newStatusBar(w)
	w.fill(view.Flush(
		view.Flush(nil, widget.NewSeparator(), nil, nil, w.toolbar.content),
		view.Flush(widget.NewSeparator(), nil, nil, nil, w.status.content), nil, nil, withSidebar(w.tree.content, w.tabs.build())))
	w.refresh()
}

func (w *Window) fill(content fyne.CanvasObject) {
	w.root.Objects = []fyne.CanvasObject{content}
	content.Resize(w.root.Size())
	w.canvas().Refresh(w.root)
}

func (w *Window) canvas() fyne.Canvas        { return w.window.Canvas() }
func (w *Window) project() *projects.Project { return w.history.Project() }
func (w *Window) recoveryFolder() string     { return filepath.Join(w.Folder, "recovery") }

// changed follows every change to the project, and to whether it is saved.
func (w *Window) changed() {
	if w.history.Unsaved() {
		w.keeper.Keep(w.project(), w.origin)
	} else {
		w.keeper.Keep(nil, w.origin)
	}
	w.refresh()
}

func (w *Window) refresh() {
	w.tabs.update()
	w.refreshChrome()
}

// refreshChrome renews all that surrounds the views.
func (w *Window) refreshChrome() {
	title := w.origin.Name + " – Credence"
	if w.history.Unsaved() {
		title = "*" + title
	}
	if title != w.window.Title() {
		w.window.SetTitle(title)
	}
	w.tree.update()
	w.toolbar.update()
	w.refreshMenus()
}

// item finds an item of the project, or a run that is still going.
func (w *Window) item(id projects.ID) (projects.Item, bool) {
	if run := w.runningAs(id); run != nil {
		return run.item, true
	}
	return w.project().Item(id)
}

// add adds an item as one step of Undo, and opens it with its notes.
func (w *Window) add(item projects.Item, notes ...string) projects.Item {
	item = w.keep(item)
	w.tabs.notify(w.tabs.openItem(item.ID), notes, "")
	return item
}

// keep is add that opens no tab.
func (w *Window) keep(item projects.Item) projects.Item {
	if w.project() == w.firstExample && w.origin.Path == "" {
		w.origin = untitled() // the user's own work should not be saved under the example's name
	}
	item.Name = w.project().FreeName(item.Kind, item.Name)
	w.history.Do(i18n.T("Add %s", item.Name), w.project().With(item))
	w.changed()
	return item
}

func (w *Window) rename(id projects.ID) {
	item, _ := w.project().Item(id)
	modal.AskName(w.canvas(), i18n.T("Rename"), item.Name, func(name string) {
		if item, ok := w.project().Item(id); ok { // as it is now: a layout may have finished meanwhile
			item.Name = w.project().Without(id).FreeName(item.Kind, name)
			w.host.Edit(i18n.T("Rename"), item)
		}
	})
}

func (w *Window) duplicate(id projects.ID) {
	w.settle(func() {
		if item, ok := w.project().Item(id); ok {
			w.add(item.Copy())
		}
	})
}

func (w *Window) remove(id projects.ID) {
	w.tabs.find(string(id)).afterEdits(func() { // so that Undo brings back what was being typed
		if item, ok := w.project().Item(id); ok {
			w.history.Do(i18n.T("Delete %s", item.Name), w.project().Without(id))
			w.changed()
			w.status.say(i18n.T("Deleted %s. Undo brings it back.", item.Name))
		}
	})
}

// undo first takes in what is being typed, so that it is that which is undone, and Redo can bring it back.
func (w *Window) undo() {
	w.tabs.current.afterEdits(func() { w.travel(w.history.UndoLabel, w.history.Undo, i18n.Mark("Undid: %s")) })
}

func (w *Window) redo() { w.travel(w.history.RedoLabel, w.history.Redo, i18n.Mark("Redid: %s")) }

// travel takes one step through the history, and shows the item that it changed, so that nothing is undone
// out of sight.
func (w *Window) travel(next func() (string, bool), step func(), message string) {
	label, possible := next()
	if !possible {
		return
	}
	before := map[projects.Item]bool{}
	for _, item := range w.project().Items() {
		before[item] = true
	}
	step()
	w.changed()
	for _, item := range w.project().Items() {
		if !before[item] {
			w.tabs.openItem(item.ID)
			break
		}
	}
	w.status.say(fmt.Sprintf(i18n.Lookup(message), label))
}
