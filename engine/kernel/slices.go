package kernel

// Sum adds in order. The last bits of gonum's sum depend on where the slice lies in memory, which may differ
// from run to run.
func Sum(values []float64) float64 {
	total := 0.0
	for _, x := range values {
		total += x
	}
	return total
}

// Resized returns scratch memory of length n with unspecified contents, in the old slice's place if that will do.
func Resized[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n, n+min(n/2, 1<<16))
	}
	return old[:n]
}
