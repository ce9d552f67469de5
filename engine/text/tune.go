package text

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/credence-bn/credence/engine/evaluate"
	"github.com/credence-bn/credence/engine/parallel"
)

const (
	tuningFolds = 5
	// With fewer documents than this, leaving one out chooses no better than folds do, and they cost nothing.
	leastLeftOut = 200
	// Below leastHeldOut documents cross-validation is noise. Above mostHeldOut, or mostScores numbers for
	// each recipe, a sample serves as well.
	leastHeldOut, mostHeldOut, mostScores = 20, 20_000, 2_000_000
)

// A Trial is how one recipe did in the cross-validation that chose the model. The winner's figures are a
// little flattering, since they made it the winner; Validate gives fair ones.
type Trial struct {
	Recipe
	Accuracy    float64 `json:"accuracy"`
	LogLoss     float64 `json:"log_loss"`
	calibration calibration
}

// recipes lists those to try, in families that differ only in smoothing.
func (t *trainer) recipes() (recipes [][]Recipe) {
	if t.Unlabelled > 0 {
		recipes = append(recipes, t.smoothed(Recipe{Method: Multinomial, EM: true}, 1, 0.1, 0.01))
	}
	if t.Method == Auto {
		recipes = append(recipes, t.smoothed(Recipe{Method: Multinomial}, 1, 0.3, 0.1, 0.01))
	}
	return append(recipes, t.smoothed(Recipe{Method: Complement}, 1, 0.3, 0.1, 0.03))
}

// smoothed is a recipe with each of the smoothings, unless the user has fixed one.
func (t *trainer) smoothed(recipe Recipe, smoothings ...float64) []Recipe {
	if t.Smoothing != nil {
		smoothings = []float64{*t.Smoothing}
	}
	var recipes []Recipe
	for _, smoothing := range smoothings {
		recipe.Smoothing, recipe.Pairs = smoothing, recipe.Pairs || t.Tokeniser.Pairs
		recipes = append(recipes, recipe)
	}
	return recipes
}

// A contest is the cross-validation that judges recipes. It leaves out one document at a time, which takes no
// refitting. With EM, which would need it, or with few documents, all recipes are judged on folds instead.
type contest struct {
	// rows has each document's place among those that are scored, or −1, and truth has their classes.
	rows     []int32
	truth    []int
	folds    []evaluate.Fold
	logPrior []float64
}

// newContest returns nil if the documents are too few.
func (t *trainer) newContest(labels []label) (*contest, error) {
	sizes, classes := classSizes(labels, len(t.Classes)), slices.Repeat([]int{-1}, len(labels))
	var tested []int
	for d, class := range labels {
		if class >= 0 && sizes[class] > 1 { // held out, it must not leave its class empty
			tested, classes[d] = append(tested, d), int(class)
		}
	}
	if len(tested) < leastHeldOut {
		return nil, nil
	} else if most := min(mostHeldOut, mostScores/len(sizes)); len(tested) > most {
		rand.New(rand.NewPCG(t.Seed, 1)).Shuffle(len(tested), func(i, j int) { tested[i], tested[j] = tested[j], tested[i] })
		tested = slices.Sorted(slices.Values(tested[:most]))
	}
	c := &contest{rows: slices.Repeat([]int32{-1}, len(labels)), logPrior: logShares(sizes)}
	for row, d := range tested {
		c.rows[d], c.truth = int32(row), append(c.truth, classes[d])
	}
	var err error
	if t.Unlabelled > 0 || len(tested) < leastLeftOut {
		c.folds, err = evaluate.Folds(classes, tuningFolds, t.Seed)
	}
	return c, err
}

// tune gives the model the recipe that, once calibrated, is most often right about held-out documents,
// and that calibration. Pairs cost the most, so they are tried only with the best method on single words.
// It leaves the model alone if the documents are too few.
func (t *trainer) tune(ctx context.Context, m *Model, f *fitter, progress func(float64)) error {
	c, err := t.newContest(f.labels)
	if c == nil || err != nil {
		return err
	}
	round := func(i int) func(float64) {
		return func(done float64) { progress((float64(i) + done) / (float64(len(t.indexes)) + 0.2)) }
	}
	if m.Trials, err = c.try(ctx, f, t.recipes(), round(0)); err != nil {
		return err
	}
	if best := bestTrial(m.Trials).Recipe; len(t.indexes) > 1 {
		// More words share out the same text, and so may want less smoothing.
		const less = 0.3
		best.Pairs = true
		trials, err := c.try(ctx, f, [][]Recipe{t.smoothed(best, best.Smoothing, math.Round(less*best.Smoothing*1e4)/1e4)}, round(1))
		if err != nil {
			return err
		}
		m.Trials = append(m.Trials, trials...)
	}
	best := bestTrial(m.Trials)
	m.Recipe, m.calibration = best.Recipe, best.calibration
	return nil
}

func bestTrial(trials []Trial) Trial {
	return slices.MaxFunc(trials, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(a.Accuracy, b.Accuracy), cmp.Compare(b.LogLoss, a.LogLoss))
	})
}

// try runs families of recipes through the contest.
func (c *contest) try(ctx context.Context, f *fitter, families [][]Recipe, progress func(float64)) ([]Trial, error) {
	judge := c.leaveOut
	if c.folds != nil {
		judge = c.crossValidate
	}
	trials, step, n := make([][]Trial, len(families)), newSteps(len(families), progress), float64(len(c.truth))
	err := parallel.For(ctx, len(families), func(_, i int) error {
		defer step()
		evidence, err := judge(ctx, f, families[i])
		if err != nil {
			return err
		}
		trials[i] = make([]Trial, len(evidence))
		return parallel.For(ctx, len(evidence), func(_, r int) error {
			k, fitness := heldOut{evidence[r], c.logPrior, c.truth}.calibrate()
			trials[i][r] = Trial{families[i][r], float64(fitness.right) / n, (fitness.loss - k.penalty()) / n, k}
			return nil
		})
	})
	return slices.Concat(trials...), err
}

// crossValidate gives each recipe's evidence for the scored documents, at unit length, from the folds that lack them.
func (c *contest) crossValidate(ctx context.Context, f *fitter, family []Recipe) ([][]float64, error) {
	readings := make([]*reading, len(family))
	for r := range readings {
		readings[r] = newReading(len(c.truth), len(f.Classes))
	}
	err := parallel.For(ctx, len(c.folds), func(_, i int) error {
		rows, fold := slices.Repeat([]int32{-1}, len(c.rows)), f.newFitter(ctx, without(f.labels, c.folds[i].Test))
		for _, d := range c.folds[i].Test {
			rows[d] = c.rows[d]
		}
		for r, recipe := range family {
			s, err := fold.fit(ctx, recipe)
			if err == nil {
				err = readings[r].read(ctx, f.indexes[recipe.Pairs], s, rows, 0, len(rows))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	evidence := make([][]float64, len(family))
	for r, reading := range readings {
		evidence[r] = reading.atUnitLength()
	}
	return evidence, err
}

// newSteps returns a function that any goroutine may call to report one of so many steps done.
func newSteps(total int, progress func(float64)) func() {
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		progress(float64(done) / float64(total))
	}
}
