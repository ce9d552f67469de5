package job

import (
	"maps"
	"slices"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/text"
)

// TextChoice names the column that holds the documents.
type TextChoice struct {
	Text string `json:"text,omitempty" placeholder:"COL" pick:"column" label:"Text column" help:"The column of texts, if it is not found by itself."`
}

// CorpusColumns names the columns of a corpus.
type CorpusColumns struct {
	TextChoice `embed:""`
	Label      string `json:"label,omitempty" placeholder:"COL" pick:"column" label:"Label column" help:"The column of classes, if it is not found by itself."`
}

func columnNamed(t *table.Table, names string) *table.Column {
	for name := range strings.FieldsSeq(names) {
		if i, ok := t.Index(name); ok {
			return t.Columns()[i]
		}
	}
	return nil
}

func usualLabel(t *table.Table) *table.Column {
	return columnNamed(t, "label class category target 标签 类别 分类")
}

// Find returns the column of texts: the one named, else one called text, else that with the most to read.
func (c TextChoice) Find(t *table.Table) (*table.Column, error) {
	const sampleRows = 500
	if c.Text != "" {
		return t.Find(c.Text)
	} else if column := columnNamed(t, "text 文本"); column != nil {
		return column, nil
	}
	var best *table.Column
	most, label := 0, usualLabel(t)
	for _, column := range t.Columns() {
		size, seen := 0, map[string]bool{}
		for row := 0; row < t.Rows() && column != label && !column.HasNumbers(); row += 1 + t.Rows()/sampleRows {
			if cell := column.Cell(row); !seen[cell] {
				seen[cell], size = true, size+len(cell)+10*strings.Count(cell, " ")
			}
		}
		if size > most {
			best, most = column, size
		}
	}
	if best == nil {
		return nil, i18n.Errorf("no column holds text; the columns are %s", strings.Join(t.Names(), ", "))
	}
	return best, nil
}

// findLabel returns the column of classes: the one named, else one with a usual name, else the only one
// that could be.
func (c CorpusColumns) findLabel(t *table.Table, texts *table.Column) (*table.Column, error) {
	if c.Label != "" {
		return t.Find(c.Label)
	} else if column := usualLabel(t); column != nil && column != texts {
		return column, nil
	}
	others := slices.DeleteFunc(slices.Clone(t.Columns()), func(column *table.Column) bool {
		return column == texts || column.Missing() == t.Rows() || column.Name() == "file" || column.Role() == table.Weight
	})
	if len(others) == 0 {
		return nil, i18n.Errorf("there are no labels; a corpus is a folder with a folder for each class, or a table with a text column and a label column")
	} else if len(others) > 1 {
		others = slices.DeleteFunc(others, func(column *table.Column) bool { return column.Kind() != table.Categorical || !column.Used() })
	}
	if len(others) != 1 {
		return nil, i18n.Errorf("it is not clear which column holds the labels; choose one of %s (--label)", strings.Join(t.Names(), ", "))
	}
	return others[0], nil
}

// A corpus is a table's documents, with the columns that they came from.
type corpus struct {
	text.Corpus
	texts, labels *table.Column
	notes         []string
}

func (c CorpusColumns) read(t *table.Table) (*corpus, error) {
	texts, err := c.Find(t)
	if err != nil {
		return nil, err
	}
	labels, err := c.findLabel(t, texts)
	if err != nil {
		return nil, err
	} else if labels == texts {
		return nil, i18n.Errorf("the column %q cannot be both the text and the label", texts.Name())
	}
	found := &corpus{Corpus: text.Corpus{Texts: texts.Texts(), Labels: make([]int, t.Rows())}, texts: texts, labels: labels}
	cells, places := labels.Texts(), map[string]int{}
	for _, cell := range cells {
		places[cell] = -1
	}
	order := labels.States()
	if order == nil {
		order = slices.Sorted(maps.Keys(places))
	}
	for _, class := range order {
		if _, present := places[class]; present && class != "" {
			places[class], found.Classes = len(found.Classes), append(found.Classes, class)
		}
	}
	for row, cell := range cells {
		found.Labels[row] = places[cell]
	}
	if len(t.Columns()) > 2 && (c.Text == "" && texts.Name() != "text" || c.Label == "" && labels.Name() != "label") {
		found.notes = append(found.notes, i18n.T("The texts are in the column %q, and the labels in %q.", texts.Name(), labels.Name()))
	}
	if t.Weights() != nil {
		found.notes = append(found.notes, i18n.T("Text classifiers take no weights: each document counts once."))
	}
	if labels.Used() { // else its note is that networks leave it out
		found.notes = append(found.notes, labels.Notes()...)
	}
	return found, nil
}

// IsCorpus reports whether a table looks like labelled documents, rather than like cases of several variables.
func IsCorpus(t *table.Table) bool {
	const fewVariables = 2
	texts, err := TextChoice{}.Find(t)
	used := slices.DeleteFunc(slices.Clone(t.Columns()), func(column *table.Column) bool { return !column.Used() })
	return err == nil && texts.Kind() == table.Text && len(used) <= fewVariables
}
