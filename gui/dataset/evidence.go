package dataset

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
)

// evidenceItem offers the networks in which a row can be the evidence, less the cell in one column, if any.
// If there are many it offers them all, since matching each would be slow.
func (v *View) evidenceItem(label string, place int, except *table.Column) *fyne.MenuItem {
	const mostMatched = 10
	row, networks := v.shown.row(place), v.host.Project().Items(projects.Network)
	if len(networks) > mostMatched {
		var names []string
		for _, item := range networks {
			names = append(names, item.Name)
		}
		return fyne.NewMenuItem(i18n.T("%s…", label), func() {
			modal.PickOne(v.host.Window().Canvas(), label, names, "", func(name string) { v.useAsEvidence(networks[slices.Index(names, name)], row, except) })
		})
	}
	var items []*fyne.MenuItem
	for _, item := range networks {
		matched := v.table().Match(item.Network.Net.Variables())
		if slices.ContainsFunc(matched, func(c *table.Column) bool { return c != nil && (except == nil || c == except) }) {
			items = append(items, fyne.NewMenuItem(item.Name, func() { v.useAsEvidence(item, row, except) }))
		}
	}
	if items == nil {
		items = []*fyne.MenuItem{{Label: i18n.T("No network has a node of such a name"), Disabled: true}}
	}
	return view.Submenu(label, items...)
}

type rowEvidence struct {
	findings []network.Finding
	// misfits are the cells that are none of their node's states.
	misfits []string
}

func evidenceOf(t *table.Table, row int, variables []cases.Variable, except *table.Column) (rowEvidence, error) {
	var e rowEvidence
	set, _, err := table.Bind(t.Subset([]int{row}), variables)
	if err != nil {
		return e, err
	}
	for i, c := range t.Match(variables) {
		switch state := set.Columns[i][0]; {
		case c == nil || c == except:
		case state != cases.Gap:
			e.findings = append(e.findings, network.Finding{Variable: variables[i].Name, State: variables[i].States[state]})
		case !c.IsGap(row):
			e.misfits = append(e.misfits, filter{column: c.Name(), value: c.Cell(row)}.String())
		}
	}
	return e, nil
}

func (v *View) useAsEvidence(target projects.Item, row int, except *table.Column) {
	t, net := v.table(), target.Network.Net
	view.Load(v.host, "", func(context.Context) (rowEvidence, error) { return evidenceOf(t, row, net.Variables(), except) }, func(e rowEvidence) {
		item, ok := v.host.Project().Item(target.ID)
		if !ok || item.Network.Net != net {
			return
		}
		if len(e.findings)+len(e.misfits) == 0 {
			v.host.Status(i18n.T("Row %d has no value for any node of %s.", row+1, item.Name))
			return
		}
		item.Network = item.Network.SetEvidence(e.findings)
		v.host.Edit(i18n.T("Use row as evidence"), item)
		v.host.Open(item.ID)
		if e.misfits != nil {
			v.host.Status(i18n.T("Row %d is the evidence, except for values that are not states of the network: %s.", row+1, strings.Join(e.misfits, ", ")))
		} else {
			v.host.Status(i18n.T("Row %d of %s is the evidence.", row+1, v.item.Name))
		}
	})
}
