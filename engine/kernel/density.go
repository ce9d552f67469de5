package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Rows is the number of rows in a block. It is a multiple of the 16 that kernels take at a time, and no
// power of two, which would make the lanes of a block compete for the same few cache lines.
const Rows = 240

// A Lane is one column of a block of rows. Kernels that are asked for the first n rows may also read and
// write the rest of the last sixteen, which must hold finite numbers, and weights of zero.
type Lane [Rows]float64

// negligible is the logarithm of a ratio too small to change a sum: e^-40 is about 4e-18.
const negligible = -40

// A Density is the logarithm of a Gaussian's density, peak − ½|W(x − mean)|², laid out for speed.
type Density struct {
	peak float64
	d    int
	// axes is whether W is diagonal. If so, packed has a shift and a scale for each column. If not, it has
	// W's rows interleaved in pairs, each pair after its two shifts. All are multiplied by √½.
	axes   bool
	packed []float64
}

// NewDensity takes a lower triangular W, as a square matrix in row order or as its diagonal alone.
func NewDensity(peak float64, mean, w []float64) Density {
	const rootHalf = math.Sqrt2 / 2
	d := len(mean)
	g := Density{peak: peak, d: d, axes: len(w) == d}
	if g.axes {
		g.packed = make([]float64, 2*d)
		for j, scale := range w {
			g.packed[2*j], g.packed[2*j+1] = -rootHalf*scale*mean[j], rootHalf*scale
		}
		return g
	}
	g.packed = make([]float64, 0, (d+2)*(d+4)/2)
	for pair := 0; pair < d; pair += 2 {
		start, columns := len(g.packed), min(pair+2, d)
		g.packed = g.packed[:start+2+2*columns]
		for i := pair; i < columns; i++ {
			row := g.packed[start+i-pair:]
			for j, entry := range w[i*d : i*d+i+1] {
				row[0] -= rootHalf * entry * mean[j]
				row[2+2*j] = rootHalf * entry
			}
		}
	}
	return g
}

// Evaluate sets dst to the log density of the first n rows of x, which has a lane for each column.
func (g *Density) Evaluate(dst *Lane, x []Lane, n int) {
	x, out := x[:g.d], dst[:n]
	switch {
	case active >= avx2 && g.axes:
		axisDensityAVX2(&dst[0], &x[0][0], g.d, n, &g.packed[0], g.peak)
		return
	case active >= avx2:
		densityAVX2(&dst[0], &x[0][0], g.d, n, &g.packed[0], g.peak)
		return
	}
	for r := range out {
		sum, w := g.peak, g.packed
		for i := 0; g.axes && i < g.d; i++ {
			z := w[2*i] + w[2*i+1]*x[i][r]
			sum -= z * z
		}
		for pair := 0; !g.axes && pair < g.d; pair += 2 {
			upper, lower, columns := w[0], w[1], min(pair+2, g.d)
			for j := range columns {
				upper += w[2+2*j] * x[j][r]
				lower += w[3+2*j] * x[j][r]
			}
			sum, w = sum-upper*upper-lower*lower, w[2+2*columns:]
		}
		out[r] = sum
	}
}

// Combine sets dst to constant + Σ slopes[j] x[j] for the first n rows.
func Combine(dst *Lane, x []Lane, n int, slopes []float64, constant float64) {
	x, out := x[:len(slopes)], dst[:n]
	if active >= avx2 {
		combineAVX2(&dst[0], &x[0][0], len(x), n, &slopes[0], constant)
		return
	}
	for r := range out {
		out[r] = constant
		for j, slope := range slopes {
			out[r] += slope * x[j][r]
		}
	}
}

// AddRows adds to dst the start of each row of a matrix, times that row's factor.
func AddRows(dst, matrix []float64, stride int, factors []float64) {
	if len(dst) == 0 || len(factors) == 0 {
		return
	}
	matrix = matrix[:(len(factors)-1)*stride+len(dst)]
	if active >= avx2 {
		addRowsAVX2(&dst[0], len(dst), &matrix[0], stride, &factors[0], len(factors))
		return
	}
	for r, factor := range factors {
		floats.AddScaled(dst, factor, matrix[r*stride:][:len(dst)])
	}
}

// Softmax turns the logarithms in the first n rows of x into shares of each row's weight. A share below
// e^-40 of the greatest becomes zero. The logarithm of a row's sum is top + ln total, with 1 ≤ total ≤ len(x).
func Softmax(x []Lane, n int, weights, top, total *Lane) {
	rows := weights[:n]
	if active >= avx2 {
		softmaxAVX2(&x[0][0], len(x), n, &weights[0], &top[0], &total[0])
		return
	}
	for r, weight := range rows {
		top[r], total[r] = x[0][r], 0
		for c := range x {
			top[r] = max(top[r], x[c][r])
		}
		for c := range x {
			t := x[c][r] - top[r]
			if x[c][r] = 0; t > negligible {
				x[c][r] = math.Exp(t)
			}
			total[r] += x[c][r]
		}
		for c := range x {
			x[c][r] *= weight / total[r]
		}
	}
}
