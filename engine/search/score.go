package search

import (
	"math"
	"sync"

	"github.com/credence-bn/credence/engine/count"
)

// A Criterion is a way to score structures. Higher is better.
type Criterion string

// The criteria.
const (
	// BIC is ln P(D | G, θ) − d/2 · ln m for d free parameters and m cases, and AIC has the penalty d.
	BIC Criterion = "bic"
	AIC Criterion = "aic"
	// BDeu is the marginal likelihood under a Dirichlet prior spread evenly over each table.
	BDeu Criterion = "bdeu"
	// K2 is the marginal likelihood with one pseudo-count a cell (Cooper and Herskovits, 1992).
	K2 Criterion = "k2"
)

// A Score is a pure function of a family's counts.
type Score struct {
	Criterion Criterion
	// SampleSize is the weight of BDeu's prior, in cases.
	SampleSize float64
	// Leniency, from 0 to 1, is the share of BIC's or AIC's penalty that is waived on what the counts do not show.
	Leniency float64
	// Shown is the share of a dependence that shows through each variable. Nil is none.
	Shown []float64
	// Toll is what a lenient score charges for each parent past the second. Equivalent graphs have the same
	// sizes of families, so they still tie.
	Toll float64
}

// Penalty is the price of a free parameter, or 0 if the criterion is a marginal likelihood.
func (s Score) Penalty(cases float64) float64 {
	switch s.Criterion {
	case BIC:
		return math.Log(max(cases, 2)) / 2
	case AIC:
		return 1
	}
	return 0
}

const quantum = 0x1p-20

// quantised rounds to a multiple of the quantum. Sums of such terms are exact, so a score does not depend on the
// order of its terms, and equivalent graphs tie exactly.
func quantised(x float64) float64 { return math.RoundToEven(x/quantum) * quantum }

// minGain is the least improvement that is more than rounding. Sums stop being exact at some billions of cases,
// and a search that took their errors for gains would go round in circles.
func (p *Problem) minGain() float64 { return max(1e-4, 1e-12*p.Counts.Cases()) }

// xLogXTable holds x ln x for small whole x, in multiples of the quantum: whole numbers add faster.
var xLogXTable = sync.OnceValue(func() *[1 << 15]int64 {
	var table [1 << 15]int64
	for i := 2; i < len(table); i++ {
		table[i] = int64(quantised(float64(i)*math.Log(float64(i))) / quantum)
	}
	return &table
})

// logLikelihood is Σ n_jk ln(n_jk / n_j), in the table's own units.
func logLikelihood(t count.Table) float64 {
	table, looked, computed := xLogXTable(), int64(0), 0.0
	for j := range t.Seen {
		for x := range t.Extra {
			total := 0.0
			counts, stride := t.Column(j, x)
			for i := 0; i < len(counts); i += stride {
				n := counts[i]
				if whole := int(n); uint(whole) < uint(len(table)) && float64(whole) == n {
					looked += table[whole]
				} else {
					computed += quantised(n * math.Log(n))
				}
				total += n
			}
			if whole := int(total); uint(whole) < uint(len(table)) && float64(whole) == total {
				looked -= table[whole]
			} else {
				computed -= quantised(total * math.Log(total))
			}
		}
	}
	return float64(looked)*quantum + computed
}

// marginalLikelihood is Σ_j ln Γ(rα)/Γ(rα + n_j) + Σ_jk ln Γ(α + n_jk)/Γ(α), for α pseudo-counts a cell.
func marginalLikelihood(t count.Table, unit, alpha float64) float64 {
	logGamma := func(x float64) float64 {
		value, _ := math.Lgamma(x)
		return quantised(value)
	}
	rowAlpha := alpha * float64(t.States)
	emptyCell, emptyRow, sum := logGamma(alpha), logGamma(rowAlpha), 0.0
	for j := range t.Seen {
		for x := range t.Extra {
			total := 0.0
			for k := range t.States {
				if n := t.At(j, k)[x]; n > 0 {
					sum += logGamma(alpha+n*unit) - emptyCell
					total += n
				}
			}
			if total > 0 {
				sum -= logGamma(rowAlpha+total*unit) - emptyRow
			}
		}
	}
	return sum
}
