package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/projects/files"
	"github.com/credence-bn/credence/projects/job"
)

// standardOutput is the path that stands for it. Only a dataset can go there.
const standardOutput = "-"

// An output is a file that a command will write, unless its path is empty.
type output struct {
	path string
	// checkName says why the path's extension does not suit what will be written.
	checkName func(path string) error
	// streams is whether the path may be standardOutput.
	streams bool
}

func tableAt(path string) output {
	return output{path: path, checkName: files.CheckTableName, streams: true}
}

func chartAt(path string) output { return output{path: path, checkName: files.CheckSceneName} }

func modelAt(path string) output {
	return output{path: path, checkName: func(string) error { return nil }}
}

func networkAt(path string) output {
	return output{path: path, checkName: func(path string) error {
		if err := files.CheckNetworkName(path); err != nil && !files.IsPicture(path) {
			return i18n.Errorf("%w, or that of a picture in one of %s", err, strings.Join(files.PictureExtensions(), " "))
		}
		return nil
	}}
}

// checkOutputs refuses, before any work is done or any file written, an output that could not be written, or
// that would replace an input or another output.
func (s *session) checkOutputs(inputs []string, outputs ...output) error {
	for i, o := range outputs {
		switch folder := filepath.Dir(o.path); {
		case o.path == "":
		case o.path == standardOutput && o.streams:
			if s.json {
				return i18n.Errorf("--json needs -o, since the dataset would go to standard output too")
			}
		case strings.HasPrefix(o.path, "-"):
			return i18n.Errorf("a file to write is needed in place of %s", o.path)
		case files.IsFolder(o.path):
			return i18n.Errorf("cannot write %s: it is a folder", o.path)
		case !files.IsFolder(folder):
			return i18n.Errorf("cannot write %s: there is no folder %s", o.path, folder)
		case slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, o.path) }):
			return i18n.Errorf("cannot write %s: it is also an input, which would be lost", o.path)
		case slices.ContainsFunc(outputs[:i], func(other output) bool { return filepath.Clean(other.path) == filepath.Clean(o.path) }):
			return i18n.Errorf("cannot write %s: it is named for two results", o.path)
		default:
			if err := o.checkName(o.path); err != nil {
				return err
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, failure := os.Stat(b)
	return err == nil && failure == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

// writeNetwork writes a network file or a picture.
func (s *session) writeNetwork(path string, doc *network.Document) (err error) {
	var notes []string
	if files.IsPicture(path) {
		notes, err = files.WritePicture(s.ctx, path, doc)
	} else {
		notes, err = files.WriteNetwork(path, doc)
	}
	s.note(notes...)
	return err
}

// writeTable writes a table to a file, or as CSV to standard output.
func (s *session) writeTable(path string, t *table.Table) error {
	if path == standardOutput {
		return t.WriteCSV(s.Stdout)
	}
	return files.WriteTable(s.ctx, path, t)
}

// deliver writes a result's table, unless the path is empty, and then prints the result if standard output
// is still free.
func (s *session) deliver(path string, result *job.Result) error {
	if path != "" {
		if err := s.writeTable(path, result.Table); err != nil {
			return err
		}
	}
	if path == standardOutput {
		s.note(result.Notes...)
		return nil
	}
	return s.print(result)
}

// A datasetOutput is where a job's dataset goes.
type datasetOutput struct {
	Output string `short:"o" default:"-" placeholder:"CSV" help:"The dataset to write, as .csv, .tsv or .xlsx; standard output if none is named."`
}

func (o datasetOutput) write(s *session, work func() (*job.Result, error), inputs ...string) error {
	if err := s.checkOutputs(inputs, tableAt(o.Output)); err != nil {
		return err
	}
	result, err := work()
	if err != nil {
		return err
	}
	return s.deliver(o.Output, result)
}

// A networkOutput is where a job's network goes.
type networkOutput struct {
	Output string `short:"o" placeholder:"NET" help:"The network to write, in the format that its extension names."`
}

func (o networkOutput) write(s *session, work func() (*job.Result, error), inputs ...string) error {
	if err := s.checkOutputs(inputs, networkAt(o.Output)); err != nil {
		return err
	}
	result, err := work()
	if err != nil {
		return err
	}
	s.note(result.Notes...) // before those on the export
	result.Notes = nil
	if o.Output == "" {
		s.note(i18n.T("The network is not saved. To keep it, name a file, as in -o network.json."))
	} else if err := s.writeNetwork(o.Output, result.Network); err != nil {
		return err
	}
	return s.print(result)
}
