package naive

import (
	"encoding/json"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
	"github.com/credence-bn/credence/engine/kernel"
)

const (
	// Format is the value of the key "format" in a model's file.
	Format  = "credence-naive-bayes"
	version = 1
)

type stamp struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Encode returns the model's file, which is JSON.
func (m *Model) Encode() ([]byte, error) {
	file, err := json.MarshalIndent(struct {
		stamp
		*Model
	}{stamp{Format, version}, m}, "", " ")
	return append(file, '\n'), err
}

// Decode reads a model's file.
func Decode(file []byte) (*Model, error) {
	var s stamp
	if json.Unmarshal(file, &s) != nil || s.Format != Format {
		return nil, i18n.Errorf("this is not the file of a naive Bayes model for tables, or it is cut short")
	} else if s.Version > version {
		return nil, i18n.Errorf("the model's file is of version %d, and this Credence reads up to version %d; update Credence", s.Version, version)
	}
	m := new(Model)
	if json.Unmarshal(file, m) != nil || !m.valid() {
		return nil, i18n.Errorf("the model's file is damaged or cut short; train the model again")
	}
	return m, nil
}

func (m *Model) valid() bool {
	const mostCases = 1e300
	areCounts := func(counts []float64, n int) bool {
		return len(counts) == n && n > 0 && slices.Min(counts) >= 0 && kernel.Sum(counts) < mostCases
	}
	classes := len(m.Class.States)
	if classes < 2 || !areCounts(m.Sizes, classes) || slices.Max(m.Sizes) == 0 || m.M < 0 || m.M > mostCases {
		return false
	}
	for _, column := range m.Categorical {
		if len(column.Counts) != classes || slices.ContainsFunc(column.Counts, func(row []float64) bool { return !areCounts(row, len(column.States)) }) {
			return false
		}
	}
	for _, g := range m.Numeric {
		if len(g.Means) != classes || len(g.Deviations) != classes || slices.Min(g.Deviations) <= 0 {
			return false
		}
	}
	_, err := m.Network() // checks the names and the cuts
	return err == nil
}
