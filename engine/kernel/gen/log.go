package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func logKernels() {
	ln := logarithm()
	function("logAVX2", "func(x *float64, quads int)")
	x := integer("x")
	eachQuad("quads", inBytes(integer("quads")), func(i reg.Register) { build.VMOVUPD(ln(load(offset(x, i))), offset(x, i)) })
	finish()

	function("addLogRatiosAVX2", "func(sums *float64, places *uint16, changes *float64, n int, from, weight float64, shifts *float64)")
	sums, places, changes, j := integer("sums"), integer("places"), integer("changes"), counter()
	shifts, from, weight, none := load(at(integer("shifts"), 0)), broadcastParam("from"), broadcastParam("weight"), zero()
	shiftedLog := func(value reg.VecVirtual) reg.VecVirtual {
		shifted := build.YMM()
		build.VMAXPD(none, value, shifted)
		build.VADDPD(shifts, shifted, shifted)
		return ln(shifted)
	}
	before := shiftedLog(from)
	loop("places", j, integer("n"), 1, func() {
		value, place := broadcast(element(changes, j, 0)), build.GP64()
		build.VADDPD(from, value, value)
		ratio := shiftedLog(value)
		build.VSUBPD(before, ratio, ratio)
		build.MOVWQZX(operand.Mem{Base: places, Index: j, Scale: 2}, place)
		sum := offset(sums, inBytes(place))
		build.VFMADD213PD(sum, weight, ratio)
		build.VMOVUPD(ratio, sum)
	})
	finish()
}

// logarithm returns an emitter of ln x, which spoils x. It splits x = 2ⁿ y with √½ ≤ y < √2, and sums
// ln y = 2 (s + s³/3 + …), where s = (y − 1) / (y + 1).
func logarithm() func(x reg.VecVirtual) reg.VecVirtual {
	const terms = 10 // |s| < 0.172, and 0.172²⁰ / 21 < 1e-16
	rootHalf, whole := math.Float64bits(math.Sqrt2/2), math.Float64bits(1<<52)
	carry, mantissa := constant("logCarry", math.Float64bits(1)-rootHalf), constant("logMantissa", 1<<52-1)
	lowest, asFloat, bias := constant("logLowest", rootHalf), constant("logWhole", whole), number("logBias", 1<<52+1023)
	one, ln2 := number("logOne", 1), number("logTwo", math.Ln2)
	var series []operand.Mem
	for i := range terms {
		series = append(series, number(fmt.Sprint("atanh", i), 2/float64(2*i+1)))
	}
	return func(y reg.VecVirtual) reg.VecVirtual {
		n, s, square, fourth := build.YMM(), build.YMM(), build.YMM(), build.YMM()
		build.VPADDQ(carry, y, y)
		build.VPSRLQ(operand.U8(52), y, n)
		build.VPOR(asFloat, n, n)
		build.VSUBPD(bias, n, n)
		build.VPAND(mantissa, y, y)
		build.VPADDQ(lowest, y, y)
		build.VSUBPD(one, y, s)
		build.VADDPD(one, y, y)
		build.VDIVPD(y, s, s)
		build.VMULPD(s, s, square)
		build.VMULPD(square, square, fourth)
		halves := []reg.VecVirtual{load(series[terms-2]), load(series[terms-1])} // the even and the odd terms
		for t := terms - 3; t >= 0; t-- {
			build.VFMADD213PD(series[t], fourth, halves[t%2])
		}
		build.VFMADD213PD(halves[0], halves[1], square)
		build.VMULPD(square, s, s)
		build.VFMADD231PD(ln2, n, s)
		return s
	}
}
