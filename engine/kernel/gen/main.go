// Command gen writes the assembly of package kernel. It is a module of its own, so that Credence does not
// depend on avo. Run it through go generate in the parent folder.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("amd64,!purego")
	bitKernels()
	gaussianKernels()
	factorKernels()
	gapKernels()
	logKernels()
	build.Generate()
}

// function starts a kernel.
func function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// finish ends a kernel, clearing the upper lanes so that the SSE code of its caller is not slowed.
func finish() {
	build.VZEROUPPER()
	build.RET()
}

func base(slice string) reg.Register   { return build.Load(build.Param(slice).Base(), build.GP64()) }
func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

func at(pointer reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: offset}
}

// element addresses the 8-byte element index+offset of an array.
func element(array, index reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: array, Index: index, Scale: 8, Disp: 8 * offset}
}

func counter() reg.Register {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}

func copyOf(from operand.Op) reg.Register {
	r := build.GP64()
	build.MOVQ(from, r)
	return r
}

func zero() reg.VecVirtual {
	v := build.YMM()
	build.VPXOR(v, v, v)
	return v
}

// loop emits: for ; index < limit; index += step { body }.
func loop(label string, index, limit reg.Register, step int, body func()) {
	build.JMP(operand.LabelRef(label + "Test"))
	build.Label(label)
	body()
	build.ADDQ(operand.I32(step), index)
	build.Label(label + "Test")
	build.CMPQ(index, limit)
	build.JLT(operand.LabelRef(label))
}

// constant defines a read-only vector that repeats the given words.
func constant(name string, words ...uint64) operand.Mem {
	vector := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i := range 4 {
		build.DATA(8*i, operand.U64(words[i%len(words)]))
	}
	return vector
}

func load(from operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VMOVDQU(from, v)
	return v
}
