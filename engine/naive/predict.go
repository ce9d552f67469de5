package naive

import (
	"context"
	"math"
	"slices"

	"github.com/credence-bn/credence/engine/cases"
	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/parallel"
)

// Predict gives the distribution of each row's class. The data has the model's columns, in its order.
func (m *Model) Predict(ctx context.Context, data Data) (*evaluate.Predictions, error) {
	// A probability of 0 counts as leastProbability, so that a row which every class rules out goes to the
	// class with the fewest objections.
	const chunk, leastProbability = 1024, 1e-300
	classes := len(m.Sizes)
	if err := evaluate.CheckSize(data.Rows, classes); err != nil {
		return nil, err
	}
	logs := make([][]float64, len(m.Categorical)) // by column, then state and class
	for v, column := range m.Categorical {
		logs[v] = make([]float64, len(column.States)*classes)
		for c := range classes {
			for state, p := range m.Distribution(v, c) {
				logs[v][state*classes+c] = math.Log(max(p, leastProbability))
			}
		}
	}
	logDeviations := make([][]float64, len(m.Numeric))
	for v, g := range m.Numeric {
		logDeviations[v] = logEach(g.Deviations)
	}
	logPrior := logEach(m.Prior())
	p := evaluate.NewPredictions(m.Class.States, data.Labels(), data.Weights)
	return p, parallel.For(ctx, parallel.Chunks(data.Rows, chunk), func(_, part int) error {
		from, to := parallel.Span(data.Rows, chunk, part)
		scores := p.Probabilities[from*classes : to*classes]
		for row := range slices.Chunk(scores, classes) {
			copy(row, logPrior)
		}
		for v, table := range logs {
			for row, state := range data.Columns[v+1][from:to] {
				for c := 0; c < classes && state != cases.Gap; c++ {
					scores[row*classes+c] += table[int(state)*classes+c]
				}
			}
		}
		for v, g := range m.Numeric {
			g.addLogDensities(scores, data.Numeric[v].Values[from:to], logDeviations[v])
		}
		for row := range slices.Chunk(scores, classes) {
			evaluate.Softmax(row)
		}
		return nil
	})
}

func logEach(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = math.Log(value)
	}
	return logs
}
