package classifier

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/text"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/render"
)

// A trial is the panel that classifies a text as it is typed, and shows why.
type trial struct {
	host    view.Host
	model   *text.Model
	panel   fyne.CanvasObject
	entry   *trialEntry
	caption *view.Text
	picture *verdictPicture
	scroll  *container.Scroll
	reading view.Latest
}

func newTrial(host view.Host, model *text.Model) *trial {
	t := &trial{host: host, model: model, caption: view.Caption("").Wrapped(), picture: newVerdictPicture()}
	t.entry = &trialEntry{trial: t}
	t.entry.ExtendBaseWidget(t.entry)
	t.entry.MultiLine, t.entry.Wrapping, t.entry.PlaceHolder = true, fyne.TextWrapWord, i18n.T("Type or paste a text")
	t.entry.SetMinRowsVisible(4)
	t.entry.OnChanged = func(typed string) { t.read(typed, "") }
	t.scroll = container.NewVScroll(container.NewVBox(t.caption, t.picture))
	t.panel = view.Panel(view.Inset(8, 10, container.NewBorder(container.NewVBox(view.Heading(i18n.T("Try it")), t.entry), nil, nil, nil, t.scroll)))
	t.read("", "")
	return t
}

type trialEntry struct {
	widget.Entry
	trial *trial
}

// ReadLong implements view.LongReader.
func (e *trialEntry) ReadLong(document string) bool {
	e.SetText("")
	e.trial.read(document, i18n.T("The pasted text is too long for the box, but all of it was read."))
	return true
}

// read explains a text in the background, and then shows it under the caption.
func (t *trial) read(document, caption string) {
	t.reading.Stop()
	if strings.TrimSpace(document) == "" && caption == "" {
		t.show(nil, i18n.T("The class appears as you type, with the words that decided it."))
		return
	}
	t.reading.Is(t.host.Go("", func(context.Context) func() {
		v := newVerdict(t.model, document)
		if len(v.Clues) == 0 {
			caption = i18n.T("The model knows none of these words, so only the sizes of the classes count.")
		}
		return func() { t.show(v, caption) }
	}))
}

func (t *trial) show(v *verdict, caption string) {
	t.caption.SetText(caption)
	view.SetVisible(t.caption, caption != "")
	t.picture.verdict = v
	t.picture.Refresh()
	t.scroll.Content.Refresh()
	t.scroll.ScrollToTop()
}

// A verdictPicture draws a verdict, if it has one, in the colours of the theme.
type verdictPicture struct {
	widget.BaseWidget
	verdict *verdict
}

func newVerdictPicture() *verdictPicture {
	p := &verdictPicture{}
	p.ExtendBaseWidget(p)
	return p
}

func (p *verdictPicture) MinSize() fyne.Size {
	if p.verdict == nil {
		return fyne.NewSize(verdictWidth, 1)
	}
	return fyne.NewSize(verdictWidth, float32(p.verdict.height))
}

func (p *verdictPicture) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(view.Drawing(p, func(palette render.Palette) render.Scene {
		if p.verdict == nil {
			return render.Scene{Background: palette.Panel}
		}
		return p.verdict.scene(palette)
	}))
}
