package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These mirror the constants of package kernel.
const (
	lane       = 240 * 8 // bytes
	negligible = -40.0
)

func gaussianKernels() {
	density()
	axisDensity()
	combine()
	addRows()
	softmax()
	centre()
	gram()
	moments()
}

func integer(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func broadcast(from operand.Op) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSD(from, v)
	return v
}

func broadcastParam(name string) reg.VecVirtual {
	address, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return broadcast(address.Addr)
}

func number(name string, value float64) operand.Mem { return constant(name, math.Float64bits(value)) }

// four returns four vectors, which hold sixteen rows.
func four(value func(i int) reg.VecVirtual) (vectors [4]reg.VecVirtual) {
	for i := range vectors {
		vectors[i] = value(i)
	}
	return vectors
}

// eachLane emits a loop over so many lanes. Its body gets the lane's number, and the address of a row in it.
func eachLane(label string, lanes, row, count reg.Register, body func(j, values reg.Register)) {
	j, values := counter(), build.GP64()
	build.LEAQ(element(lanes, row, 0), values)
	loop(label, j, count, 1, func() {
		body(j, values)
		build.ADDQ(operand.I32(lane), values)
	})
}

// density takes sixteen rows and two rows of the triangular matrix at a time, which keeps eight sums in
// flight for six loads.
func density() {
	function("densityAVX2", "func(dst *float64, x *float64, d, n int, packed *float64, peak float64)")
	dst, x, d, packed, row := integer("dst"), integer("x"), integer("d"), integer("packed"), counter()
	loop("rows", row, integer("n"), 16, func() {
		result := four(func(int) reg.VecVirtual { return broadcastParam("peak") })
		w, i := copyOf(packed), counter()
		loop("pairs", i, d, 2, func() {
			upper := four(func(int) reg.VecVirtual { return broadcast(at(w, 0)) })
			lower := four(func(int) reg.VecVirtual { return broadcast(at(w, 8)) })
			build.ADDQ(operand.I32(16), w)
			columns := build.GP64()
			build.LEAQ(at(i, 2), columns)
			build.CMPQ(columns, d)
			build.CMOVQGT(d, columns)
			eachLane("columns", x, row, columns, func(_, values reg.Register) {
				a, b := broadcast(at(w, 0)), broadcast(at(w, 8))
				for v := range result {
					value := load(at(values, 32*v))
					build.VFMADD231PD(value, a, upper[v])
					build.VFMADD231PD(value, b, lower[v])
				}
				build.ADDQ(operand.I32(16), w)
			})
			for v := range result {
				build.VFNMADD231PD(upper[v], upper[v], result[v])
				build.VFNMADD231PD(lower[v], lower[v], result[v])
			}
		})
		for v := range result {
			build.VMOVUPD(result[v], element(dst, row, 4*v))
		}
	})
	finish()
}

// columnSum emits a kernel that starts each row at peak, and adds a term for each column. prepare loads that
// column's packed numbers, and returns an emitter of the term.
func columnSum(name string, numbers int, prepare func(w reg.Register) func(value operand.Mem, sum reg.VecVirtual)) {
	function(name, "func(dst *float64, x *float64, d, n int, packed *float64, peak float64)")
	dst, x, d, packed, row := integer("dst"), integer("x"), integer("d"), integer("packed"), counter()
	loop("rows", row, integer("n"), 16, func() {
		result, w := four(func(int) reg.VecVirtual { return broadcastParam("peak") }), copyOf(packed)
		eachLane("columns", x, row, d, func(_, values reg.Register) {
			add := prepare(w)
			for v := range result {
				add(at(values, 32*v), result[v])
			}
			build.ADDQ(operand.I32(8*numbers), w)
		})
		for v := range result {
			build.VMOVUPD(result[v], element(dst, row, 4*v))
		}
	})
	finish()
}

func axisDensity() {
	columnSum("axisDensityAVX2", 2, func(w reg.Register) func(operand.Mem, reg.VecVirtual) {
		shift, scale := broadcast(at(w, 0)), broadcast(at(w, 8))
		return func(value operand.Mem, sum reg.VecVirtual) {
			z := load(value)
			build.VFMADD213PD(shift, scale, z)
			build.VFNMADD231PD(z, z, sum)
		}
	})
}

func combine() {
	columnSum("combineAVX2", 1, func(w reg.Register) func(operand.Mem, reg.VecVirtual) {
		slope := broadcast(at(w, 0))
		return func(value operand.Mem, sum reg.VecVirtual) { build.VFMADD231PD(value, slope, sum) }
	})
}

// addRows keeps sixteen sums in registers for all the rows, then four, and then one.
func addRows() {
	function("addRowsAVX2", "func(dst *float64, n int, matrix *float64, stride int, factors *float64, rows int)")
	dst, stride, factors, rows, column := integer("dst"), integer("stride"), integer("factors"), integer("rows"), counter()
	build.SHLQ(operand.U8(3), stride)
	for _, width := range []int{16, 4, 1} {
		move, add, register := build.VMOVUPD, build.VFMADD231PD, func(v reg.VecVirtual) reg.Register { return v }
		if width == 1 {
			move, add, register = build.VMOVSD, build.VFMADD231SD, reg.VecVirtual.AsX
		}
		limit := integer("n")
		build.SUBQ(operand.I32(width-1), limit)
		loop(fmt.Sprint("columns", width), column, limit, width, func() {
			sums, row, r := make([]reg.Register, (width+3)/4), integer("matrix"), counter()
			for v := range sums {
				sums[v] = register(build.YMM())
				move(element(dst, column, 4*v), sums[v])
			}
			loop(fmt.Sprint("rows", width), r, rows, 1, func() {
				factor := register(broadcast(element(factors, r, 0)))
				for v, sum := range sums {
					add(element(row, column, 4*v), factor, sum)
				}
				build.ADDQ(stride, row)
			})
			for v, sum := range sums {
				move(sum, element(dst, column, 4*v))
			}
		})
	}
	finish()
}

// exponential returns an emitter of t ← exp(t) for t ≤ 0, which gives 0 where t is negligible. It splits
// t = n ln 2 + r, sums the Taylor series of exp(r), and adds n to the exponent.
func exponential() func(t reg.VecVirtual) {
	const degree = 12 // (½ ln 2)^13 / 13! < 2e-16
	least, log2e, ln2 := number("negligible", negligible), number("log2e", math.Log2E), number("ln2", math.Ln2)
	rounder := number("rounder", 3<<51) // adding it leaves the nearest whole number in the low bits
	var terms []operand.Mem
	for i := range degree + 1 {
		terms = append(terms, number(fmt.Sprint("taylor", i), 1/math.Gamma(float64(i+1))))
	}
	return func(t reg.VecVirtual) {
		const greater = 0x1e
		keep, bits, n, square := build.YMM(), load(rounder), build.YMM(), build.YMM()
		build.VCMPPD(operand.U8(greater), least, t, keep)
		build.VMAXPD(least, t, t)
		build.VFMADD231PD(log2e, t, bits)
		build.VSUBPD(rounder, bits, n)
		build.VFNMADD231PD(ln2, n, t)
		build.VMULPD(t, t, square)
		halves := []reg.VecVirtual{load(terms[degree]), load(terms[degree-1])} // the even and the odd terms
		for i := degree - 2; i >= 0; i-- {
			build.VFMADD213PD(terms[i], square, halves[i%2])
		}
		build.VFMADD213PD(halves[0], halves[1], t)
		build.VPSLLQ(operand.U8(52), bits, bits)
		build.VPADDQ(bits, t, t)
		build.VANDPD(keep, t, t)
	}
}

func softmax() {
	exp := exponential()
	function("softmaxAVX2", "func(x *float64, k, n int, weights, top, total *float64)")
	x, k, row := integer("x"), integer("k"), counter()
	loop("rows", row, integer("n"), 16, func() {
		top := four(func(v int) reg.VecVirtual { return load(element(x, row, 4*v)) })
		eachLane("greatest", x, row, k, func(_, values reg.Register) {
			for v := range top {
				build.VMAXPD(at(values, 32*v), top[v], top[v])
			}
		})
		total := four(func(int) reg.VecVirtual { return zero() })
		eachLane("exponentials", x, row, k, func(_, values reg.Register) {
			for v := range top {
				t := load(at(values, 32*v))
				build.VSUBPD(top[v], t, t)
				exp(t)
				build.VMOVUPD(t, at(values, 32*v))
				build.VADDPD(t, total[v], total[v])
			}
		})
		weights, tops, totals := integer("weights"), integer("top"), integer("total")
		scale := four(func(v int) reg.VecVirtual {
			build.VMOVUPD(top[v], element(tops, row, 4*v))
			build.VMOVUPD(total[v], element(totals, row, 4*v))
			weight := load(element(weights, row, 4*v))
			build.VDIVPD(total[v], weight, weight)
			return weight
		})
		eachLane("shares", x, row, k, func(_, values reg.Register) {
			for v := range scale {
				share := build.YMM()
				build.VMULPD(at(values, 32*v), scale[v], share)
				build.VMOVUPD(share, at(values, 32*v))
			}
		})
	})
	finish()
}

// centre gathers with plain loads, which beat the gather instruction on many CPUs.
func centre() {
	function("centreAVX2", "func(dst, x *float64, d, n int, rows *uint8, weights, mean *float64)")
	dst, d, mean, i := integer("dst"), integer("d"), integer("mean"), counter()
	loop("rows", i, integer("n"), 4, func() {
		var picks [4]reg.Register
		rows := integer("rows")
		for p := range picks {
			picks[p] = build.GP64()
			build.MOVBQZX(operand.Mem{Base: rows, Index: i, Scale: 1, Disp: p}, picks[p])
		}
		gather := func(from reg.Register) reg.VecVirtual {
			low, high := build.YMM(), build.XMM()
			for p, half := range []reg.Register{low.AsX(), high} {
				build.VMOVSD(element(from, picks[2*p], 0), half)
				build.VMOVHPD(element(from, picks[2*p+1], 0), half, half)
			}
			build.VINSERTF128(operand.U8(1), high, low, low)
			return low
		}
		root := gather(integer("weights"))
		build.VSQRTPD(root, root)
		from, to, j := integer("x"), build.GP64(), counter()
		build.LEAQ(element(dst, i, 0), to)
		loop("columns", j, d, 1, func() {
			value := gather(from)
			build.VSUBPD(broadcast(element(mean, j, 0)), value, value)
			build.VMULPD(root, value, value)
			build.VMOVUPD(value, at(to, 0))
			build.ADDQ(operand.I32(lane), from)
			build.ADDQ(operand.I32(lane), to)
		})
		build.VMOVUPD(root, at(to, 0))
	})
	finish()
}

// addSums adds the sums of the elements of a, b, c and d to four neighbouring numbers.
func addSums(a, b, c, d reg.VecVirtual, to operand.Mem) {
	ab, cd, crossed := build.YMM(), build.YMM(), build.YMM()
	build.VHADDPD(b, a, ab)
	build.VHADDPD(d, c, cd)
	build.VPERM2F128(operand.U8(0x21), cd, ab, crossed)
	build.VBLENDPD(operand.U8(0b1100), cd, ab, ab)
	build.VADDPD(crossed, ab, ab)
	build.VADDPD(to, ab, ab)
	build.VMOVUPD(ab, to)
}

// gram makes the dot products of three lanes with three others at a time.
func gram() {
	function("gramAVX2", "func(dst *float64, stride int, x *float64, d, n int)")
	line, stride, left, n, i := integer("dst"), integer("stride"), integer("x"), integer("n"), counter()
	build.SHLQ(operand.U8(3), stride)
	loop("tileRows", i, integer("d"), 3, func() {
		right, j, end := integer("x"), counter(), build.GP64()
		build.LEAQ(at(i, 1), end)
		loop("tiles", j, end, 3, func() {
			var sums [3][3]reg.VecVirtual
			for a := range 9 {
				sums[a/3][a%3] = zero()
			}
			row := counter()
			loop("rows", row, n, 4, func() {
				var others [3]reg.VecVirtual
				for b := range others {
					others[b] = load(element(right, row, b*lane/8))
				}
				for a := range sums {
					value := load(element(left, row, a*lane/8))
					for b, other := range others {
						build.VFMADD231PD(value, other, sums[a][b])
					}
				}
			})
			to, none := copyOf(line), zero()
			for _, sum := range sums {
				addSums(sum[0], sum[1], sum[2], none, element(to, j, 0))
				build.ADDQ(stride, to)
			}
			build.ADDQ(operand.I32(3*lane), right)
		})
		build.ADDQ(operand.I32(3*lane), left)
		for range 3 {
			build.ADDQ(stride, line)
		}
	})
	finish()
}

func moments() {
	function("momentsAVX2", "func(dst, x *float64, d, n int, weights, mean *float64)")
	dst, n, weights, mean := integer("dst"), integer("n"), integer("weights"), integer("mean")
	eachLane("columns", integer("x"), counter(), integer("d"), func(j, values reg.Register) {
		centre, row := broadcast(element(mean, j, 0)), counter()
		first, second := four(func(int) reg.VecVirtual { return zero() }), four(func(int) reg.VecVirtual { return zero() })
		loop("rows", row, n, 16, func() {
			for v := range first {
				value, weighed := load(element(values, row, 4*v)), build.YMM()
				build.VSUBPD(centre, value, value)
				build.VMULPD(element(weights, row, 4*v), value, weighed)
				build.VADDPD(weighed, first[v], first[v])
				build.VFMADD231PD(weighed, value, second[v])
			}
		})
		for v := 1; v < 4; v++ {
			build.VADDPD(first[v], first[0], first[0])
			build.VADDPD(second[v], second[0], second[0])
		}
		none := zero()
		addSums(first[0], second[0], none, none, at(dst, 0))
		build.ADDQ(operand.I32(16), dst)
	})
	finish()
}
