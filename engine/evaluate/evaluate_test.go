package evaluate_test

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/testkit"
)

func ExamplePredictions_Evaluate() {
	p := evaluate.Predictions{Classes: []string{"no", "yes"}, Truth: []int{0, 0, 1, 1, -1},
		Probabilities: []float64{.9, .1, .6, .4, .65, .35, .2, .8, .5, .5}}
	e, _ := p.Evaluate(context.Background())
	yes := e.Classes[1]
	fmt.Printf("accuracy %.2f, log loss %.4f, confusion %v\n", e.Accuracy, e.LogLoss, e.Confusion)
	fmt.Printf("precision %.2f, recall %.2f, AUC %.2f\n", *yes.Precision, *yes.Recall, *yes.AUC)
	fmt.Printf("%.3f\n", e.Calibration)
	// Output:
	// accuracy 0.75, log loss 0.4723, confusion [[2 0] [1 1]]
	// precision 1.00, recall 0.50, AUC 0.75
	// [{2.000 0.625 0.500} {1.000 0.800 1.000} {1.000 0.900 1.000}]
}

func TestAUCIsTheShareOfPairsInOrder(t *testing.T) {
	for seed := range 50 {
		rng := testkit.Rand(seed)
		p := evaluate.NewPredictions([]string{"a", "b", "c"}, make([]int, 60), make([]float64, 60))
		for row := range p.Truth {
			p.Truth[row], p.Weights[row] = row%4-1, float64(1+rng.IntN(3))
			copy(p.Row(row), []float64{float64(rng.IntN(3)), float64(rng.IntN(3)), 0})
			evaluate.Softmax(p.Row(row))
		}
		for c, class := range testkit.Must(p.Evaluate(t.Context())).Classes {
			var ordered, pairs float64
			for i, a := range p.Truth {
				for j, b := range p.Truth {
					if a != c || b == c || b < 0 {
						continue
					}
					w := p.Weights[i] * p.Weights[j]
					if pairs += w; p.Row(i)[c] > p.Row(j)[c] {
						ordered += w
					} else if p.Row(i)[c] == p.Row(j)[c] {
						ordered += w / 2
					}
				}
			}
			if math.Abs(*class.AUC-ordered/pairs) > 1e-12 {
				t.Fatalf("seed %d: AUC %v, want %v", seed, *class.AUC, ordered/pairs)
			}
		}
	}
}

func TestUndefinedFiguresAreNil(t *testing.T) {
	p := evaluate.Predictions{Classes: []string{"a", "b"}, Truth: []int{0}, Probabilities: []float64{1, 0}}
	if b := testkit.Must(p.Evaluate(t.Context())).Classes[1]; b.Precision != nil || b.Recall != nil || b.AUC != nil {
		t.Errorf("got %+v", b)
	}
	p.Truth[0] = -1
	if _, err := p.Evaluate(t.Context()); err == nil {
		t.Error("scored no rows")
	}
}

func TestFoldsAreStratifiedShuffledAndSeeded(t *testing.T) {
	classes := slices.Concat(slices.Repeat([]int{0}, 52), slices.Repeat([]int{1}, 11), []int{-1, -1})
	folds := testkit.Must(evaluate.Folds(classes, 5, 1))
	var tested []int
	for _, fold := range folds {
		var sizes [2]int
		for _, row := range fold.Test {
			if sizes[classes[row]]++; slices.Contains(fold.Train(), row) {
				t.Errorf("row %d is on both sides", row)
			}
		}
		if sizes[0] < 10 || sizes[0] > 11 || sizes[1] < 2 || sizes[1] > 3 || len(fold.Train())+len(fold.Test) != len(classes) {
			t.Errorf("a fold tests %v and trains on %d", sizes, len(fold.Train()))
		}
		tested = append(tested, fold.Test...)
	}
	if slices.Sort(tested); len(tested) != 63 || len(slices.Compact(tested)) != 63 {
		t.Error("each labelled row must be tested once")
	}
	if !reflect.DeepEqual(folds, testkit.Must(evaluate.Folds(classes, 5, 1))) || reflect.DeepEqual(folds, testkit.Must(evaluate.Folds(classes, 5, 2))) {
		t.Error("the seed must decide the folds")
	}
	if _, err := evaluate.Folds(classes, 1, 1); err == nil {
		t.Error("accepted one fold")
	}
}

func TestCheckSize(t *testing.T) {
	if evaluate.CheckSize(5_000_000, 20) != nil || evaluate.CheckSize(1_000_000, 1000) == nil {
		t.Error("the limit is misplaced")
	}
}

func TestRoundingErrorsRankNothing(t *testing.T) {
	for _, chance := range []float64{0, 1e-9, 0.3, 0.9} {
		p := evaluate.NewPredictions([]string{"a", "b"}, []int{0, 0, 0, 1, 1, 1}, nil)
		for row := range p.Truth {
			p.Row(row)[0], p.Row(row)[1] = chance*(1+float64(row)*2e-15), 1-chance
		}
		if auc := *testkit.Must(p.Evaluate(t.Context())).Classes[0].AUC; math.Abs(auc-0.5) > 1e-15 {
			t.Errorf("at %v the area is %v", chance, auc)
		}
	}
}
