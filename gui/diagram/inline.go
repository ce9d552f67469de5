package diagram

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/render"
	"github.com/credence-bn/credence/render/figure"
)

// An inlineEntry is the box in which a node's title or a note is typed, on the canvas itself.
type inlineEntry struct {
	widget.Entry
	canvas *Canvas
	// area is what it covers in the document, and false once that is gone.
	area func() (render.Rect, bool)
	// accept makes the edit, and reports whether the text would do.
	accept func(text string) bool
}

func newInlineEntry(c *Canvas) *inlineEntry {
	e := &inlineEntry{canvas: c}
	e.ExtendBaseWidget(e)
	e.Hidden = true
	e.OnSubmitted = func(string) {
		if e.finish() {
			c.Focus()
		} else {
			e.Show()
		}
	}
	return e
}

// editTitle types over a node's title. The first name of a new node joins the step of Undo that made it.
func (e *inlineEntry) editTitle(name string, isNew bool) {
	c, made := e.canvas, e.canvas.figure.Doc
	e.area = func() (render.Rect, bool) {
		if v, ok := c.figure.Doc.Net.Index(name); ok {
			return c.figure.Header(v), true
		}
		return render.Rect{}, false
	}
	e.accept = func(text string) bool {
		doc, label := c.figure.Doc, i18n.T("Rename node")
		if text == "" || text == figure.Title(doc, name) {
			return true
		}
		if isNew && doc == made {
			label = ""
		}
		if doc.Looks[name].Label != "" {
			c.edit(label, doc.SetLooks([]string{name}, func(_ string, look *network.Look) { look.Label = text }), nil)
			return true
		}
		c.refusal = ""
		c.rework(Rework{Label: label, Make: func(doc *network.Document) (*network.Document, error) { return doc.RenameNode(name, text) }})
		return c.refusal == ""
	}
	if area, _ := e.area(); !isNew || c.view.Scale < handleZoom {
		c.bringNear(area)
	}
	e.open(figure.Title(made, name), false)
	e.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// editNote types into note i, which is new if it is past the end. A note left empty is removed.
func (e *inlineEntry) editNote(i int, note network.Note) {
	c, count := e.canvas, len(e.canvas.figure.Notes)
	e.area = func() (render.Rect, bool) {
		area := render.XYWH(note.TopLeft.X, note.TopLeft.Y, 260/c.view.Scale, 100/c.view.Scale)
		if i < len(c.figure.Notes) {
			area = area.Union(c.figure.Notes[i].Box)
		}
		return area, len(c.figure.Notes) == count
	}
	e.accept = func(text string) bool {
		switch doc := c.figure.Doc; text {
		case note.Text:
		case "":
			c.edit(i18n.T("Delete"), doc.RemoveNotes(i), nil)
		default:
			c.edit(i18n.T("Write note"), doc.SetNote(i, network.Note{Text: text, TopLeft: note.TopLeft}), nil)
		}
		return true
	}
	e.open(note.Text, true)
}

func (e *inlineEntry) open(text string, multiLine bool) {
	e.MultiLine, e.Wrapping = multiLine, fyne.TextWrap(fyne.TextTruncateClip)
	if multiLine {
		e.Wrapping = fyne.TextWrapWord
	}
	e.SetText(text)
	e.Show()
	e.place()
	e.canvas.focusOn(e)
	e.canvas.Refresh()
}

func (e *inlineEntry) place() {
	if e.Hidden {
		return
	}
	area, _ := e.area()
	c := e.canvas
	size := area.Size().Mul(c.view.Scale)
	size = render.Pt(max(size.X, 130), max(size.Y, float64(e.MinSize().Height)))
	corner := c.view.ToPixel(area.Centre()).Sub(size.Mul(0.5))
	e.Resize(fyne.NewSize(float32(size.X), float32(size.Y)))
	e.Move(fyne.NewPos(float32(max(min(corner.X, c.size().X-size.X), 0)), float32(max(min(corner.Y, c.size().Y-size.Y), 0))))
}

// follow closes the box if what it covers has gone, as after Undo.
func (e *inlineEntry) follow() {
	if !e.Hidden {
		if _, ok := e.area(); !ok {
			e.Hide()
			e.canvas.Focus()
		}
	}
}

// finish closes the box and takes in its text. It reports whether that would do.
func (e *inlineEntry) finish() bool {
	if e.Hidden {
		return true
	}
	e.Hide()
	defer e.canvas.Refresh()
	return e.accept(strings.TrimSpace(e.Text))
}

// Settle takes in a name or a note that is being typed.
func (c *Canvas) Settle() {
	if !c.typing.Hidden {
		c.typing.finish()
		c.Focus()
	}
}

func (e *inlineEntry) FocusLost() {
	e.Entry.FocusLost()
	e.finish()
}

// TypedKey lets Escape keep the old name. A note, which may be long, is kept as typed.
func (e *inlineEntry) TypedKey(key *fyne.KeyEvent) {
	if key.Name != fyne.KeyEscape {
		e.Entry.TypedKey(key)
		return
	}
	if !e.MultiLine {
		e.Hide()
	}
	e.finish()
	e.canvas.Focus()
	e.canvas.Refresh()
}
