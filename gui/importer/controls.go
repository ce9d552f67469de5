package importer

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
)

// A choice is a drop-down list of values. Only the user's own picks are reported.
type choice[T comparable] struct {
	*modal.Select
	values []T
}

func newChoice[T comparable](picked func(T)) *choice[T] {
	c := &choice[T]{Select: modal.NewSelect(nil, nil)}
	c.PlaceHolder = " "
	c.OnChanged = func(string) {
		if i := c.SelectedIndex(); i >= 0 {
			picked(c.values[i])
		}
	}
	return c
}

func (c *choice[T]) offer(value T, label string) *choice[T] {
	c.values, c.Options = append(c.values, value), append(c.Options, label)
	return c
}

func (c *choice[T]) clear() { c.values, c.Options = nil, nil }

func (c *choice[T]) show(value T) {
	if c.Selected = ""; slices.Contains(c.values, value) {
		c.Selected = c.Options[slices.Index(c.values, value)]
	}
	c.Refresh()
}

// A field is an entry whose text counts once the user presses Enter or moves on.
type field struct {
	widget.Entry
	shown   string
	entered func(text string)
}

func newField(placeholder string, entered func(text string)) *field {
	f := &field{entered: entered}
	f.PlaceHolder, f.OnSubmitted = placeholder, func(string) { f.commit() }
	f.ExtendBaseWidget(f)
	return f
}

func (f *field) FocusLost() {
	f.Entry.FocusLost()
	f.commit()
}

func (f *field) commit() {
	if f.Text != f.shown {
		f.shown = f.Text
		f.entered(f.Text)
	}
}

// show sets the text, unless the user is in the middle of changing it.
func (f *field) show(text string) {
	if f.Text == f.shown && f.Text != text {
		f.shown = text
		f.SetText(text)
	}
}

func captioned(caption string, control fyne.CanvasObject) *fyne.Container {
	const overlap = -4 // of the caption's own padding
	return container.New(layout.NewCustomPaddedVBoxLayout(overlap), view.Caption(caption).Clipped(), control)
}

func pair(left, right fyne.CanvasObject) *fyne.Container {
	return container.NewGridWithColumns(2, left, right)
}
