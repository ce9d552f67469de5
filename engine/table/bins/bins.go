// Package bins chooses the cut points that turn numbers into states. Bin i is (cuts[i-1], cuts[i]].
// Ties give fewer bins than were asked for, never an error.
package bins

import (
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/credence-bn/credence/engine/table/cell"
)

// A Sample is the distinct values of a column, ascending, with the weight of the rows that have each.
type Sample struct {
	Values []float64
	// below[i] is the weight of the values before Values[i]; its last entry is the total.
	below []float64
}

// NewSample sorts the numbers that are not NaN. Nil weights count one each.
func NewSample(numbers, weights []float64) Sample {
	s := Sample{below: []float64{0}}
	add := func(x, weight float64) {
		n := len(s.Values)
		if n == 0 || s.Values[n-1] != x {
			s.Values, s.below, n = append(s.Values, x), append(s.below, s.below[n]), n+1
		}
		s.below[n] += weight
	}
	if weights == nil {
		rising := sorted(slices.DeleteFunc(slices.Clone(numbers), math.IsNaN), func(x float64) float64 { return x })
		s.Values, s.below = rising[:0], slices.Grow(s.below, len(rising))
		for _, x := range rising {
			add(x, 1)
		}
		return s
	}
	for _, p := range sortedPoints(numbers, weights, nil) {
		add(p.x, p.weight)
	}
	return s
}

type point struct {
	x, weight float64
	class     int
}

func sortedPoints(numbers, weights []float64, class func(row int) int) []point {
	points := make([]point, 0, len(numbers))
	for row, x := range numbers {
		p := point{x: x, weight: 1}
		if weights != nil {
			p.weight = weights[row]
		}
		if class != nil {
			p.class = class(row)
		}
		if !math.IsNaN(x) && p.weight > 0 && p.class >= 0 {
			points = append(points, p)
		}
	}
	return sorted(points, func(p point) float64 { return p.x })
}

// Total is the weight of the whole sample.
func (s Sample) Total() float64 { return s.below[len(s.Values)] }

// DefaultCount is the number of bins that the sample can fill well: 2 below 100 cases, and one more for each
// tenfold, up to 5.
func (s Sample) DefaultCount() int { return min(max(int(math.Log10(s.Total()+0.5))+1, 2), 5) }

// Quantiles cuts the sample into at most n bins of about equal weight. A value that outweighs all the others
// together, as zero often does, gets a bin of its own even if that takes one more.
func (s Sample) Quantiles(n int) []float64 {
	count := len(s.Values)
	if count < 2 || n < 2 {
		return nil
	}
	median := sort.SearchFloat64s(s.below, s.Total()/2) - 1
	if median < 0 || s.below[median+1]-s.below[median] <= s.Total()/2 {
		return s.split(0, count, n)
	}
	lower, upper := s.below[median], s.Total()-s.below[median+1]
	left := int(math.Round(float64(n-1) * lower / (lower + upper)))
	if upper > 0 {
		left = min(left, n-2)
	}
	var cuts []float64
	if median > 0 {
		left = max(left, 1)
		cuts = append(s.split(0, median, left), between(s.Values[median-1], s.Values[median]))
	}
	if median < count-1 {
		cuts = append(append(cuts, s.Values[median]), s.split(median+1, count, n-1-left)...)
	}
	return cuts
}

// split cuts Values[from:to] into n bins, sharing what is left equally after each cut.
func (s Sample) split(from, to, n int) []float64 {
	var cuts []float64
	for ; n > 1 && to-from > 1; n-- {
		goal := s.below[from] + (s.below[to]-s.below[from])/float64(n)
		end := sort.SearchFloat64s(s.below, goal)
		if end > 0 && end <= to && goal-s.below[end-1] < s.below[end]-goal {
			end--
		}
		from = min(max(end, from+1), to-1)
		cuts = append(cuts, between(s.Values[from-1], s.Values[from]))
	}
	return cuts
}

// EqualWidth cuts the sample's range into n equal parts.
func (s Sample) EqualWidth(n int) []float64 {
	if len(s.Values) < 2 {
		return nil
	}
	low, high := s.Values[0], s.Values[len(s.Values)-1]
	step := high/float64(n) - low/float64(n)
	var cuts []float64
	for i := 1; i < n; i++ {
		share := float64(i) / float64(n)
		cut := low*(1-share) + high*share
		if cut = shortest(cut, cut-step/1000, cut+step/1000); cut < high && (cuts == nil || cut > cuts[len(cuts)-1]) {
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// between is a short decimal that has a at or below it, and b above it.
func between(a, b float64) float64 {
	if middle := a/2 + b/2; middle >= a && middle < b {
		if cut := shortest(middle, a, b); len(cell.Format(cut)) <= len(cell.Format(a)) {
			return cut
		}
	}
	return a
}

// shortest rounds x to the fewest digits that keep it within [low, high).
func shortest(x, low, high float64) float64 {
	if low <= 0 && 0 < high {
		return 0
	}
	for digits := range 16 {
		if rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits, 64), 64); low <= rounded && rounded < high {
			return rounded
		}
	}
	return x
}

// Names labels the bins of at least one cut: "<=2", "(2, 5]", ">5".
func Names(cuts []float64) []string {
	names := []string{"<=" + cell.Format(cuts[0])}
	for i, cut := range cuts[1:] {
		names = append(names, "("+cell.Format(cuts[i])+", "+cell.Format(cut)+"]")
	}
	return append(names, ">"+cell.Format(cuts[len(cuts)-1]))
}
