package grid

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// An editor is the entry that lies over the cell being typed.
type editor struct {
	widget.Entry
	grid *Grid
	// afresh is whether typing replaced the cell's text. Left and Right then move on, and not the caret.
	afresh bool
	// was is the text that the entry opened with.
	was string
	// leaving is set while the focus moves elsewhere, when it must not be taken back.
	leaving bool
}

func newEditor(g *Grid) *editor {
	e := &editor{grid: g}
	e.ExtendBaseWidget(e)
	e.Hidden = true
	return e
}

func (g *Grid) editable(column int) bool {
	return g.OnEdit != nil && !g.content.empty() && column < g.content.Columns-g.content.Trailing &&
		(g.content.Editable == nil || g.content.Editable(column))
}

// activate opens the active cell with the text that it has.
func (g *Grid) activate() {
	const longest = 2000 // bytes: an entry of one line is slow beyond this, and no place to read it
	if g.content.empty() {
		return
	}
	text := g.content.value(g.active.Row, g.active.Column)
	fits := len(text) <= longest && !strings.ContainsAny(text, "\r\n")
	if opened := fits && g.openEditor(text, false); !opened && g.OnActivate != nil {
		g.OnActivate(g.active)
	}
}

func (g *Grid) openEditor(text string, afresh bool) bool {
	if !g.editable(g.active.Column) {
		return false
	}
	e := g.editor
	e.afresh, e.was = afresh, text
	e.SetText(text)
	e.CursorColumn = utf8.RuneCountInString(text)
	e.Show()
	g.Select(g.active)
	g.focus(e)
	return true
}

// Cancel closes the cell being typed, if any, and forgets its text.
func (g *Grid) Cancel() {
	if !g.editor.Visible() {
		return
	}
	g.editor.Hide()
	g.problem = ""
	if c := g.canvas(); c != nil && c.Focused() == g.editor && !g.editor.leaving {
		g.Focus()
	}
	g.Refresh()
}

// Editing reports whether a cell is open for typing.
func (g *Grid) Editing() bool { return g.editor.Visible() }

// Commit hands the text being typed, if any, to OnEdit. If that refuses it, the cell stays open.
func (g *Grid) Commit() error {
	e := g.editor
	if !e.Visible() {
		return nil
	}
	// The cell closes first, since OnEdit may lead back here.
	g.Cancel()
	if !e.afresh && e.Text == e.was {
		return nil
	}
	err := g.OnEdit(g.active, e.Text)
	if err != nil {
		if e.Show(); g.focused {
			g.focus(e)
		}
		g.Complain(err)
	}
	return err
}

func (e *editor) place() {
	if g := e.grid; e.Visible() {
		const least = 72
		area, height := g.area(Range{g.active, g.active}), e.MinSize().Height
		width := min(max(area.W(), least), g.size.X)
		e.Resize(fyne.NewSize(float32(width), height))
		e.Move(fyne.NewPos(float32(max(min(area.Min.X, g.size.X-width), 0)), float32(area.Centre().Y)-height/2))
	}
}

func (e *editor) AcceptsTab() bool { return true }

func (e *editor) KeyDown(key *fyne.KeyEvent) { e.grid.KeyDown(key); e.Entry.KeyDown(key) }
func (e *editor) KeyUp(key *fyne.KeyEvent)   { e.grid.KeyUp(key); e.Entry.KeyUp(key) }

// TypedShortcut makes Undo drop the typing. An entry would be left empty, and so would clear its cell.
func (e *editor) TypedShortcut(s fyne.Shortcut) {
	if _, undo := s.(*fyne.ShortcutUndo); undo {
		e.SetText("")
		e.grid.Cancel()
	} else {
		e.Entry.TypedShortcut(s)
	}
}

func (e *editor) FocusLost() {
	e.Entry.FocusLost()
	e.leaving = true
	_ = e.grid.Commit() // A refusal shows in the grid.
	e.leaving = false
}

// TypedRune and TypedKey pass the keyboard on if the cell closed as the window went to the background.
func (e *editor) TypedRune(char rune) {
	if e.Visible() {
		e.Entry.TypedRune(char)
	} else {
		e.grid.TypedRune(char)
	}
}

func (e *editor) TypedKey(key *fyne.KeyEvent) {
	g := e.grid
	switch name := key.Name; {
	case !e.Visible():
		g.Focus()
		g.TypedKey(key)
	case name == fyne.KeyEscape:
		g.Cancel()
	case name == fyne.KeyReturn, name == fyne.KeyEnter, name == fyne.KeyTab, name == fyne.KeyUp, name == fyne.KeyDown,
		e.afresh && (name == fyne.KeyLeft || name == fyne.KeyRight):
		if g.Commit() == nil {
			g.TypedKey(key)
		}
	default:
		e.Entry.TypedKey(key)
	}
}
