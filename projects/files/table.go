package files

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/table/source"
)

// TableExtensions lists the usual extensions of data files. ReadTable goes by content, and takes any.
func TableExtensions() []string {
	return []string{".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".cas", ".arff", ".xlsx", ".xlsm"}
}

// IsTable reports whether a path has the extension of a data file, gzipped or not.
func IsTable(path string) bool {
	extension, _ := tableExtension(path)
	return slices.Contains(TableExtensions(), extension)
}

func tableExtension(path string) (extension string, zipped bool) {
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	return filepath.Ext(name), zipped
}

// ReadTable reads a data file, or standard input if the path is "-". Its errors name the file.
func ReadTable(ctx context.Context, path string, options table.Options) (*table.Table, error) {
	t, _, err := ExamineTable(ctx, path, options)
	return t, err
}

// ExamineTable is ReadTable that also says what it understood of the file, as far as it got.
func ExamineTable(ctx context.Context, path string, options table.Options) (t *table.Table, found source.Found, err error) {
	file, err := open(path)
	if err == nil {
		defer file.Close()
		t, found, err = table.Examine(ctx, file, filepath.Base(path), options)
	}
	return t, found, inFile(path, err)
}

// CheckTableName says why WriteTable would refuse a path for its name, if it would.
func CheckTableName(path string) error {
	extension, _ := tableExtension(path)
	if slices.Contains([]string{".xls", ".xlsm", ".ods", ".arff", ".parquet"}, extension) || IsNetwork(path) || IsPicture(path) || IsProject(path) {
		return i18n.Errorf("cannot write %s: data can be written as .csv, .tsv or .xlsx", path)
	}
	return nil
}

// WriteTable writes XLSX, tab-separated text (.tsv, .tab, .cas) or else CSV, by the path's extension, and
// gzips it if that ends in .gz. A failure, or cancelling, leaves an existing file as it was.
func WriteTable(ctx context.Context, path string, t *table.Table) error {
	if err := CheckTableName(path); err != nil {
		return err
	}
	extension, _ := tableExtension(path)
	write := t.WriteCSV
	switch extension {
	case ".xlsx":
		write = t.WriteXLSX
	case ".tsv", ".tab", ".cas":
		write = func(w io.Writer) error { return t.WriteDelimited(w, '\t') }
	}
	return writeZippedByName(path, func(w io.Writer) error { return write(stoppable{ctx, w}) })
}
