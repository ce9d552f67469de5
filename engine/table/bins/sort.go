package bins

import (
	"cmp"
	"math"
	"slices"
)

// sorted orders items by a number that is never NaN, and may use their slice up. It is a radix sort on the
// numbers' leading bits, several times faster than comparing them, and leaves only near ties to be compared.
func sorted[T any](items []T, number func(T) float64) []T {
	const (
		digitBits = 11
		digits    = 3
		dropped   = 64 - digits*digitBits
	)
	compare := func(a, b T) int { return cmp.Compare(number(a), number(b)) }
	if len(items) < 1<<digitBits/4 {
		slices.SortFunc(items, compare)
		return items
	}
	// A float's bits rise with it once those of a negative one are flipped, and the sign of any other.
	key := func(item T) uint64 {
		bits := math.Float64bits(number(item))
		return (bits ^ (uint64(int64(bits)>>63) | 1<<63)) >> dropped
	}
	var places [digits][1 << digitBits]int
	for _, item := range items {
		for d, k := 0, key(item); d < digits; d, k = d+1, k>>digitBits {
			places[d][k%(1<<digitBits)]++
		}
	}
	spare := make([]T, len(items))
	for d := range places {
		next, total := &places[d], 0
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, item := range items {
			digit := key(item) >> (d * digitBits) % (1 << digitBits)
			spare[next[digit]] = item
			next[digit]++
		}
		items, spare = spare, items
	}
	for from, to := 0, 1; from < len(items); from, to = to, to+1 {
		for k := key(items[from]); to < len(items) && key(items[to]) == k; {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(items[from:to], compare)
		}
	}
	return items
}
