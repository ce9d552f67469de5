package kernel

import "math"

// Log replaces numbers with their logarithms. They must be positive, finite and not subnormal.
func Log(x []float64) {
	if quads := len(x) / 4; active >= avx2 && quads > 0 {
		logAVX2(&x[0], quads)
		x = x[4*quads:]
	}
	for i, value := range x {
		x[i] = math.Log(value)
	}
}

// AddLogRatios adds weight × ln (from + changes[j] + shift) / (from + shift) to sums[places[j]], for four shifts side
// by side. The shifts must be as Log needs them, and an amount that rounding has made negative counts as 0. Every
// place must lie within sums.
func AddLogRatios(sums []Quad, places []uint16, changes []float64, from, weight float64, shifts *Quad) {
	changes = changes[:len(places)]
	if active >= avx2 && len(places) > 0 {
		addLogRatiosAVX2(&sums[0][0], &places[0], &changes[0], len(places), from, weight, &shifts[0])
		return
	}
	for q, shift := range shifts {
		before := math.Log(max(from, 0) + shift)
		for j, place := range places {
			sums[place][q] += weight * (math.Log(max(from+changes[j], 0)+shift) - before)
		}
	}
}
