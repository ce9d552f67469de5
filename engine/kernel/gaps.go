package kernel

// A Quad holds the same number of four models. Work that is too small and too varied to fill a vector, as the
// matrices of a row's gaps are, is done for four side by side.
type Quad [4]float64

// Precisions are four Gaussians, each as P = Σ⁻¹ and Pμ. Given a row's observed cells O, its missing cells M are
// Gaussian with covariance C = (P_MM)⁻¹ and mean C ((Pμ)_M − P_MO x_O).
type Precisions struct {
	d int
	// least has 1/Σ_jj, below which only rounding can take a pivot.
	matrix, shift, least []Quad
}

// NewPrecisions takes from one to four means, with their covariance and precision matrices in row order.
func NewPrecisions(means, covariances, precisions [][]float64) Precisions {
	d := len(means[0])
	p := Precisions{d, make([]Quad, d*d), make([]Quad, d), make([]Quad, d)}
	for place := range len(Quad{}) {
		c := min(place, len(means)-1)
		for i := range d {
			sum := 0.0
			for j, entry := range precisions[c][i*d:][:d] {
				p.matrix[i*d+j][place], sum = entry, sum+entry*means[c][j]
			}
			p.shift[i][place], p.least[i][place] = sum, 1/covariances[c][i*d+i]
		}
	}
	return p
}

// Invert sets c to C for the missing columns, by symmetric sweeps (Goodnight, 1979), and uses a row after it as
// scratch. The pivots come in fours, and their product is 1/|C|.
func (p *Precisions) Invert(c []Quad, pivots []float64, missing []int) {
	m := len(missing)
	c, line, pivots := c[:m*m], c[m*m:][:m], pivots[:4*m]
	if active >= avx2 {
		invertAVX2(&c[0][0], &line[0][0], &pivots[0], &p.matrix[0][0], &p.least[0][0], p.d, &missing[0], m)
		return
	}
	for q := range len(Quad{}) {
		lower := func(a, b int) *float64 { return &c[max(a, b)*m+min(a, b)][q] }
		for a, i := range missing {
			for b, j := range missing[:a+1] {
				c[a*m+b][q] = p.matrix[i*p.d+j][q]
			}
		}
		for i, j := range missing {
			pivot := max(c[i*m+i][q], p.least[j][q])
			for b := range line {
				line[b][q], *lower(i, b) = *lower(i, b), 0
			}
			line[i][q], pivots[4*i+q] = -1, pivot
			for a := range line {
				factor, row := line[a][q]/pivot, c[a*m:][:a+1]
				for b := range row {
					row[b][q] -= factor * line[b][q]
				}
			}
		}
		for a := range m {
			for b := range a + 1 {
				c[a*m+b][q], c[b*m+a][q] = -c[a*m+b][q], -c[a*m+b][q]
			}
		}
	}
}

// Expect sets means to those of the missing cells of one row of x, where they are 0.
func (p *Precisions) Expect(means, c []Quad, missing []int, x []Lane, row int) {
	m := len(missing)
	means, c, x = means[:m], c[:m*m], x[:p.d]
	if active >= avx2 {
		expectAVX2(&means[0][0], &c[0][0], &p.matrix[0][0], &p.shift[0][0], p.d, &missing[0], m, &x[0][row])
		return
	}
	clear(means)
	for q := range len(Quad{}) {
		for a, i := range missing {
			pull := p.shift[i][q]
			for j := range x {
				pull -= p.matrix[i*p.d+j][q] * x[j][row]
			}
			for b := range means {
				means[b][q] += pull * c[a*m+b][q]
			}
		}
	}
}

// Spread adds share × C to the missing columns' places in the lower triangle of a d × d matrix.
func (p *Precisions) Spread(sums, c []Quad, missing []int, share *Quad) {
	m := len(missing)
	sums, c = sums[:p.d*p.d], c[:m*m]
	if active >= avx2 {
		spreadAVX2(&sums[0][0], &c[0][0], &share[0], p.d, &missing[0], m)
		return
	}
	for a, i := range missing {
		for b, j := range missing[:a+1] {
			for q, part := range share {
				sums[i*p.d+j][q] += part * c[a*m+b][q]
			}
		}
	}
}
