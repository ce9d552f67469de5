package files

import (
	"bytes"
	"io"
	"os"

	"github.com/credence-bn/credence/engine/charset"
	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/mixture"
	"github.com/credence-bn/credence/engine/naive"
	"github.com/credence-bn/credence/engine/text"
	"github.com/credence-bn/credence/projects/atomicfile"
	"github.com/credence-bn/credence/projects/job"
)

// headBytes is enough of a file to tell whether it is a model.
const headBytes = 256

// modelKind tells a model by the start of its file. It is "" for any other file.
func modelKind(head []byte) job.ModelKind {
	tagged := func(format string) bool {
		return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("{")) && bytes.Contains(head, []byte(`"`+format+`"`))
	}
	switch {
	case bytes.HasPrefix(head, []byte(text.Magic)):
		return job.TextModel
	case tagged(naive.Format):
		return job.NaiveModel
	case tagged(mixture.Format):
		return job.MixtureModel
	}
	return ""
}

// CheckPlace refuses a project, or a model of any kind but the one wanted, by saying what the file is and what
// takes it. Where no model is wanted, the kind is "".
func CheckPlace(path string, wanted job.ModelKind) error {
	head, _ := firstBytes(path) // whatever reads the file will say why it cannot
	switch kind := modelKind(head); {
	case head != nil && IsProject(path):
		return i18n.Errorf("%s is a project; open it in the window, and export what you need", path)
	case kind == wanted:
	case kind == job.TextModel:
		return i18n.Errorf("%s is a text model, which goes first after text classify or text evaluate", path)
	case kind == job.NaiveModel:
		return i18n.Errorf("%s is a naive Bayes model, which goes first after naive classify or naive evaluate", path)
	case kind == job.MixtureModel:
		return i18n.Errorf("%s is a mixture, which goes first after assign", path)
	}
	return nil
}

// ReadClassifier reads the file of a text model or of naive Bayes on tables. It goes by the first bytes, so
// another file is refused unread, and leaves the rest to be checked when the model is decoded.
func ReadClassifier(path string) (*job.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil {
		return nil, unreadable(path, err)
	}
	model := &job.Model{Kind: modelKind(head)}
	if model.Kind != job.TextModel && model.Kind != job.NaiveModel {
		return nil, i18n.Errorf("%s: this is not a classifier's file; make one with text train or naive train", path)
	}
	model.File, err = io.ReadAll(io.MultiReader(bytes.NewReader(head), file))
	return model, inFile(path, err)
}

// ReadMixture reads and checks a saved mixture.
func ReadMixture(path string) (*job.Model, error) {
	const largest = 256 << 20 // more bytes than a mixture of the greatest size takes
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	model := &job.Model{Kind: job.MixtureModel}
	decoded, _ := charset.Reader(file, "") // only a name can fail
	if model.File, err = io.ReadAll(io.LimitReader(decoded, largest)); err == nil {
		_, err = mixture.Unmarshal(model.File)
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	return model, nil
}

// WriteModel writes the file of a model of any kind, whole or not at all.
func WriteModel(path string, model *job.Model) error { return atomicfile.WriteBytes(path, model.File) }
