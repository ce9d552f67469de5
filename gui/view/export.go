package view

import (
	"context"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// A Format is a type of file that can be saved, as in {"Scalable picture", ".svg"}.
type Format struct{ Name, Extension string }

// PictureFormats are those in which any scene can be written.
func PictureFormats() []Format {
	return []Format{{i18n.T("SVG picture"), ".svg"}, {i18n.T("PNG picture"), ".png"}, {i18n.T("PDF document"), ".pdf"}}
}

// ExportTable asks where to save a table, and then makes and writes it in the background.
func ExportTable(host Host, title, name string, rows func(context.Context) (*table.Table, error)) {
	formats := []Format{{"CSV", ".csv"}, {i18n.T("Excel workbook"), ".xlsx"}, {i18n.T("Tab-separated"), ".tsv"}}
	host.SaveFile(title, name, formats, func(ctx context.Context, path string) error {
		t, err := rows(ctx)
		if err != nil {
			return err
		}
		return files.WriteTable(ctx, path, t)
	})
}

// ExportModel asks where to save an item's model, and writes it.
func ExportModel(host Host, item projects.Item) {
	format := Format{i18n.T("Credence model"), ".json"}
	if item.Model.Kind == job.TextModel {
		format.Extension = ".model"
	}
	host.SaveFile(i18n.T("Save model"), item.Name, []Format{format}, func(_ context.Context, path string) error {
		return files.WriteModel(path, item.Model)
	})
}
