package modal

import (
	"context"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/gui/view"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
)

// Read reads a file in the background, and calls then with the outcome. If the file is not UTF-8 it first asks
// for the encoding and reads again. If the user will not say, the error is context.Canceled.
func Read[T any](host view.Host, path string, read func(ctx context.Context, encoding string) (T, error), then func(T, error)) {
	var readAs func(encoding string)
	readAs = func(encoding string) {
		host.Go(i18n.T("Reading %s", filepath.Base(path)), func(ctx context.Context) func() {
			value, err := read(ctx, encoding)
			if _, undecodable := errors.AsType[*charset.Error](err); undecodable {
				return func() { askEncoding(host.Window().Canvas(), err, readAs, func() { then(value, context.Canceled) }) }
			}
			return func() { then(value, err) }
		})
	}
	readAs("")
}

// ImportTable asks for a file, and adds its rows to the project, as a corpus if they are to be read as texts.
func ImportTable(host view.Host, title string, texts bool, added func(projects.ID)) {
	read, newItem := files.ReadTable, projects.NewDataset
	if texts {
		read, newItem = files.ReadTexts, projects.NewCorpus
	}
	host.ChooseFile(title, func(path string) {
		Read(host, path, func(ctx context.Context, encoding string) (*table.Table, error) {
			var options table.Options
			options.Encoding = encoding
			return read(ctx, path, options)
		}, func(t *table.Table, err error) {
			if err != nil {
				host.Fail(err)
				return
			}
			item := newItem(files.ItemName(path), t)
			host.Add(item)
			added(item.ID)
		})
	})
}

// askEncoding says why a file could not be read as text, and offers the common encodings.
func askEncoding(c fyne.Canvas, cause error, chosen func(encoding string), cancelled func()) {
	encodings, menu := charset.Common(), NewSelect(nil, nil)
	for _, encoding := range encodings {
		menu.Options = append(menu.Options, i18n.Lookup(encoding.Label))
	}
	menu.SetSelectedIndex(0)
	Show(c, i18n.T("Which encoding is it in?"), 560, container.NewVBox(view.Body(cause.Error()).Wrapped(), menu),
		Answer{Label: i18n.T("Cancel"), Cancels: true, Do: cancelled},
		Answer{Label: i18n.T("Open"), Do: func() { chosen(encodings[menu.SelectedIndex()].Name) }})
}
