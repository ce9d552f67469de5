package gui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/modal"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

func (w *Window) canExport() bool {
	item := w.tabs.currentItem()
	return w.tabs.commands().Export != nil || item.ID != "" && item.Run == nil
}

// export writes the item on screen, through its view if that knows how.
func (w *Window) export() {
	w.settleTabs([]*tab{w.tabs.current}, func() {
		switch item, own := w.tabs.currentItem(), w.tabs.commands().Export; {
		case own != nil:
			own()
		case item.Network != nil:
			w.pastDrafts(func() { w.exportNetwork(item) }, item.ID)
		case item.Table != nil:
			view.ExportTable(w.host, i18n.T("Export table"), item.Name, func(context.Context) (*table.Table, error) { return item.Table, nil })
		case item.Model != nil:
			view.ExportModel(w.host, item)
		}
	})
}

func (w *Window) exportPicture() {
	w.settleTabs([]*tab{w.tabs.current}, func() {
		if own := w.tabs.commands().ExportPicture; own != nil {
			own()
		}
	})
}

func (w *Window) exportNetwork(item projects.Item) {
	var choices []view.Format
	for _, format := range formats.All() {
		choices = append(choices, view.Format{Name: format.Name, Extension: format.Extensions[0]})
	}
	t := w.tabs.current
	w.host.SaveFile(i18n.T("Export the network"), item.Name, choices, func(_ context.Context, path string) error {
		notes, err := files.WriteNetwork(path, item.Network)
		w.host.Post(func() { w.tabs.notify(t, notes, "") })
		return err
	})
}

// exportSheet writes a table of a run's report, asking which if there are several.
func exportSheet(host view.Host, run projects.Item) {
	write := func(sheet job.Sheet) {
		view.ExportTable(host, i18n.T("Export table"), run.Name, func(context.Context) (*table.Table, error) {
			return tableOf(sheet.Header, sheet.Rows), nil
		})
	}
	sheets := run.Run.Report.Tables
	if len(sheets) == 1 {
		write(sheets[0])
		return
	}
	var names []string
	for i, sheet := range sheets {
		names = append(names, fmt.Sprintf("%d. %s", i+1, cmp.Or(sheet.Title, strings.Join(sheet.Header, ", "))))
	}
	modal.PickOne(host.Window().Canvas(), i18n.T("Which table?"), names, "", func(name string) { write(sheets[slices.Index(names, name)]) })
}

// tableOf makes a table of texts. A short row ends in blanks.
func tableOf(header []string, rows [][]string) *table.Table {
	columns := make([]*table.Column, len(header))
	for c, name := range header {
		cells := make([]string, len(rows))
		for r, row := range rows {
			if c < len(row) {
				cells[r] = row[c]
			}
		}
		columns[c] = table.TextColumn(name, cells)
	}
	return table.New(columns...)
}
