package modal

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
)

// Fyne gives a key only to the widget that has the focus. These controls pass Enter and Escape on to their dialog.

// answers reports whether a key is for the dialog.
func answers(key *fyne.KeyEvent) bool { return isEnter(key) || key.Name == fyne.KeyEscape }

func isEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }

// An Entry is a text entry in a dialog.
type Entry struct {
	widget.Entry
	canvas fyne.Canvas
}

// NewEntry makes an entry for a dialog on the canvas.
func NewEntry(c fyne.Canvas, text string) *Entry {
	e := &Entry{canvas: c}
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	e.SetText(text)
	return e
}

// TypedKey is for Fyne.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape || isEnter(key) && !e.MultiLine {
		TypedKey(e.canvas, key)
		return
	}
	e.Entry.TypedKey(key)
}

// Take focuses the entry and selects its text, so that typing replaces it.
func (e *Entry) Take() {
	e.canvas.Focus(e)
	e.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func canvasOf(o fyne.CanvasObject) fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(o) }

// LongestMenu is the most options that a menu should have. Each is a widget, and is hard to find among more.
const LongestMenu = 24

// A Select is a drop-down list, in a dialog or out of one. With many options it opens a list that can be narrowed.
type Select struct{ widget.Select }

// NewSelect makes a list with nothing chosen. changed may be nil.
func NewSelect(options []string, changed func(string)) *Select {
	s := new(Select)
	s.Options, s.OnChanged, s.PlaceHolder = options, changed, "…" // it is at least as wide as its placeholder
	s.ExtendBaseWidget(s)
	return s
}

// Tapped is for Fyne.
func (s *Select) Tapped(e *fyne.PointEvent) {
	if len(s.Options) <= LongestMenu || s.Disabled() {
		s.Select.Tapped(e)
	} else {
		PickOne(canvasOf(s), i18n.T("Choose one"), s.Options, s.Selected, s.SetSelected)
	}
}

// TypedKey is for Fyne.
func (s *Select) TypedKey(key *fyne.KeyEvent) {
	switch {
	case answers(key):
		TypedKey(canvasOf(s), key)
	case key.Name == fyne.KeySpace || key.Name == fyne.KeyUp || key.Name == fyne.KeyDown:
		s.Tapped(&fyne.PointEvent{})
	default:
		s.Select.TypedKey(key)
	}
}

// A Check is a tick box in a dialog.
type Check struct{ widget.Check }

// NewCheck makes a tick box with no label of its own.
func NewCheck(checked bool, changed func(bool)) *Check {
	c := new(Check)
	c.Checked, c.OnChanged = checked, changed
	c.ExtendBaseWidget(c)
	return c
}

// TypedKey is for Fyne.
func (c *Check) TypedKey(key *fyne.KeyEvent) { TypedKey(canvasOf(c), key) }

// A Button is a button in a dialog. While it has the focus, Enter presses it and not the default answer.
type Button struct{ widget.Button }

// NewButton makes a button. The icon may be nil.
func NewButton(label string, icon fyne.Resource, tapped func()) *Button {
	b := new(Button)
	b.Text, b.Icon, b.OnTapped = label, icon, tapped
	b.ExtendBaseWidget(b)
	return b
}

// TypedKey is for Fyne.
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	if isEnter(key) || key.Name == fyne.KeySpace {
		b.Tapped(nil)
	} else {
		TypedKey(canvasOf(b), key)
	}
}
