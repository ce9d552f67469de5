package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// quad is the size of a kernel.Quad. These kernels count quads in bytes, so that a counter is also an offset.
const quad = 32

func gapKernels() {
	invert()
	expect()
	spread()
}

func inBytes(quads operand.Op) reg.Register {
	r := copyOf(quads)
	build.SHLQ(operand.U8(5), r)
	return r
}

func offset(pointer, bytes reg.Register) operand.Mem {
	return operand.Mem{Base: pointer, Index: bytes, Scale: 1}
}

// eachQuad emits a loop over the offsets of the quads in so many bytes.
func eachQuad(label string, bytes reg.Register, body func(i reg.Register)) {
	i := counter()
	loop(label, i, bytes, quad, func() { body(i) })
}

// eachMissing emits a loop over the first missing columns. Its body gets offsets: of the place in the list, and
// of the column.
func eachMissing(label string, bytes reg.Register, body func(place, column reg.Register)) {
	next := integer("missing")
	eachQuad(label, bytes, func(place reg.Register) {
		body(place, inBytes(at(next, 0)))
		build.ADDQ(operand.I32(8), next)
	})
}

// rowOf is the address of the row for a column's offset, in the d × d matrix that a parameter points to.
func rowOf(matrix string, column reg.Register) reg.Register {
	row := integer("d")
	build.IMULQ(column, row)
	build.ADDQ(integer(matrix), row)
	return row
}

// invert sweeps the lower triangle. Each pivot's row and column are moved out to a line, with −1 for the pivot
// itself, so that one update by that line does for every entry.
func invert() {
	one, minusOne := number("one", 1), number("minusOne", -1)
	function("invertAVX2", "func(c, line, pivots, matrix, least *float64, d int, missing *int, m int)")
	width, line, none := inBytes(integer("m")), integer("line"), zero()
	through := func(a reg.Register) reg.Register {
		end := build.GP64()
		build.LEAQ(at(a, quad), end)
		return end
	}
	to := integer("c")
	eachMissing("gatherRows", width, func(a, i reg.Register) {
		from := rowOf("matrix", i)
		eachMissing("gather", through(a), func(b, j reg.Register) { build.VMOVUPD(load(offset(from, j)), offset(to, b)) })
		build.ADDQ(width, to)
	})
	pivotRow := integer("c")
	eachMissing("pivots", width, func(i, j reg.Register) {
		pivot, inverse := load(offset(pivotRow, i)), load(one)
		build.VMAXPD(offset(integer("least"), j), pivot, pivot)
		build.VMOVUPD(pivot, offset(integer("pivots"), i))
		build.VDIVPD(pivot, inverse, inverse)
		moveOut := func(from operand.Mem, b reg.Register) {
			build.VMOVUPD(load(from), offset(line, b))
			build.VMOVUPD(none, from)
		}
		eachQuad("along", i, func(b reg.Register) { moveOut(offset(pivotRow, b), b) })
		row, below := copyOf(pivotRow), copyOf(i)
		loop("down", below, width, quad, func() {
			moveOut(offset(row, i), below)
			build.ADDQ(width, row)
		})
		build.VMOVUPD(load(minusOne), offset(line, i))
		row = integer("c")
		eachQuad("rows", width, func(a reg.Register) {
			factor := build.YMM()
			build.VMULPD(offset(line, a), inverse, factor)
			eachQuad("update", through(a), func(b reg.Register) {
				entry := load(offset(row, b))
				build.VFNMADD231PD(offset(line, b), factor, entry)
				build.VMOVUPD(entry, offset(row, b))
			})
			build.ADDQ(width, row)
		})
		build.ADDQ(width, pivotRow)
	})
	row := integer("c")
	eachQuad("mirrorRows", width, func(a reg.Register) {
		above := integer("c")
		eachQuad("mirror", through(a), func(b reg.Register) {
			entry := build.YMM()
			build.VSUBPD(offset(row, b), none, entry)
			build.VMOVUPD(entry, offset(row, b))
			build.VMOVUPD(entry, offset(above, a))
			build.ADDQ(width, above)
		})
		build.ADDQ(width, row)
	})
	finish()
}

func expect() {
	function("expectAVX2", "func(means, c, matrix, shift *float64, d int, missing *int, m int, x *float64)")
	width, means, c := inBytes(integer("m")), integer("means"), integer("c")
	eachQuad("clear", width, func(b reg.Register) { build.VMOVUPD(zero(), offset(means, b)) })
	eachMissing("gaps", width, func(_, i reg.Register) {
		// Two sums take the columns in turn, so that each waits less for the one before.
		pull, other := load(offset(integer("shift"), i)), zero()
		row, cell, last, j := rowOf("matrix", i), integer("x"), inBytes(integer("d")), counter()
		build.SUBQ(operand.I32(quad), last)
		loop("columns", j, last, 2*quad, func() {
			build.VFNMADD231PD(offset(row, j), broadcast(at(cell, 0)), pull)
			build.VFNMADD231PD(offset(row, j).Offset(quad), broadcast(at(cell, lane)), other)
			build.ADDQ(operand.I32(2*lane), cell)
		})
		build.JNE(operand.LabelRef("even"))
		build.VFNMADD231PD(offset(row, j), broadcast(at(cell, 0)), pull)
		build.Label("even")
		build.VADDPD(other, pull, pull)
		eachQuad("means", width, func(b reg.Register) {
			mean := load(offset(means, b))
			build.VFMADD231PD(offset(c, b), pull, mean)
			build.VMOVUPD(mean, offset(means, b))
		})
		build.ADDQ(width, c)
	})
	finish()
}

func spread() {
	function("spreadAVX2", "func(sums, c, share *float64, d int, missing *int, m int)")
	width, c, share := inBytes(integer("m")), integer("c"), load(at(integer("share"), 0))
	eachMissing("rows", width, func(a, i reg.Register) {
		row, end := rowOf("sums", i), build.GP64()
		build.LEAQ(at(a, quad), end)
		eachMissing("columns", end, func(b, j reg.Register) {
			sum := load(offset(row, j))
			build.VFMADD231PD(offset(c, b), share, sum)
			build.VMOVUPD(sum, offset(row, j))
		})
		build.ADDQ(width, c)
	})
	finish()
}
