package text

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A calibration makes P(class) proportional to exp(Evidence × evidence + Prior × ln prior). Naive Bayes
// counts related words as independent witnesses, so its own probabilities are far too sure.
type calibration struct {
	Evidence float64 `json:"evidence"`
	Prior    float64 `json:"prior"`
}

// bayesRule is no calibration at all.
func bayesRule() calibration { return calibration{1, 1} }

// apply turns evidence into log scores, in place. A class with no documents stays impossible.
func (k calibration) apply(evidence, logPrior []float64) {
	for c, prior := range logPrior {
		if !impossible(prior) {
			prior *= k.Prior
		}
		evidence[c] = k.Evidence*evidence[c] + prior
	}
}

// heldOut has the evidence for documents that the model had not seen, row after row.
type heldOut struct {
	evidence, logPrior []float64
	truth              []int
}

// A fitness is the penalised log loss of a calibration, with its gradient and Hessian in (a, b), and the
// number of documents that it classifies rightly.
type fitness struct {
	loss, da, db, daa, dab, dbb float64
	right                       int
}

// penalty is a − ln a + 2(b − 1)², which keeps the weight a of the evidence positive and finite, and holds
// both it and the weight b of the prior near Bayes' rule when the documents are few.
func (k calibration) penalty() float64 {
	return k.Evidence - math.Log(k.Evidence) + 2*(k.Prior-1)*(k.Prior-1)
}

func (h heldOut) fitness(k calibration) fitness {
	const negligible = -25
	a, b, classes := k.Evidence, k.Prior, len(h.logPrior)
	f := fitness{loss: k.penalty(), da: 1 - 1/a, db: 4 * (b - 1), daa: 1 / (a * a), dbb: 4}
	scores := make([]float64, classes)
	for row, truth := range h.truth {
		evidence := h.evidence[row*classes : (row+1)*classes]
		copy(scores, evidence)
		k.apply(scores, h.logPrior)
		best := floats.MaxIdx(scores)
		if best == truth {
			f.right++
		}
		var sum, x, y, xx, xy, yy float64 // moments about the true class
		for c, score := range scores {
			if gap := score - scores[best]; gap > negligible {
				p, dx, dy := math.Exp(gap), evidence[c]-evidence[truth], h.logPrior[c]-h.logPrior[truth]
				sum, x, y, xx, xy, yy = sum+p, x+p*dx, y+p*dy, xx+p*dx*dx, xy+p*dx*dy, yy+p*dy*dy
			}
		}
		x, y = x/sum, y/sum
		f.loss += math.Log(sum) + scores[best] - scores[truth]
		f.da, f.db = f.da+x, f.db+y
		f.daa, f.dab, f.dbb = f.daa+xx/sum-x*x, f.dab+xy/sum-x*y, f.dbb+yy/sum-y*y
	}
	return f
}

// guess is where calibration starts: at that of a sample if the rows are many, and else where the true class leads
// the average one by a few nats, whatever the evidence's scale.
func (h heldOut) guess() calibration {
	const many, every = 1000, 8
	classes, lead := len(h.logPrior), 0.0
	if len(h.truth) > many {
		sample := heldOut{logPrior: h.logPrior}
		for row := 0; row < len(h.truth); row += every {
			sample.evidence, sample.truth = append(sample.evidence, h.evidence[row*classes:][:classes]...), append(sample.truth, h.truth[row])
		}
		k, _ := sample.calibrate()
		return k
	}
	for row, truth := range h.truth {
		for _, evidence := range h.evidence[row*classes : (row+1)*classes] {
			lead += math.Abs(h.evidence[row*classes+truth] - evidence)
		}
	}
	return calibration{min(2*math.Log(float64(classes))*float64(len(h.evidence))/lead, 100), 1}
}

// calibrate minimises the fitness, which is convex, by Newton's method with step halving. It stops well within the
// sampling error, which is about 1 in the loss.
func (h heldOut) calibrate() (calibration, fitness) {
	const iterations, halvings, tolerance = 50, 40, 0.05
	k := h.guess()
	f := h.fitness(k)
	for range iterations {
		determinant := f.daa*f.dbb - f.dab*f.dab
		da, db := (f.dab*f.db-f.dbb*f.da)/determinant, (f.dab*f.da-f.daa*f.db)/determinant
		if gain := -(f.da*da + f.db*db); !(gain > tolerance) {
			break
		}
		step := 1.0
		if da < 0 {
			step = min(1, -0.8*k.Evidence/da)
		}
		for range halvings {
			next := calibration{k.Evidence + step*da, k.Prior + step*db}
			if tried := h.fitness(next); tried.loss < f.loss {
				k, f = next, tried
				break
			}
			step /= 2
		}
	}
	return k, f
}
