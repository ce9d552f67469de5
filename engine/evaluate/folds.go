package evaluate

import (
	"math/rand/v2"
	"slices"

	"github.com/credence-bn/credence/engine/i18n"
)

// A Fold is one split of the rows.
type Fold struct {
	// Test lists the rows that are held out, in order.
	Test []int
	rows int
}

// Train lists the other rows, in order.
func (f Fold) Train() []int {
	train, test := make([]int, 0, f.rows-len(f.Test)), f.Test
	for row := range f.rows {
		if len(test) > 0 && test[0] == row {
			test = test[1:]
		} else {
			train = append(train, row)
		}
	}
	return train
}

// Folds shuffles the rows and deals each class round k folds, so that the folds differ by at most one row
// in size and in every class. A row whose class is negative has no label: it is always trained on, and
// never tested. With fewer than k labelled rows there is one fold for each.
func Folds(classes []int, k int, seed uint64) ([]Fold, error) {
	const maxFolds = 1000
	if k < 2 || k > maxFolds {
		return nil, i18n.Errorf("cross-validation takes from 2 to %d folds, not %d", maxFolds, k)
	}
	// Lined up by class, each labelled row would have a place. next has the first free one of each class.
	var next []int
	for _, class := range classes {
		if class >= 0 {
			next = append(next, make([]int, max(0, class+1-len(next)))...)
			next[class]++
		}
	}
	labelled := 0
	for class, size := range next {
		next[class], labelled = labelled, labelled+size
	}
	if labelled < 2 {
		return nil, i18n.Errorf("cross-validation needs at least two rows whose class is known")
	}
	folds, home := slices.Repeat([]Fold{{rows: len(classes)}}, min(k, labelled)), make([]int16, len(classes))
	for _, row := range rand.New(rand.NewPCG(seed, 0)).Perm(len(classes)) {
		if class := classes[row]; class >= 0 {
			home[row] = int16(next[class] % len(folds))
			next[class]++
		}
	}
	for row, f := range home {
		if classes[row] >= 0 {
			folds[f].Test = append(folds[f].Test, row)
		}
	}
	return folds, nil
}
