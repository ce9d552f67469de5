package main

import (
	"os"
	"runtime/debug"
	"syscall"
)

// forgetPeak lowers this program's peak of memory to what it now needs, since a child's peak starts from that.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakBytes(process *os.ProcessState) float64 {
	return float64(process.SysUsage().(*syscall.Rusage).Maxrss) * 1024
}
