//go:build !amd64 || purego

package kernel

func fastest() path { return plain }

// The plain path never calls these, but they must have names.
var (
	andCountAVX2, andCountAVX512   func(a, b []uint64) int
	andAVX2, andAVX512             func(dst, a, b []uint64) int
	andCountsAVX2, andCountsAVX512 func(counts []int, mask []uint64, sets [][]uint64)

	densityAVX2, axisDensityAVX2, combineAVX2 func(dst, x *float64, d, n int, packed *float64, peak float64)
	softmaxAVX2                               func(x *float64, k, n int, weights, top, total *float64)
	centreAVX2                                func(dst, x *float64, d, n int, rows *uint8, weights, mean *float64)
	gramAVX2                                  func(dst *float64, stride int, x *float64, d, n int)
	momentsAVX2                               func(dst, x *float64, d, n int, weights, mean *float64)
	addRowsAVX2                               func(dst *float64, n int, matrix *float64, stride int, factors *float64, rows int)
	invertAVX2                                func(c, line, pivots, matrix, least *float64, d int, missing *int, m int)
	expectAVX2                                func(means, c, matrix, shift *float64, d int, missing *int, m int, x *float64)
	spreadAVX2                                func(sums, c, share *float64, d int, missing *int, m int)
	logAVX2                                   func(x *float64, quads int)
	addLogRatiosAVX2                          func(sums *float64, places *uint16, changes *float64, n int, from, weight float64, shifts *float64)

	sumCellsAVX2, sumRunsAVX2, sumScaledAVX2    contractor
	maxCellsAVX2, maxRunsAVX2, maxScaledAVX2    contractor
	backCellsAVX2, backRunsAVX2, backScaledAVX2 contractor
)
