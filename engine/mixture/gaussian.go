package mixture

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/credence-bn/credence/engine/kernel"
)

// A mixture is a model in standard units. It is never changed once made.
type mixture struct {
	shape Shape
	parts []gaussian
}

func (m mixture) parameters() int { return m.shape.Parameters(len(m.parts), len(m.parts[0].mean)) }

type gaussian struct {
	weight float64
	mean   []float64
	// cov is the covariance matrix in row order, or only its diagonal. So are the matrices made from it.
	cov []float64
}

func (g gaussian) diagonal() bool { return len(g.cov) == len(g.mean) }

// at is the place of the diagonal's entry j.
func (g gaussian) at(j int) int {
	if g.diagonal() {
		return j
	}
	return j*len(g.mean) + j
}

func (g gaussian) covariance(i, j int) float64 {
	if i != j && g.diagonal() {
		return 0
	}
	return g.cov[g.at(i)+j-i]
}

// shares is whether two Gaussians have one covariance matrix between them, as tied ones do.
func (g gaussian) shares(other gaussian) bool { return &g.cov[0] == &other.cov[0] }

// widened has factor × extra added to its variances.
func (g gaussian) widened(factor float64, extra []float64) gaussian {
	g.cov = slices.Clone(g.cov)
	for j, variance := range extra {
		g.cov[g.at(j)] += factor * variance
	}
	return g
}

// The next three are several times faster than gonum's LAPACK, whose inner loops have no AVX.

// cholesky has U in its upper triangle, where UᵀU = Σ. It fails unless Σ is positive definite.
func (g gaussian) cholesky() ([]float64, bool) {
	d, u := len(g.mean), slices.Clone(g.cov)
	column := make([]float64, d)
	for i := range d {
		row := u[g.at(i):][:1]
		if !g.diagonal() {
			row = row[:d-i]
			kernel.AddRows(row, u[i:], d, scaledColumn(column[:i], -1, u[i:], d))
		}
		if !(row[0] > 0) || math.IsInf(row[0], 0) {
			return nil, false
		}
		floats.Scale(1/math.Sqrt(row[0]), row)
	}
	return u, true
}

// whitener has W = U⁻ᵀ in its lower triangle, so that |W(x − mean)| is the Mahalanobis distance.
func (g gaussian) whitener() ([]float64, bool) {
	const strip = 32 // columns at a time, so as to pass over the zeros above them
	u, ok := g.cholesky()
	if !ok {
		return nil, false
	}
	d, w, column := len(g.mean), make([]float64, len(u)), make([]float64, len(g.mean))
	for i := range d {
		if w[g.at(i)] = 1 / u[g.at(i)]; g.diagonal() {
			continue
		}
		factors := scaledColumn(column[:i], -w[i*d+i], u[i:], d)
		for j := 0; j < i; j += strip {
			kernel.AddRows(w[i*d+j:i*d+min(j+strip, i)], w[j*d+j:], d, factors[j:])
		}
	}
	return w, true
}

// precision is WᵀW.
func (g gaussian) precision(w []float64) []float64 {
	d, p := len(g.mean), make([]float64, len(w))
	if g.diagonal() {
		return floats.MulTo(p, w, w)
	}
	column := make([]float64, d)
	for i := range d {
		kernel.AddRows(p[i*d:][:i+1], w[i*d:], d, scaledColumn(column[:d-i], 1, w[i*d+i:], d))
		for j, entry := range p[i*d:][:i] {
			p[j*d+i] = entry
		}
	}
	return p
}

// scaledColumn fills dst from the first column of a matrix.
func scaledColumn(dst []float64, factor float64, matrix []float64, stride int) []float64 {
	for r := range dst {
		dst[r] = factor * matrix[r*stride]
	}
	return dst
}

// raiseTo makes Σ − diag(floor) positive semidefinite, in place. It lifts the eigenvalues that are too low,
// which gives the most likely covariance under that constraint, and leaves any other Σ exactly as it is.
func (g gaussian) raiseTo(floor []float64) {
	if g.diagonal() {
		for j := range g.cov {
			g.cov[j] = max(g.cov[j], floor[j])
		}
		return
	}
	// With columns that are wide as well as dependent, rounding errors would swamp a lower floor.
	const noise = 1e-12
	d, floor := len(g.mean), slices.Clone(floor)
	for j := range floor {
		floor[j] = max(floor[j], noise*g.cov[g.at(j)])
	}
	if _, ok := g.widened(-1, floor).cholesky(); ok {
		return
	}
	for j := range floor {
		floor[j] = math.Sqrt(floor[j])
	}
	scaled := mat.NewSymDense(d, nil)
	for at, entry := range g.cov {
		scaled.SetSym(at/d, at%d, entry/(floor[at/d]*floor[at%d]))
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(scaled, true) {
		return
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for e, value := range eigen.Values(nil) {
		if value >= 1 {
			break
		}
		v := mat.Col(nil, e, &vectors)
		floats.Mul(v, floor)
		floats.Scale(math.Sqrt(1-value), v)
		for i, entry := range v {
			floats.AddScaled(g.cov[i*d:][:d], entry, v)
		}
	}
}
