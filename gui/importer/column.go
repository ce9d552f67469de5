package importer

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/view"
)

// A ColumnPanel lets the user change how one column of a table is read. It suits a scrolling side panel about
// 300 wide. The work is done in the background.
type ColumnPanel struct {
	widget.BaseWidget
	host    view.Host
	changed func(*table.Table)

	table     *table.Table
	index     int
	edits     view.Edits[*table.Table]
	surveying view.Latest
	// settled, if set, is called once when no change is waiting.
	settled func()

	kind    *choice[table.Kind]
	role    *choice[table.Role]
	gaps    *field
	states  *statesSection
	binning *binningSection
	problem *view.Text
	content *fyne.Container
}

// NewColumnPanel returns a panel that calls changed with a new table after each of the user's choices.
func NewColumnPanel(host view.Host, changed func(*table.Table)) *ColumnPanel {
	p := &ColumnPanel{host: host, changed: changed, problem: view.Problem("").Wrapped()}
	p.edits.Host, p.edits.Now = host, func() *table.Table { return p.table }
	p.kind, p.role = newChoice(p.setKind), newChoice(p.setRole)
	for _, kind := range []table.Kind{table.Categorical, table.Numeric, table.Text, table.ID} {
		p.kind.offer(kind, KindName(kind))
	}
	p.role.offer(table.Use, i18n.T("Use")).offer(table.Ignore, i18n.T("Leave out")).offer(table.Weight, i18n.T("Row weight"))
	p.gaps = newField(i18n.T("Only blank cells"), func(text string) {
		marks := table.SplitList(text)
		if slices.Equal(marks, table.UsualGaps()) {
			marks = nil
		}
		p.edit(func(c *table.Choices) { c.Gaps = marks })
	})
	p.states, p.binning = newStatesSection(p), newBinningSection(p)
	p.content = container.NewVBox(pair(captioned(i18n.T("Kind"), p.kind.Select), captioned(i18n.T("In learning"), p.role.Select)),
		captioned(i18n.T("Marks for a gap"), p.gaps), p.problem, p.states.content, p.binning.content)
	p.problem.Hide()
	p.content.Hide()
	p.ExtendBaseWidget(p)
	return p
}

// KindName is what a kind of column is called.
func KindName(kind table.Kind) string {
	switch kind {
	case table.Numeric:
		return i18n.T("Numeric")
	case table.Text:
		return i18n.T("Text")
	case table.ID:
		return i18n.T("Identifier")
	}
	return i18n.T("Categorical")
}

// CreateRenderer implements fyne.Widget.
func (p *ColumnPanel) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(p.content)
}

// SetColumn shows a column of a table. With a nil table the panel is blank.
func (p *ColumnPanel) SetColumn(t *table.Table, index int) {
	if t == p.table && index == p.index {
		return
	}
	if t == nil || index < 0 || index >= len(t.Columns()) {
		p.edits.Drop()
		p.surveying.Stop()
		p.table = nil
		p.content.Hide()
		return
	}
	if index != p.index {
		p.commit()
		p.complain(nil)
	}
	p.table, p.index = t, index
	p.show()
}

func (p *ColumnPanel) commit() {
	if p.table != nil {
		p.gaps.commit()
		p.binning.cuts.commit()
	}
}

func (p *ColumnPanel) column() *table.Column { return p.table.Columns()[p.index] }

func (p *ColumnPanel) show() {
	c := p.column()
	p.kind.show(c.Kind())
	p.role.show(c.Role())
	marks := c.Choices().Gaps
	if marks == nil {
		marks = table.UsualGaps()
	}
	p.gaps.show(table.JoinList(marks))
	p.states.show(c)
	p.binning.show(c)
	p.content.Show()
	p.content.Refresh()
}

func (p *ColumnPanel) complain(err error) {
	if view.SetVisible(p.problem, err != nil); err != nil {
		p.problem.SetText(err.Error())
	}
	p.content.Refresh()
}

func (p *ColumnPanel) setKind(kind table.Kind) {
	p.edit(func(c *table.Choices) {
		if c.Kind = kind; c.Role != table.Ignore {
			c.Role = ""
		}
	})
}

func (p *ColumnPanel) setRole(role table.Role) {
	p.edit(func(c *table.Choices) { c.Role = role })
}

// edit changes the choices of the column on show.
func (p *ColumnPanel) edit(edit func(*table.Choices)) {
	if p.table == nil {
		return
	}
	column := p.index
	p.edits.Add(view.Edit[*table.Table]{Label: i18n.T("Change column settings"), Slow: true, Done: p.take,
		Make: func(_ context.Context, t *table.Table) (*table.Table, error) {
			if column >= len(t.Columns()) {
				return t, nil
			}
			choices := t.Columns()[column].Choices()
			edit(&choices)
			return t.WithChoices(column, choices)
		}})
}

func (p *ColumnPanel) take(t *table.Table, refusal error) {
	if p.complain(refusal); refusal != nil {
		p.settled = nil
	} else if t != p.table {
		p.table = t
		p.changed(t)
	}
	if p.edits.Busy() {
		return // the controls already show what is still to come
	}
	settled := p.settled
	p.settled = nil
	if p.show(); settled != nil {
		settled()
	}
}

// Settle takes in what is being typed, or says why that is refused.
func (p *ColumnPanel) Settle() error {
	p.commit()
	return p.binning.refused
}

// whenSettled calls then once all that the user has typed and chosen is in the table, unless some is refused.
func (p *ColumnPanel) whenSettled(then func()) {
	if p.commit(); p.edits.Busy() {
		p.settled = then
	} else if p.binning.refused == nil {
		then()
	}
}
