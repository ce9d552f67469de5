package job

import (
	"context"
	"strconv"
	"strings"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/parallel"
	"github.com/credence-bn/credence/engine/table"
	"github.com/credence-bn/credence/engine/table/cell"
	"github.com/credence-bn/credence/render/chart"
)

type dataSummary struct {
	Rows int `json:"rows"`
	// Cases is the sum of the weights, if the rows have any.
	Cases   float64         `json:"cases,omitempty"`
	Columns []columnSummary `json:"columns"`
}

type columnSummary struct {
	Name     string         `json:"name"`
	Kind     table.Kind     `json:"kind"`
	States   []string       `json:"states"`
	Missing  int            `json:"missing"`
	Role     table.Role     `json:"role"`
	GapMarks map[string]int `json:"gap_marks,omitempty"`
	// Range is the least and the greatest number of a numeric column, and Cuts comes of any binning chosen for it.
	Range []float64 `json:"range,omitempty"`
	Cuts  []float64 `json:"cuts,omitempty"`
}

// InspectData says what a dataset holds. The notes are on its columns; those on its file are the table's own.
func InspectData(ctx context.Context, t *table.Table) (*Result, error) {
	summary := dataSummary{Rows: t.Rows(), Columns: make([]columnSummary, len(t.Columns()))}
	err := parallel.For(ctx, len(summary.Columns), func(_, i int) (err error) {
		summary.Columns[i], err = summariseColumn(t, t.Columns()[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	sheet := Sheet{Header: []string{i18n.T("Column"), i18n.T("Kind"), i18n.T("Role"), i18n.T("Gaps"), i18n.T("Values")}}
	for _, c := range summary.Columns {
		sheet.Rows = append(sheet.Rows, []string{c.Name, string(c.Kind), string(c.Role), strconv.Itoa(c.Missing), c.values()})
	}
	facts := []Fact{{i18n.Mark("Rows"), strconv.Itoa(t.Rows())}, {i18n.Mark("Columns"), strconv.Itoa(len(t.Columns()))}}
	if weights := t.Weights(); weights != nil {
		for _, w := range weights {
			summary.Cases += w
		}
		facts = append(facts, Fact{i18n.Mark("Cases"), cell.Format(summary.Cases)})
	}
	return summarise(&Result{Report: Report{Facts: facts, Tables: []Sheet{sheet}}, Notes: t.ColumnNotes()}, summary)
}

func summariseColumn(t *table.Table, c *table.Column) (column columnSummary, err error) {
	column = columnSummary{Name: c.Name(), Kind: c.Kind(), States: append([]string{}, c.States()...), Missing: c.Missing(), Role: c.Role(), GapMarks: c.GapMarks()}
	if c.Kind() == table.Numeric && c.Missing() < t.Rows() {
		extent := chart.Extent(c.Numbers()...)
		column.Range = []float64{extent.Min, extent.Max}
	}
	if column.Range != nil && c.Choices().Binning.Chosen() {
		column.Cuts, err = t.Cuts(c, "")
	}
	return column, err
}

func (c columnSummary) values() string {
	const shown = 8
	switch {
	case c.Cuts != nil:
		return i18n.T("%s to %s, cut at %s", cell.Format(c.Range[0]), cell.Format(c.Range[1]), table.FormatCuts(c.Cuts))
	case c.Range != nil:
		return i18n.T("%s to %s", cell.Format(c.Range[0]), cell.Format(c.Range[1]))
	case len(c.States) > shown:
		return i18n.T("%s and %d more", table.JoinList(c.States[:shown]), len(c.States)-shown)
	}
	return strings.ReplaceAll(table.JoinList(c.States), "\n", " ")
}
