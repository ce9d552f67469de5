// Package modal has the window's dialogs: questions, a line of text, a choice from a list, and files.
package modal

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/gui/view"
)

// An Answer is one of a dialog's buttons. The last is the default, which Enter presses.
type Answer struct {
	Label string
	// Check, if set, may keep the dialog open with a message.
	Check func() error
	// Do is called once the dialog has closed.
	Do func()
	// Cancels marks the answer that Escape gives.
	Cancels bool
}

// errStay is returned by a Check to keep its dialog open with no message.
var errStay = errors.New("stay open")

// Cancel is the answer that does nothing.
func Cancel() Answer { return Answer{Label: i18n.T("Cancel"), Cancels: true} }

// Close is Cancel for a dialog that asks nothing.
func Close() Answer { return Answer{Label: i18n.T("Close"), Cancels: true} }

// A Dialog is a title, a body that scrolls if it must, and answers.
type Dialog struct {
	widget.BaseWidget
	canvas  fyne.Canvas
	popUp   *widget.PopUp
	frame   *fyne.Container
	scroll  *container.Scroll
	problem *view.Text
	answers []Answer
	width   float32
}

// Show opens a dialog of the given width.
func Show(c fyne.Canvas, title string, width float32, body fyne.CanvasObject, answers ...Answer) *Dialog {
	d := &Dialog{canvas: c, answers: answers, width: width, problem: view.Problem("").Wrapped()}
	d.ExtendBaseWidget(d)
	buttons := container.NewHBox(layout.NewSpacer())
	for i, answer := range answers {
		button := NewButton(answer.Label, nil, func() { d.give(answer) })
		if i == len(answers)-1 {
			button.Importance = widget.HighImportance
		}
		buttons.Add(view.Wide(88, button))
	}
	d.problem.Hide()
	d.scroll = container.NewVScroll(view.Inset(2, 12, body))
	d.frame = view.Flush(view.Inset(8, 12, view.Subtitle(title).Clipped()), view.Inset(12, 14, container.NewVBox(d.problem, buttons)), nil, nil, d.scroll)
	d.popUp = widget.NewModalPopUp(d, c)
	d.Fit()
	d.popUp.Show()
	return d
}

// CreateRenderer is for Fyne.
func (d *Dialog) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(d.frame) }

// Fit gives the dialog the height of its body, as far as the window allows.
func (d *Dialog) Fit() {
	room := d.canvas.Size().SubtractWidthHeight(40, 40)
	for range 2 { // wrapped text knows its height only once it has its width
		height := d.frame.MinSize().Height - d.scroll.MinSize().Height + d.scroll.Content.MinSize().Height + 8
		d.popUp.Resize(fyne.NewSize(d.width, height).Min(room))
	}
}

// Complain shows what is wrong above the buttons, or with nil takes the message away.
func (d *Dialog) Complain(err error) {
	if d.problem.Hidden = err == nil; err != nil {
		d.problem.SetText(err.Error())
	}
	d.Fit()
}

// Dismiss closes the dialog with no answer.
func (d *Dialog) Dismiss() { d.popUp.Hide() }

// Accept gives the default answer.
func (d *Dialog) Accept() { d.give(d.answers[len(d.answers)-1]) }

func (d *Dialog) give(answer Answer) {
	if answer.Check != nil {
		if err := answer.Check(); errors.Is(err, errStay) {
			return
		} else if err != nil {
			d.Complain(err)
			return
		}
	}
	d.Dismiss()
	if answer.Do != nil {
		answer.Do()
	}
}

// Top is the dialog in front of a canvas, or nil.
func Top(c fyne.Canvas) *Dialog {
	if popUp, ok := c.Overlays().Top().(*widget.PopUp); ok {
		d, _ := popUp.Content.(*Dialog)
		return d
	}
	return nil
}

// TypedKey gives Enter and Escape to the dialog in front, if there is one.
func TypedKey(c fyne.Canvas, key *fyne.KeyEvent) {
	d := Top(c)
	if d == nil {
		return
	}
	switch key.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		d.Accept()
	case fyne.KeyEscape:
		if i := slices.IndexFunc(d.answers, func(a Answer) bool { return a.Cancels }); i >= 0 {
			d.give(d.answers[i])
		}
	}
}

// Ask shows a message, and a button for each answer.
func Ask(c fyne.Canvas, title, message string, answers ...Answer) *Dialog {
	return Show(c, title, 500, view.Body(message).Wrapped(), answers...)
}

// AskName asks for a line of text that is not blank.
func AskName(c fyne.Canvas, title, name string, named func(string)) {
	entry := NewEntry(c, name)
	Show(c, title, 420, entry, Cancel(), Answer{Label: i18n.T("OK"), Do: func() { named(strings.TrimSpace(entry.Text)) },
		Check: func() error {
			if strings.TrimSpace(entry.Text) == "" {
				return i18n.Errorf("Type a name.")
			}
			return nil
		}})
	entry.Take()
}
