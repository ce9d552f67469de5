package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/credence-bn/credence/assets/examples"
	"github.com/credence-bn/credence/engine/formats"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/projects/atomicfile"
	"github.com/credence-bn/credence/projects/job"
)

type exampleCommand struct {
	Name   string `arg:"" optional:"" help:"The example to write. Without one, they are listed."`
	Output string `short:"o" default:"." placeholder:"DIR" help:"The folder to write to, which is made if need be."`
}

func (c *exampleCommand) Run(s *session) error {
	if c.Name == "" {
		sheet := job.Sheet{Header: []string{i18n.T("Example"), i18n.T("What it shows")}}
		for _, e := range examples.All() {
			sheet.Rows = append(sheet.Rows, []string{e.Name, i18n.Lookup(e.About)})
		}
		return s.printSheet(sheet)
	}
	example, err := examples.Find(c.Name)
	if err != nil {
		return err
	}
	sheet := job.Sheet{Header: []string{i18n.T("File"), i18n.T("What it holds")}}
	var contents [][]byte
	for _, part := range example.Parts() {
		name, content, err := exampleFile(part)
		if err != nil {
			return err
		}
		// The user did not choose these names, so a file that has one may be their own work.
		path := filepath.Join(c.Output, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, content) {
			return i18n.Errorf("%s already exists and is not the example's; choose another folder with -o", path)
		}
		sheet.Rows, contents = append(sheet.Rows, []string{path, part.Name}), append(contents, content)
	}
	if err := os.MkdirAll(c.Output, 0o777); err != nil {
		return err
	}
	for i, content := range contents {
		if err := atomicfile.WriteBytes(sheet.Rows[i][0], content); err != nil {
			return err
		}
	}
	return s.printSheet(sheet)
}

// exampleFile gives a network as BIF and a table as CSV.
func exampleFile(part examples.Part) (name string, content []byte, err error) {
	var file bytes.Buffer
	if part.Table != nil {
		err = part.Table.WriteCSV(&file)
		return part.File + ".csv", file.Bytes(), err
	}
	bif, _ := formats.ByExtension(".bif")
	_, err = bif.Write(&file, part.Network) // It leaves out only the note on what to try in the window.
	return part.File + ".bif", file.Bytes(), err
}

func (s *session) printSheet(sheet job.Sheet) error {
	summary, err := json.Marshal(sheet)
	if err != nil {
		return err
	}
	return s.print(&job.Result{Report: job.Report{Tables: []job.Sheet{sheet}}, Summary: append(summary, '\n')})
}
