package modal

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
)

// doubleClick is the longest time between the clicks of a pair.
const doubleClick = 400 * time.Millisecond

// A chooser browses folders, and has a box for a name or a whole path. Unlike Fyne's own dialog it only
// returns a path: it never opens, and so never truncates, the file.
type chooser struct {
	host    view.Host
	canvas  fyne.Canvas
	dialog  *Dialog
	folder  string
	entries []fs.DirEntry
	// formats is set while saving. Only files of those are listed, and the typed name outlives a change of folder.
	formats []view.Format

	where       *view.Text
	list        *list
	box         *Entry
	listing     view.Latest
	lastClick   time.Time
	justEntered bool
}

func newChooser(host view.Host, name string) *chooser {
	c := &chooser{host: host, canvas: host.Window().Canvas(), where: view.Body("").Clipped()}
	c.box = NewEntry(c.canvas, name)
	c.box.SetPlaceHolder(i18n.T("A name in this folder, or a whole path"))
	c.list = newList(func() int { return len(c.entries) }, c.line, c.clicked)
	return c
}

// OpenFile asks for an existing file, starting in folder. With folders set it also offers to take one whole.
func OpenFile(host view.Host, title, folder string, folders bool, chosen func(path string)) {
	c := newChooser(host, "")
	answers := []Answer{Cancel()}
	if folders {
		answers = append(answers, Answer{Label: i18n.T("Open this folder of texts"), Do: func() { chosen(c.folder) }})
	}
	c.show(title, folder, nil, append(answers, Answer{Label: i18n.T("Open"), Do: func() { chosen(c.path()) }, Check: func() error {
		if err := c.enterTypedFolder(); err != nil {
			return err
		}
		if _, err := os.Stat(c.path()); errors.Is(err, fs.ErrNotExist) {
			return i18n.Errorf("There is no file %s.", c.path())
		}
		return nil
	}}))
}

// SaveFile asks where to save, and asks again before it returns the path of a file that exists.
func SaveFile(host view.Host, title, folder, name string, formats []view.Format, chosen func(path string)) {
	format := formats[0]
	c := newChooser(host, fileName(name)+format.Extension)
	c.formats = formats
	var more []fyne.CanvasObject
	if len(formats) > 1 {
		menu := NewSelect(nil, nil)
		for _, f := range formats {
			menu.Options = append(menu.Options, f.Name+" ("+f.Extension+")")
		}
		menu.SetSelectedIndex(0)
		menu.OnChanged = func(string) {
			format = formats[menu.SelectedIndex()]
			if old := c.formatOf(c.box.Text); old >= 0 && formats[old] != format {
				c.box.SetText(c.box.Text[:len(c.box.Text)-len(formats[old].Extension)] + format.Extension)
			}
			c.canvas.Focus(c.box)
		}
		c.box.OnChanged = func(text string) {
			if typed := c.formatOf(text); typed >= 0 && formats[typed] != format {
				menu.SetSelectedIndex(typed)
			}
		}
		more = []fyne.CanvasObject{view.Body(i18n.T("Format")), menu}
	}
	path := func() string {
		if c.formatOf(c.path()) < 0 {
			return c.path() + format.Extension
		}
		return c.path()
	}
	done := func() { chosen(path()) }
	c.show(title, folder, more, []Answer{Cancel(), {Label: i18n.T("Save"), Do: done, Check: func() error {
		if err := c.enterTypedFolder(); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Dir(path())); errors.Is(err, fs.ErrNotExist) {
			return i18n.Errorf("There is no folder %s.", filepath.Dir(path()))
		}
		if _, err := os.Stat(path()); err != nil {
			return nil
		}
		Ask(c.canvas, i18n.T("Replace the file?"), i18n.T("%s already exists.", path()), Cancel(),
			Answer{Label: i18n.T("Replace"), Do: func() { c.dialog.Dismiss(); done() }})
		return errStay
	}}})
}

// formatOf is the place of the format that a name's extension asks for, or -1.
func (c *chooser) formatOf(name string) int {
	return slices.IndexFunc(c.formats, func(f view.Format) bool { return strings.HasSuffix(strings.ToLower(name), f.Extension) })
}

// fileName makes an item's name safe as that of a file, on any system.
func fileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	return cmp.Or(strings.Trim(name, ". ~"), "_")
}

func (c *chooser) show(title, folder string, more []fyne.CanvasObject, answers []Answer) {
	home, _ := os.UserHomeDir()
	bar := container.NewBorder(nil, nil, container.NewHBox(
		NewButton("", theme.MoveUpIcon(), func() { c.enter(filepath.Dir(c.folder)) }),
		NewButton("", theme.HomeIcon(), func() { c.enter(home) })), nil, c.where)
	fields := container.New(layout.NewFormLayout(), append([]fyne.CanvasObject{view.Body(i18n.T("Name or path")), c.box}, more...)...)
	files := view.AtLeast(fyne.NewSize(0, 300), container.NewStack(view.Ground(theme.ColorNameInputBackground, 6), c.list))
	c.dialog = Show(c.canvas, title, 680, container.NewVBox(bar, view.Inset(4, 0, files), fields), answers...)
	c.enter(folder)
}

// path is what the box says, as people paste it: perhaps in quotes, or starting with ~.
func (c *chooser) path() string {
	typed := strings.TrimSpace(c.box.Text)
	if len(typed) > 2 && typed[0] == '"' && typed[len(typed)-1] == '"' {
		typed = typed[1 : len(typed)-1]
	}
	if home, err := os.UserHomeDir(); err == nil && (typed == "~" || strings.HasPrefix(typed, "~/")) {
		return filepath.Join(home, typed[1:])
	}
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	return filepath.Join(c.folder, typed)
}

// enterTypedFolder returns an error, to keep the dialog open, unless the box names something but a folder.
func (c *chooser) enterTypedFolder() error {
	if strings.TrimSpace(c.box.Text) == "" {
		return i18n.Errorf("Click a file, or type its name.")
	}
	path := c.path()
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return nil
	}
	c.box.SetText("")
	c.enter(path)
	return errStay
}

func (c *chooser) enter(folder string) {
	c.folder, c.entries = folder, nil
	c.where.SetText(folder)
	c.dialog.Complain(nil)
	c.list.ScrollToTop()
	c.list.Refresh()
	if c.formats == nil {
		c.box.SetText("")
	}
	c.box.Take()
	c.listing.Is(c.host.Go("", func(context.Context) func() {
		entries, err := visibleEntries(folder)
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return c.formats != nil && !e.IsDir() && c.formatOf(e.Name()) < 0 })
		return func() {
			c.entries = entries
			if c.list.Refresh(); err != nil {
				c.dialog.Complain(err)
			}
		}
	}))
}

// visibleEntries lists a folder, its folders first, following links.
func visibleEntries(folder string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(folder)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = i18n.Errorf("cannot read %s: %w", folder, cause.Err)
	}
	var folders, files []fs.DirEntry
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil {
				entry = fs.FileInfoToDirEntry(info)
			}
		}
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			folders = append(folders, entry)
		default:
			files = append(files, entry)
		}
	}
	byName := func(a, b fs.DirEntry) int { return cmp.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name())) }
	slices.SortStableFunc(folders, byName)
	slices.SortStableFunc(files, byName)
	return append(folders, files...), err
}

func (c *chooser) line(i int) line {
	if c.entries[i].IsDir() {
		return line{icon: view.Accented(theme.FolderIcon()), text: c.entries[i].Name()}
	}
	return line{icon: theme.NewColoredResource(theme.FileIcon(), view.ColorMuted), text: c.entries[i].Name()}
}

func (c *chooser) clicked(i int) {
	entry, quick := c.entries[i], time.Since(c.lastClick) < doubleClick
	c.lastClick = time.Now()
	switch {
	case quick && c.justEntered:
		// This is the second half of a double click on a folder, which opened at the first.
	case quick && entry.Name() == c.box.Text:
		c.dialog.Accept()
		return
	case entry.IsDir():
		c.enter(filepath.Join(c.folder, entry.Name()))
	default:
		c.box.SetText(entry.Name())
	}
	c.justEntered = entry.IsDir()
	c.box.Take()
}
