package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Scatter sums the weights of rows, their weighted differences from a centre, and the weighted products
// of those differences: of every pair of columns, or only of each with itself.
type Scatter struct {
	d    int
	axes bool
	// sums is the lower triangle of the Gram matrix of the differences and a last column of ones, in whole
	// tiles. With axes it has each column's sum and sum of squares, and then the weight.
	sums []float64
}

// tiled is the side of the Gram matrix for d columns, rounded up to whole tiles of three by three.
func tiled(d int) int { return (d + 3) / 3 * 3 }

// NewScatter returns empty sums for d columns. With axes, it keeps no products of different columns.
func NewScatter(d int, axes bool) Scatter {
	size := tiled(d) * tiled(d)
	if axes {
		size = 2*d + 1
	}
	return Scatter{d, axes, make([]float64, size+1)} // a vector store adds zero to one number more
}

// ScatterScratch returns the room that Add needs for d columns.
func ScatterScratch(d int) []Lane { return make([]Lane, tiled(d)) }

// Weight is the sum of the weights.
func (s Scatter) Weight() float64 {
	if s.axes {
		return s.sums[2*s.d]
	}
	return s.Sum(s.d)
}

// Sum is the weighted sum of the differences in column j.
func (s Scatter) Sum(j int) float64 {
	if s.axes {
		return s.sums[2*j]
	}
	return s.sums[s.d*tiled(s.d)+j]
}

// Product points to the weighted sum of the products of the differences in columns i and j, for j ≤ i.
func (s Scatter) Product(i, j int) *float64 {
	if s.axes {
		return &s.sums[2*j+1]
	}
	return &s.sums[i*tiled(s.d)+j]
}

// Products are those of column i with the columns up to it, in sums that keep all products.
func (s Scatter) Products(i int) []float64 { return s.sums[i*tiled(s.d):][:i+1] }

// Merge adds sums of the same form, taken about the same centre.
func (s Scatter) Merge(other Scatter) {
	floats.Add(s.sums, other.sums)
}

// Add takes in the first n rows of x. Rows of zero weight cost next to nothing.
func (s Scatter) Add(x []Lane, n int, weights *Lane, centre []float64, scratch []Lane) {
	x, centre = x[:s.d], centre[:s.d]
	if s.axes {
		s.addMoments(x, n, weights, centre)
		return
	}
	var rows [256]uint8
	count, side := uint8(0), tiled(s.d)
	for r, weight := range weights[:n] {
		rows[count] = uint8(r)
		count += uint8(-math.Float64bits(weight) >> 63) // 1 for a positive weight, with no branch to mispredict
	}
	if count == 0 {
		return
	}
	// The products are those of √weight × difference, and the last column is √weight itself.
	scratch = scratch[:side]
	if active >= avx2 {
		centreAVX2(&scratch[0][0], &x[0][0], s.d, int(count), &rows[0], &weights[0], &centre[0])
		for r := count; r%4 != 0; r++ {
			for j := range scratch {
				scratch[j][r] = 0
			}
		}
		gramAVX2(&s.sums[0], side, &scratch[0][0], side, int(count))
		return
	}
	for at, r := range rows[:count] {
		root := math.Sqrt(weights[r])
		for j := range x {
			scratch[j][at] = root * (x[j][r] - centre[j])
		}
		scratch[s.d][at] = root
	}
	for i := range s.d + 1 {
		for j := range i + 1 {
			sum := 0.0
			for r, value := range scratch[i][:count] {
				sum += value * scratch[j][r]
			}
			s.sums[i*side+j] += sum
		}
	}
}

func (s Scatter) addMoments(x []Lane, n int, weights *Lane, centre []float64) {
	s.sums[2*s.d] += Sum(weights[:n])
	if active >= avx2 {
		momentsAVX2(&s.sums[0], &x[0][0], s.d, n, &weights[0], &centre[0])
		return
	}
	for j := range x {
		var first, second float64
		for r, weight := range weights[:n] {
			difference := x[j][r] - centre[j]
			first, second = first+weight*difference, second+weight*difference*difference
		}
		s.sums[2*j] += first
		s.sums[2*j+1] += second
	}
}
