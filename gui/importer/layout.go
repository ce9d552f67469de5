package importer

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table/source"
	"github.com/credence-bn/credence/gui/view"
)

// A layoutBar shows how the file was taken to be laid out, and lets the user say otherwise.
type layoutBar struct {
	sheet, encoding    *choice[string]
	separator, decimal *choice[byte]
	header             *choice[source.Header]
	skip               *field
	content            *fyne.Container
	sheetBox, textBox  *fyne.Container
}

func newLayoutBar(change func(func(*source.Layout))) *layoutBar {
	b := &layoutBar{}
	b.sheet = newChoice(func(name string) { change(func(l *source.Layout) { *l = source.Layout{Sheet: name} }) })
	b.encoding = newChoice(func(name string) { change(func(l *source.Layout) { l.Encoding = name }) }).offer("", "UTF-8")
	for _, e := range charset.Common() {
		b.encoding.offer(e.Name, i18n.Lookup(e.Label))
	}
	b.separator = newChoice(func(c byte) { change(func(l *source.Layout) { l.Separator = c }) }).
		offer(',', i18n.T("Comma")).offer(';', i18n.T("Semicolon")).offer('\t', i18n.T("Tab")).offer(' ', i18n.T("Space")).
		offer('|', i18n.T("Bar")).offer(':', i18n.T("Colon")).offer(source.NoSeparator, i18n.T("None"))
	b.decimal = newChoice(func(c byte) { change(func(l *source.Layout) { l.Decimal = c }) }).offer('.', i18n.T("Point")).offer(',', i18n.T("Comma"))
	b.header = newChoice(func(h source.Header) { change(func(l *source.Layout) { l.Header = h }) }).
		offer(source.WithHeader, i18n.T("Names")).offer(source.NoHeader, i18n.T("Data"))
	b.skip = newField("0", func(text string) {
		lines, _ := strconv.Atoi(text) // anything else is shown again as 0
		change(func(l *source.Layout) { l.Skip = max(lines, 0) })
	})
	b.sheetBox, b.textBox = captioned(i18n.T("Sheet"), b.sheet.Select), captioned(i18n.T("Encoding"), b.encoding.Select)
	rest := container.NewGridWithColumns(4, captioned(i18n.T("Separator"), b.separator.Select), captioned(i18n.T("Decimal mark"), b.decimal.Select),
		captioned(i18n.T("First row"), b.header.Select), captioned(i18n.T("Lines to skip"), b.skip))
	b.content = container.NewBorder(nil, nil, view.Wide(300, container.NewStack(b.sheetBox, b.textBox)), nil, rest)
	b.sheetBox.Hide()
	return b
}

func (b *layoutBar) show(found source.Found) {
	b.sheet.clear()
	for _, name := range found.Sheets {
		b.sheet.offer(name, name)
	}
	b.sheet.show(found.Sheet)
	b.encoding.show(found.Encoding)
	b.separator.show(found.Separator)
	b.decimal.show(found.Decimal)
	b.header.show(found.Header)
	b.skip.show(strconv.Itoa(found.Skip))
	view.SetVisible(b.sheetBox, found.Format == source.XLSX)
	view.SetVisible(b.textBox, found.Format != source.XLSX)
	view.Enable(b.separator, found.Format == source.Delimited)
	for _, control := range []fyne.Disableable{b.decimal, b.header, b.skip} {
		view.Enable(control, found.Format != source.ARFF)
	}
}
