package mixture

import (
	"context"

	"github.com/credence-bn/credence/engine/i18n"
)

// An Assignment is what a model says of some rows.
type Assignment struct {
	// Labels has each row's most probable component.
	Labels []int32
	// Probabilities has a column for each component, if they were asked for.
	Probabilities [][]float64
}

// Assign labels rows, whose columns must be the model's, in its order.
func (m *Model) Assign(ctx context.Context, columns [][]float64, withProbabilities bool) (*Assignment, error) {
	rows, err := m.Prepare(ctx, columns)
	if err != nil {
		return nil, err
	}
	return rows.Assign(ctx, m, withProbabilities)
}

// Rows are laid out to be labelled many times, by a model and by the steps that led to it.
type Rows struct {
	batch *batch
	units units
}

// Prepare lays out columns, which must be the model's, in its order.
func (m *Model) Prepare(ctx context.Context, columns [][]float64) (*Rows, error) {
	data, u := Data{Columns: columns}, m.units()
	b, err := newBatch(ctx, data, data.counted(), u)
	return &Rows{b, u}, err
}

// Assign labels the rows. One with no observed cell gets the heaviest component.
func (r *Rows) Assign(ctx context.Context, m *Model, withProbabilities bool) (*Assignment, error) {
	const mostProbabilities = 1 << 28
	a := &Assignment{Labels: make([]int32, r.batch.count)}
	if withProbabilities {
		if len(m.Components)*r.batch.count > mostProbabilities {
			return nil, i18n.Errorf("the probabilities of %d clusters for %d rows would take too much memory", len(m.Components), r.batch.count)
		}
		for range m.Components {
			a.Probabilities = append(a.Probabilities, make([]float64, r.batch.count))
		}
	}
	_, err := r.batch.share(ctx, m.standardised(r.units), func(_ int, blk *block, w *workspace) {
		for at, row := range blk.rows {
			best, lead := 0, 0.0
			for c := range w.shares {
				if share := w.shares[c][at]; share > lead {
					best, lead = c, share+1e-9 // rounding must not decide a tie
				}
			}
			a.Labels[row] = int32(best)
			for c, column := range a.Probabilities {
				column[row] = w.shares[c][at]
			}
		}
	})
	return a, err
}

// Score is the log-likelihood of the observed cells of weighted rows, whose columns must be the model's.
func (m *Model) Score(ctx context.Context, data Data) (float64, error) {
	u := m.units()
	b, err := newBatch(ctx, data, data.counted(), u)
	if err != nil {
		return 0, err
	}
	logLikelihood, err := b.share(ctx, m.standardised(u), nil)
	return logLikelihood - b.logScale, err
}
