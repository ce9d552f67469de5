package kernel

// Places are where a contraction's result and its two operands lie in one array.
type Places struct{ Z, X, Y int }

// A Step is Places packed into one word. Steps add as their places do.
type Step uint64

const (
	placeBits = 21
	// StepReach is the first place that a Step cannot hold.
	StepReach = 1 << placeBits
)

// Step packs places that are below StepReach.
func (p Places) Step() Step { return Step(p.Z) | Step(p.X)<<placeBits | Step(p.Y)<<(2*placeBits) }

// From unpacks a step, and counts its places from an origin.
func (s Step) From(origin Places) (z, x, y int) {
	return origin.Z + int(s%StepReach), origin.X + int(s>>placeBits%StepReach), origin.Y + int(s>>(2*placeBits))
}

// A Contraction multiplies tables and sums variables out of them, as a list of steps that each take
// work[z+i] += work[x+i] × work[y+i] for i below Width. A step may read what earlier ones wrote, but not what it
// writes itself. No step may reach further into the array than the last does.
type Contraction struct {
	Steps []Step
	Width int
	// Scalar means that a step reads only work[y], for every i.
	Scalar bool
}

// YStride is the distance between the entries of y that one step reads.
func (c *Contraction) YStride() int {
	if c.Scalar {
		return 0
	}
	return 1
}

// Sum takes the steps, counting their places from an origin.
func (c *Contraction) Sum(work []float64, origin Places) {
	if active != plain {
		c.vector(work, work, origin, sumCellsAVX2, sumRunsAVX2, sumScaledAVX2)
		return
	}
	for _, step := range c.Steps {
		z, x, y := step.From(origin)
		for i := range c.Width {
			work[z+i] += work[x+i] * work[y+i*c.YStride()]
		}
	}
}

// Max is Sum, but keeps the greatest of the products, which must not be negative.
func (c *Contraction) Max(work []float64, origin Places) {
	if active != plain {
		c.vector(work, work, origin, maxCellsAVX2, maxRunsAVX2, maxScaledAVX2)
		return
	}
	for _, step := range c.Steps {
		z, x, y := step.From(origin)
		for i := range c.Width {
			work[z+i] = max(work[z+i], work[x+i]*work[y+i*c.YStride()])
		}
	}
}

// Differentiate goes back over the steps of a Sum by the chain rule. Given the slopes of some total with respect to
// the results, it adds to those with respect to the operands. It leaves out the steps whose Scalar is 0.
func (c *Contraction) Differentiate(work, slopes []float64, origin Places) {
	if active != plain {
		c.vector(work, slopes, origin, backCellsAVX2, backRunsAVX2, backScaledAVX2)
		return
	}
	for s := len(c.Steps) - 1; s >= 0; s-- {
		z, x, y := c.Steps[s].From(origin)
		if c.Scalar && work[y] == 0 {
			continue
		}
		for i := range c.Width {
			slopes[x+i] += slopes[z+i] * work[y+i*c.YStride()]
			slopes[y+i*c.YStride()] += slopes[z+i] * work[x+i]
		}
	}
}

type contractor = func(work, slopes *float64, steps *uint64, count, width, z, x, y int)

// vector picks the kernel for the contraction's form, after the bounds checks that assembly does not make.
func (c *Contraction) vector(work, slopes []float64, origin Places, cells, runs, scaled contractor) {
	z, x, y := c.Steps[len(c.Steps)-1].From(origin)
	furthest := max(max(z, x)+c.Width-1, y+(c.Width-1)*c.YStride())
	_, _ = work[furthest], slopes[furthest]
	run := runs
	if c.Scalar {
		run = scaled
	} else if c.Width == 1 {
		run = cells
	}
	run(&work[0], &slopes[0], (*uint64)(&c.Steps[0]), len(c.Steps), c.Width, origin.Z, origin.X, origin.Y)
}
