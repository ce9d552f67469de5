package gui

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
)

func ctrl(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
}

func ctrlShift(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}
}

// command is a menu item, greyed out if do is nil. Fyne fires shortcuts from behind a dialog, so it checks.
func (w *Window) command(label string, shortcut fyne.Shortcut, do func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Shortcut: shortcut, Disabled: do == nil, Action: func() {
		if do != nil && (shortcut == nil || w.canvas().Overlays().Top() == nil) {
			w.guard(do)
		}
	}}
}

func when(possible bool, do func()) func() {
	if possible {
		return do
	}
	return nil
}

// menu joins groups of items with separators.
func menu(label string, groups ...[]*fyne.MenuItem) *fyne.Menu {
	m := fyne.NewMenu(label)
	for _, group := range groups {
		if n := len(m.Items); n > 0 && len(group) > 0 && !m.Items[n-1].IsSeparator {
			m.Items = append(m.Items, fyne.NewMenuItemSeparator())
		}
		m.Items = append(m.Items, group...)
	}
	return m
}

type group = []*fyne.MenuItem

// refreshMenus replaces the menu bar only if it would look different, since that closes an open menu.
func (w *Window) refreshMenus() {
	offered := w.tabs.commands()
	fresh := []*fyne.Menu{w.fileMenu(offered), w.editMenu(offered), w.viewMenu(offered),
		menu(i18n.T("Network"), group{w.command(i18n.T("New network"), ctrl(fyne.KeyN), w.newNetwork)}, w.adopt(offered.Network), w.jobs(networkMenu)),
		menu(i18n.T("Data"), group{w.command(i18n.T("Import with options…"), ctrl(fyne.KeyI), w.chooseAndImport)}, w.adopt(offered.Data), w.jobs(dataMenu)),
		menu(i18n.T("Learn"), w.jobs(learnMenu), w.jobs(classifyMenu), w.jobs(clusterMenu),
			group{w.command(i18n.T("Compare runs"), nil, func() { w.tabs.openPage(runsPage()) })}),
		menu(i18n.T("Classroom"), w.classroomPages()),
		menu(i18n.T("Help"), group{
			w.command(i18n.T("Welcome and examples"), nil, func() { w.tabs.openPage(w.welcomePage()) }),
			w.command(i18n.T("Keyboard shortcuts"), ctrl(fyne.KeySlash), w.showShortcuts),
			w.command(i18n.T("About Credence"), nil, w.showAbout)})}
	fresh = slices.DeleteFunc(fresh, func(m *fyne.Menu) bool { return len(m.Items) == 0 })
	if old := w.window.MainMenu(); old == nil || !slices.EqualFunc(old.Items, fresh, renew) {
		w.window.SetMainMenu(fyne.NewMainMenu(fresh...))
	}
}

// renew gives an old menu the actions of a fresh one, and reports whether the two look the same.
func renew(old, fresh *fyne.Menu) bool {
	if old == nil || fresh == nil {
		return old == fresh
	}
	return old.Label == fresh.Label && slices.EqualFunc(old.Items, fresh.Items, func(a, b *fyne.MenuItem) bool {
		a.Action = b.Action
		return a.Label == b.Label && a.Disabled == b.Disabled && a.Checked == b.Checked && renew(a.ChildMenu, b.ChildMenu)
	})
}

// adopt makes commands of a view's menu items.
func (w *Window) adopt(items group) group {
	var adopted group
	for _, item := range items {
		own := *item
		if item.ChildMenu != nil {
			own.ChildMenu = fyne.NewMenu("", w.adopt(item.ChildMenu.Items)...)
		} else if item.Action != nil {
			own.Action = w.command("", item.Shortcut, when(!item.Disabled, func() { item.Action(); w.refreshMenus() })).Action
		}
		adopted = append(adopted, &own)
	}
	return adopted
}

func (w *Window) fileMenu(offered view.Commands) *fyne.Menu {
	var recent group
	for _, path := range w.preferences.Recent {
		recent = append(recent, w.command(path, nil, func() { w.openFiles(path) }))
	}
	if len(recent) > 0 {
		recent = append(recent, fyne.NewMenuItemSeparator(), w.command(i18n.T("Clear this list"), nil, w.forgetFiles))
	}
	quit := w.command(i18n.T("Quit"), ctrl(fyne.KeyQ), w.quit)
	quit.IsQuit = true
	return menu(i18n.T("File"), group{
		w.command(i18n.T("New project"), ctrlShift(fyne.KeyN), w.newProject),
		w.command(i18n.T("Open…"), ctrl(fyne.KeyO), w.chooseAndOpen),
		view.Submenu(i18n.T("Open recent"), recent...),
		view.Submenu(i18n.T("Open an example"), w.exampleMenu()...),
	}, group{
		w.command(i18n.T("Save"), ctrl(fyne.KeyS), func() { w.save(nil) }),
		w.command(i18n.T("Save as…"), ctrlShift(fyne.KeyS), func() { w.settle(func() { w.saveAs(nil) }) }),
	}, group{
		w.command(i18n.T("Export…"), ctrl(fyne.KeyE), when(w.canExport(), w.export)),
		w.command(i18n.T("Export picture…"), ctrlShift(fyne.KeyE), when(offered.ExportPicture != nil, w.exportPicture)),
	}, group{
		w.command(i18n.T("Close tab"), ctrl(fyne.KeyW), func() { w.tabs.close(w.tabs.current) }), quit,
	})
}

func (w *Window) editMenu(offered view.Commands) *fyne.Menu {
	undo, redo := i18n.T("Undo"), i18n.T("Redo")
	undone, canUndo := w.history.UndoLabel()
	redone, canRedo := w.history.RedoLabel()
	if canUndo {
		undo = i18n.T("Undo: %s", undone)
	}
	if canRedo {
		redo = i18n.T("Redo: %s", redone)
	}
	// The view is asked again as the command is chosen, since its selection may have changed.
	ask := func(choose func(view.Commands) func()) func() {
		return when(choose(offered) != nil, func() {
			if do := choose(w.tabs.commands()); do != nil {
				do()
			}
		})
	}
	clipboard, item := w.app.Clipboard(), w.tabs.currentItem()
	// An item has one shortcut, and only a menu hears keys before an entry does. So the rule under Redo has its other one.
	redoToo := w.historyCommand(redo, &fyne.ShortcutRedo{}, when(canRedo, w.redo))
	redoToo.Label, redoToo.Shortcut, redoToo.IsSeparator = i18n.T("Redo"), ctrlShift(fyne.KeyZ), true
	return menu(i18n.T("Edit"), group{
		w.historyCommand(undo, &fyne.ShortcutUndo{}, when(canUndo, w.undo)),
		w.historyCommand(redo, &fyne.ShortcutRedo{}, when(canRedo, w.redo)), redoToo,
	}, group{
		w.textCommand(i18n.T("Cut"), &fyne.ShortcutCut{Clipboard: clipboard}, ask(func(c view.Commands) func() { return c.Cut })),
		w.textCommand(i18n.T("Copy"), &fyne.ShortcutCopy{Clipboard: clipboard}, ask(func(c view.Commands) func() { return c.Copy })),
		w.textCommand(i18n.T("Paste"), &fyne.ShortcutPaste{Clipboard: clipboard}, ask(func(c view.Commands) func() { return c.Paste })),
		w.command(i18n.T("Duplicate"), ctrl(fyne.KeyD), ask(func(c view.Commands) func() { return c.Duplicate })),
		w.command(i18n.T("Delete"), nil, ask(func(c view.Commands) func() { return c.Delete })),
	}, group{
		w.textCommand(i18n.T("Select all"), &fyne.ShortcutSelectAll{}, ask(func(c view.Commands) func() { return c.SelectAll })),
		w.command(i18n.T("Find…"), ctrl(fyne.KeyF), ask(func(c view.Commands) func() { return c.Find })),
	}, group{
		w.command(i18n.T("Rename this item…"), nil, when(item.ID != "", func() { w.rename(item.ID) })),
		w.command(i18n.T("Delete this item"), nil, when(item.ID != "", func() { w.remove(item.ID) })),
	})
}

// textCommand goes to the focused entry or grid if there is one, since a menu takes its shortcut first.
func (w *Window) textCommand(label string, shortcut fyne.Shortcut, do func()) *fyne.MenuItem {
	item := w.command(label, shortcut, do)
	otherwise := item.Action
	item.Disabled, item.Action = false, func() {
		focused, ok := w.canvas().Focused().(fyne.Shortcutable)
		if !ok {
			otherwise()
		} else if !w.overfills(focused, shortcut) {
			w.guard(func() { focused.TypedShortcut(shortcut) })
		}
	}
	return item
}

// An entry is a widget.Entry, or any widget that embeds one.
type entry interface {
	fyne.Shortcutable
	Size() fyne.Size
	SelectedText() string
	Redo()
}

// overfills refuses a paste that an entry would take seconds to lay out, and reports whether it did.
func (w *Window) overfills(focused fyne.Shortcutable, shortcut fyne.Shortcut) bool {
	paste, pasting := shortcut.(*fyne.ShortcutPaste)
	box, typing := focused.(entry)
	if !typing || !pasting {
		return false
	}
	text := paste.Clipboard.Content()
	if !view.TooLong(text, box.Size().Width) {
		return false
	} else if reader, ok := focused.(view.LongReader); !ok || !reader.ReadLong(text) {
		w.status.say(i18n.T("The text on the clipboard is too long for this box."))
	}
	return true
}

// historyCommand goes to the focused entry for as long as that has typing of its own to undo or redo.
func (w *Window) historyCommand(label string, shortcut fyne.Shortcut, do func()) *fyne.MenuItem {
	item := w.command(label, shortcut, do)
	otherwise := item.Action
	item.Action = func() {
		if focused, ok := w.canvas().Focused().(entry); ok {
			// Entries of every sort embed a widget.Entry, which has no method that gives its text.
			text := reflect.ValueOf(focused).Elem().FieldByName("Text")
			before := text.String()
			if focused.TypedShortcut(shortcut); text.String() != before {
				return
			}
		}
		otherwise()
	}
	return item
}

func (w *Window) viewMenu(offered view.Commands) *fyne.Menu {
	option := func(label string, chosen bool, choose func()) *fyne.MenuItem {
		item := w.command(label, nil, choose)
		item.Checked = chosen
		return item
	}
	appearance := func(label string, a view.Appearance) *fyne.MenuItem {
		return option(label, w.preferences.Appearance == a, func() { w.setAppearance(a) })
	}
	language := func(label, code string) *fyne.MenuItem {
		return option(label, w.preferences.Language == code, func() { w.setLanguage(code) })
	}
	return menu(i18n.T("View"), w.adopt(offered.View), group{
		w.command(i18n.T("Next tab"), ctrl(fyne.KeyPageDown), func() { w.tabs.step(1) }),
		w.command(i18n.T("Previous tab"), ctrl(fyne.KeyPageUp), func() { w.tabs.step(-1) }),
	}, group{
		view.Submenu(i18n.T("Appearance"),
			appearance(i18n.T("As the system"), view.System),
			appearance(i18n.T("Light"), view.Light),
			appearance(i18n.T("Dark"), view.Night)),
		// Each language is named in itself, so that it can be found from any other.
		view.Submenu("Language / 语言",
			language(i18n.T("As the system"), ""),
			language("English", english),
			language("简体中文", chinese)),
	})
}
