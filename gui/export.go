package gui

import (
	"context"

	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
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
