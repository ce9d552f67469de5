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

func invert() {
	one := number("one", 1)
	function("invertAVX2", "func(c, pivots, matrix, least *float64, d int, missing *int, m int)")
	width, to := inBytes(integer("m")), integer("c")
	eachMissing("gatherRows", width, func(_, i reg.Register) {
		from := rowOf("matrix", i)
		eachMissing("gather", width, func(b, j reg.Register) { build.VMOVUPD(load(offset(from, j)), offset(to, b)) })
		build.ADDQ(width, to)
	})
	pivotRow := integer("c")
	eachMissing("pivots", width, func(i, j reg.Register) {
		pivot, inverse := load(offset(pivotRow, i)), load(one)
		build.VMAXPD(offset(integer("least"), j), pivot, pivot)
		build.VMOVUPD(pivot, offset(integer("pivots"), i))
		build.VMOVUPD(inverse, offset(pivotRow, i))
		build.VDIVPD(pivot, inverse, inverse)
		eachQuad("scale", width, func(b reg.Register) {
			scaled := build.YMM()
			build.VMULPD(offset(pivotRow, b), inverse, scaled)
			build.VMOVUPD(scaled, offset(pivotRow, b))
		})
		row := integer("c")
		eachQuad("rows", width, func(a reg.Register) {
			build.CMPQ(a, i)
			build.JEQ(operand.LabelRef("next"))
			factor := load(offset(row, i))
			build.VMOVUPD(zero(), offset(row, i))
			eachQuad("eliminate", width, func(b reg.Register) {
				entry := load(offset(row, b))
				build.VFNMADD231PD(offset(pivotRow, b), factor, entry)
				build.VMOVUPD(entry, offset(row, b))
			})
			build.Label("next")
			build.ADDQ(width, row)
		})
		build.ADDQ(width, pivotRow)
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
