package editor

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/gui/view"
)

// A field is an entry bound to a value in the document. What is typed becomes one edit, on Enter or on leaving.
type field struct {
	widget.Entry
	get func() string
	set func(string)
	// shown is the text last put in the entry, for value; any other text there has been typed.
	shown, value string
	retired      bool
}

func (in *inspector) field(placeholder string, get func() string, set func(string)) *field {
	f := &field{get: get, set: set}
	f.ExtendBaseWidget(f)
	f.PlaceHolder, f.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	f.OnSubmitted = func(string) { f.commit() }
	in.fields = append(in.fields, f)
	in.watch(func() {
		if f.get() != f.value {
			f.reset()
		}
	})
	return f
}

// paragraph is a field of several lines, and of more if its text is already long.
func (in *inspector) paragraph(placeholder string, get func() string, set func(string)) *field {
	const bytesPerLine, fewestLines, mostLines = 32, 3, 10
	f := in.field(placeholder, get, set)
	f.MultiLine, f.Wrapping = true, fyne.TextWrapWord
	f.SetMinRowsVisible(min(max(len(get())/bytesPerLine+1, fewestLines), mostLines))
	return f
}

// fitted is a text as the entry can take it, if it can.
func (f *field) fitted(text string) (shown string, fits bool) {
	if f.MultiLine {
		return folded(text)
	}
	return text, !view.TooLong(text, inspectorWidth)
}

// reset shows the document's value. One that is too long for an entry, as a file's notes may be, can only be read.
func (f *field) reset() {
	var fits bool
	f.value = f.get()
	if f.shown, fits = f.fitted(f.value); !fits {
		f.shown = view.Excerpt(f.value, 500)
	}
	view.Enable(f, fits)
	f.SetText(f.shown) // which also forgets any typing, so that Undo goes to the edit
}

// ReadLong implements view.LongReader.
func (f *field) ReadLong(text string) bool {
	shown, fits := f.fitted(text)
	if fits {
		f.TypedShortcut(&fyne.ShortcutPaste{Clipboard: clipping(shown)})
	}
	return fits
}

func (f *field) commit() {
	if f.retired || f.Text == f.shown {
		return
	}
	f.shown = f.Text // the edit settles every field, and must find this one clean
	if text := strings.TrimSpace(unfolded(f.Text)); text != f.get() {
		f.set(text)
	}
	if !f.retired {
		f.reset()
	}
}

// Resize ignores a view.Sliver.
func (f *field) Resize(size fyne.Size) {
	if !f.MultiLine || size.Width > view.Sliver {
		f.Entry.Resize(size)
	}
}

func (f *field) FocusLost() {
	f.Entry.FocusLost()
	f.commit()
}

func (f *field) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape && !f.retired && !f.MultiLine {
		f.reset()
	} else {
		f.Entry.TypedKey(key)
	}
}

// AcceptsTab lets Tab leave a field of several lines too.
func (f *field) AcceptsTab() bool { return false }

func (in *inspector) settle() {
	for _, f := range in.fields {
		f.commit()
	}
}

// retireFields cuts the page's fields off from the document, and takes the keyboard from them.
func (in *inspector) retireFields() {
	focused := in.editor.host.Window().Canvas().Focused()
	for _, f := range in.fields {
		if f.retired = true; focused == fyne.Focusable(f) {
			in.editor.canvas.Focus()
		}
	}
	in.fields = nil
}
