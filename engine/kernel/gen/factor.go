package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const placeBits = 21

// A breadth is the instructions that work on four, two or one of a step's entries at once.
type breadth struct {
	entries       int
	of            func(reg.VecVirtual) reg.Register
	move          func(from, to operand.Op)
	mul, add, max func(...operand.Op)
}

var (
	movePacked = func(from, to operand.Op) { build.VMOVUPD(from, to) }
	byFours    = breadth{4, reg.VecVirtual.AsY, movePacked, build.VMULPD, build.VADDPD, build.VMAXPD}
	byTwos     = breadth{2, reg.VecVirtual.AsX, movePacked, build.VMULPD, build.VADDPD, build.VMAXPD}
	singly     = breadth{1, reg.VecVirtual.AsX, func(from, to operand.Op) { build.VMOVSD(from, to) }, build.VMULSD, build.VADDSD, build.VMAXSD}
)

func (b breadth) load(from operand.Op) reg.Register {
	v := b.of(build.YMM())
	b.move(from, v)
	return v
}

func (b breadth) times(x, y operand.Op) reg.VecVirtual {
	v := build.YMM()
	b.mul(x, y, b.of(v))
	return v
}

// into combines a register, which it destroys, with a place in memory.
func (b breadth) into(combine func(...operand.Op), v reg.VecVirtual, place operand.Mem) {
	combine(place, b.of(v), b.of(v))
	b.move(b.of(v), place)
}

// A step has the registers of one step of a contraction.
type step struct {
	work, slopes, z, x, y reg.Register
	// scalar has y's one entry in every lane, or is nil. dot gathers its slope.
	scalar, dot reg.VecVirtual
}

func (s step) product(b breadth) reg.VecVirtual {
	return b.times(element(s.work, s.x, 0), s.second(b))
}

func (s step) second(b breadth) reg.Register {
	if s.scalar != nil {
		return b.of(s.scalar)
	}
	return b.load(element(s.work, s.y, 0))
}

func (s step) sum(b breadth) { b.into(b.add, s.product(b), element(s.work, s.z, 0)) }
func (s step) max(b breadth) { b.into(b.max, s.product(b), element(s.work, s.z, 0)) }

func (s step) back(b breadth) {
	slope := b.load(element(s.slopes, s.z, 0))
	ofX, ofY := b.times(s.second(b), slope), b.times(element(s.work, s.x, 0), slope)
	b.into(b.add, ofX, element(s.slopes, s.x, 0))
	if s.scalar == nil {
		b.into(b.add, ofY, element(s.slopes, s.y, 0))
	} else { // the narrower instructions leave zeros in the other lanes
		build.VADDPD(ofY, s.dot, s.dot)
	}
}

func factorKernels() {
	for _, form := range []string{"Cells", "Runs", "Scaled"} {
		contraction("sum", form, step.sum)
		contraction("max", form, step.max)
		contraction("back", form, step.back)
	}
}

func contraction(name, form string, body func(step, breadth)) {
	function(name+form+"AVX2", "func(work, slopes *float64, steps *uint64, count, width, z, x, y int)")
	parameter := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	s := step{work: parameter("work"), slopes: parameter("slopes"), z: build.GP64(), x: build.GP64(), y: build.GP64()}
	width, origins := parameter("width"), []reg.Register{parameter("z"), parameter("x"), parameter("y")}
	next, left, stride, backward := parameter("steps"), parameter("count"), 8, name == "back"
	if backward {
		build.LEAQ(element(next, left, -1), next)
		stride = -8
	}
	build.Label("step")
	build.MOVQ(at(next, 0), s.y)
	for _, place := range []reg.Register{s.z, s.x} {
		build.MOVQ(s.y, place)
		build.ANDQ(operand.I32(1<<placeBits-1), place)
		build.SHRQ(operand.U8(placeBits), s.y)
	}
	for i, place := range []reg.Register{s.z, s.x, s.y} {
		build.ADDQ(origins[i], place)
	}
	switch form {
	case "Cells":
		body(s, singly)
	case "Runs":
		s.run(width, body)
	case "Scaled":
		s.scaled(width, body, backward)
	}
	build.Label("done")
	build.ADDQ(operand.I32(stride), next)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("step"))
	finish()
}

// run takes a step's entries four at a time, and then the odd ones.
func (s step) run(width reg.Register, body func(step, breadth)) {
	advance := func(b breadth) {
		body(s, b)
		build.ADDQ(operand.I32(b.entries), s.z)
		build.ADDQ(operand.I32(b.entries), s.x)
		if s.scalar == nil {
			build.ADDQ(operand.I32(b.entries), s.y)
		}
	}
	fours := copyOf(width)
	build.SHRQ(operand.U8(2), fours)
	build.JZ(operand.LabelRef("pair"))
	build.Label("fours")
	advance(byFours)
	build.DECQ(fours)
	build.JNZ(operand.LabelRef("fours"))
	build.Label("pair")
	build.TESTQ(operand.I32(2), width)
	build.JZ(operand.LabelRef("odd"))
	advance(byTwos)
	build.Label("odd")
	build.TESTQ(operand.I32(1), width)
	build.JZ(operand.LabelRef("ran"))
	body(s, singly)
	build.Label("ran")
}

// scaled is run with one entry of y, and does nothing if that is 0.
func (s step) scaled(width reg.Register, body func(step, breadth), backward bool) {
	build.CMPQ(element(s.work, s.y, 0), operand.I8(0))
	build.JEQ(operand.LabelRef("done"))
	s.scalar = build.YMM()
	build.VBROADCASTSD(element(s.work, s.y, 0), s.scalar)
	if !backward {
		s.run(width, body)
		return
	}
	s.dot = zero()
	s.run(width, body)
	half, other := build.YMM(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), s.dot, half.AsX())
	build.VADDPD(s.dot.AsX(), half.AsX(), half.AsX())
	build.VUNPCKHPD(half.AsX(), half.AsX(), other)
	build.VADDSD(other, half.AsX(), half.AsX())
	singly.into(singly.add, half, element(s.slopes, s.y, 0))
}
