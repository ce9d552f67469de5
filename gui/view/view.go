// Package view is what the window and the contents of its tabs know of each other, with the theme and the
// few widgets that keep them alike. Everything here is for the UI thread, unless it says otherwise.
package view

import (
	"context"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/job"
)

// A Host is the window, as one view sees it.
type Host interface {
	// Project is the present snapshot.
	Project() *projects.Project
	// Edit puts item in place of the one with its ID, as one step of Undo, and updates the views before it
	// returns. The label is translated and short, as in "Move node". An edit of a deleted item is ignored.
	Edit(label string, item projects.Item)
	// Amend is Edit with no step of its own: for the rest of a run of nudges, or a first layout.
	Amend(item projects.Item)
	// Add adds an item, under a name that is free, as one step of Undo, and opens it.
	Add(item projects.Item)
	// Open shows an item's tab.
	Open(id projects.ID)

	// Form opens the form of a kind of job. Empty sources are guessed, and nil settings are the defaults.
	Form(kind string, settings job.Job, from projects.Sources)
	// Start runs a job with no form. It gets a tab and a place in the run log, and its results open.
	Start(kind string, settings job.Job, from projects.Sources)

	// Go runs work in the background, and then the function that it returns, if any, on the UI thread.
	// That is skipped once cancel has been called or the view has closed. A panic becomes a message.
	// A label shows in the status bar meanwhile, with Cancel; quick work has none. See also Load.
	Go(label string, work func(context.Context) (then func())) (cancel func())
	// Change is Go for work that ends in an edit. The user cannot cancel it, and saving, undoing, starting a
	// job and closing the tab all wait for it. See also Edits.
	Change(label string, work func(context.Context) (then func())) (cancel func())
	// Post runs f on the UI thread, unless the view has closed. It may be called from any goroutine.
	Post(f func())

	// Status shows a passing message in the status bar, and Fail shows an error in a dialog.
	Status(message string)
	Fail(err error)
	// ChooseFile asks for an existing file or folder.
	ChooseFile(title string, chosen func(path string))
	// SaveFile asks where to save, touching nothing, and asks before replacing a file. It then calls write in
	// the background, which must go through atomicfile, and reports how that went. The path has the
	// extension of one of the formats; name is a suggestion, without one.
	SaveFile(title, name string, formats []Format, write func(ctx context.Context, path string) error)

	// Window is for pop-ups, dialogs and focus.
	Window() fyne.Window
}

// A View is the content of a tab. It may also be a Commander or a Drafter. Closing the tab cancels all that
// the view has asked its host to do.
type View interface {
	Content() fyne.CanvasObject
	// Update is called after every change to the project, by any view, undo or job, with the view's item as
	// it now is (the zero Item for a view that has none). Compare pointers to skip needless work. A hidden
	// tab is updated when it is next shown; the tab of a deleted item is closed instead.
	Update(item projects.Item)
}

// A Commander is a view that answers the menus. It is asked when its tab is shown, after each Update, and
// again as a command is chosen, so a command that needs a selection should be there even without one.
type Commander interface{ Commands() Commands }

// Commands is what a view offers to the menus. A nil function is greyed out.
type Commands struct {
	// The window gives these their usual shortcuts, and sends them to a text entry instead while one has the
	// focus. The Delete key itself reaches only the focused widget.
	Cut, Copy, Paste, Duplicate, Delete, SelectAll, Find func()
	// Export (Ctrl+E) writes the item, and ExportPicture (Ctrl+Shift+E) what is on screen. The window
	// itself exports networks, tables and models for views that leave Export nil.
	Export, ExportPicture func()
	// These are added to the menus of the same names.
	View, Network, Data []*fyne.MenuItem
}

// A Drafter is a view in which the user types things that are not yet in the project.
type Drafter interface {
	// Settle is called before saving, running a job and closing. It starts the edit of what has been typed if that is
	// valid. Otherwise it keeps the draft and returns a sentence that says what and where it is, and the
	// window asks the user before going on.
	Settle() (unfinished string)
}

// A LongReader is an entry that may have a use for a pasted text that is TooLong to be put in it as it is.
type LongReader interface {
	ReadLong(text string) (taken bool)
}
