package classroom

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects/job"
)

// mostCounters is the most +1 buttons.
const mostCounters = 4

// A control adds a widget above a page's table.
type control func(*Page)

func labelled(label string, content fyne.CanvasObject) *fyne.Container {
	return container.NewHBox(view.Muted(label), content)
}

// add shows a control, and calls renew whenever the table or the choices change.
func (p *Page) add(widget fyne.CanvasObject, renew func()) {
	p.controls.Add(widget)
	p.renew = append(p.renew, renew)
}

// menu adds a choice among texts, of which the first leaves it to the job. With none to offer it is hidden.
func (p *Page) menu(label string, chosen *string, offered func() []string, changed func()) {
	picker := modal.NewSelect(nil, nil)
	picker.OnChanged = func(text string) {
		if *chosen = text; picker.SelectedIndex() == 0 {
			*chosen = ""
		}
		changed()
		p.recompute()
	}
	row := labelled(label, view.Wide(120, picker))
	p.add(row, func() {
		texts := offered()
		if !slices.Contains(texts, *chosen) {
			*chosen = ""
		}
		picker.Options = append([]string{i18n.T("Automatic")}, texts...)
		picker.Selected, row.Hidden = picker.Options[1+slices.Index(texts, *chosen)], len(texts) == 0
	})
}

func (p *Page) columnsThat(suit func(*table.Column) bool) (names []string) {
	for _, c := range p.item.Table.Columns() {
		if suit(c) {
			names = append(names, c.Name())
		}
	}
	return names
}

func categorical(c *table.Column) bool { return c.Kind() == table.Categorical }

func (p *Page) targetMenu(label string, suit func(*table.Column) bool) {
	p.menu(label, &p.choices.target, func() []string { return p.columnsThat(suit) }, func() {
		p.choices.positive = ""
		p.choices.inputs = slices.DeleteFunc(slices.Clone(p.choices.inputs), func(name string) bool { return name == p.choices.target })
	})
}

func classPicker(p *Page)  { p.targetMenu(i18n.T("Class"), categorical) }
func targetPicker(p *Page) { p.targetMenu(i18n.T("Target"), (*table.Column).HasNumbers) }

func outcomePicker(p *Page) {
	p.targetMenu(i18n.T("Outcome"), func(c *table.Column) bool { return categorical(c) && !job.HoldsCounts(p.item.Table) })
}

func positivePicker(p *Page) {
	p.menu(i18n.T("Positive class"), &p.choices.positive, func() []string {
		class, err := job.ClassColumn(p.item.Table, p.choices.target)
		if err != nil {
			return nil
		}
		return class.States()
	}, func() {})
}

func (p *Page) columnsButton(label string, suit func(*table.Column) bool) {
	p.controls.Add(widget.NewButton(label+"…", func() {
		names := p.columnsThat(func(c *table.Column) bool { return suit(c) && c.Name() != p.choices.target })
		modal.Pick(p.host.Window().Canvas(), label, names, p.choices.inputs, func(picked []string) {
			p.choices.inputs = picked
			p.recompute()
		})
	}))
}

func attributesPicker(p *Page) { p.columnsButton(i18n.T("Attributes"), categorical) }
func inputsPicker(p *Page)     { p.columnsButton(i18n.T("Inputs"), (*table.Column).HasNumbers) }

func degreePicker(p *Page) {
	picker := modal.NewSelect([]string{"1", "2", "3", "4", "5", "6", "7", "8", "9"}, func(degree string) {
		p.choices.degree, _ = strconv.Atoi(degree)
		p.recompute()
	})
	picker.PlaceHolder = "1"
	p.add(labelled(i18n.T("Degree"), picker), func() { picker.Selected = strconv.Itoa(max(p.choices.degree, 1)) })
}

func gibbsButton(p *Page) {
	p.controls.Add(widget.NewButtonWithIcon(i18n.T("Draw again for Gibbs"), theme.ViewRefreshIcon(), func() {
		p.choices.draws++
		p.recompute()
	}))
}

// rowsSeen is how far the stepper has come.
func (p *Page) rowsSeen() int {
	if p.choices.rows == nil {
		return p.item.Table.Rows()
	}
	return min(*p.choices.rows, p.item.Table.Rows())
}

// stepper goes through the rows one by one. At the last it stays there as more are added.
func stepper(p *Page) {
	moveTo := func(rows int) {
		if p.choices.rows = &rows; rows >= p.item.Table.Rows() {
			p.choices.rows = nil
		}
		p.recompute()
	}
	slider, count := widget.NewSlider(0, 1), view.Muted("")
	slider.OnChanged = func(rows float64) { moveTo(int(rows)) }
	back := view.Flat("", theme.NavigateBackIcon(), func() { moveTo(p.rowsSeen() - 1) })
	forward := view.Flat("", theme.NavigateNextIcon(), func() { moveTo(p.rowsSeen() + 1) })
	p.add(labelled(i18n.T("Rows seen"), container.NewHBox(back, view.Wide(150, slider), forward, count)), func() {
		seen, rows := p.rowsSeen(), p.item.Table.Rows()
		slider.Max, slider.Value = float64(max(rows, 1)), float64(seen)
		count.SetText(strconv.Itoa(seen) + " / " + strconv.Itoa(rows))
		view.Enable(back, seen > 0)
		view.Enable(forward, seen < rows)
	})
}

// countButtons adds one observation of an outcome to a table of counts, as a row of its own.
func countButtons(p *Page) {
	buttons := container.NewHBox()
	var outcomes []string
	p.add(buttons, func() {
		names := p.item.Table.Names()
		if buttons.Hidden = !job.HoldsCounts(p.item.Table) || !p.small(); buttons.Hidden || slices.Equal(names[1:], outcomes) {
			return
		}
		outcomes, buttons.Objects = names[1:], nil
		for k, outcome := range outcomes[:min(len(outcomes), mostCounters)] {
			buttons.Add(widget.NewButtonWithIcon(outcome, theme.ContentAddIcon(), func() {
				row := slices.Repeat([]string{"0"}, 1+len(outcomes))
				row[0], row[1+k], p.choices.rows = strconv.Itoa(p.item.Table.Rows()), "1", nil
				p.cells.Complain(p.write(p.item.Table.Rows(), 0, [][]string{row}))
			}))
		}
	})
}
