package tuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

// ForOnePass tunes a process that makes one pass and ends. Each of its two steps saves
// up to a tenth of a short pass's CPU time, and neither matters to a long one.
func ForOnePass() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
		useAllProcessorsOnceBusy()
	}
	useHugePages()
}

// useAllProcessorsOnceBusy waits until the pass has proved to be work for more than one.
// Until then, waking the others for each answer would cost more than they gain.
func useAllProcessorsOnceBusy() {
	const busyAfter, lookEvery = 300 * time.Millisecond, 50 * time.Millisecond
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil || time.Duration(used.Utime.Nano()+used.Stime.Nano()) > busyAfter {
		runtime.SetDefaultGOMAXPROCS()
		return
	}
	time.AfterFunc(lookEvery, useAllProcessorsOnceBusy)
}

// useHugePages asks Linux to give the first part of the heap in pages of 2 MiB, as some distributions do unasked.
func useHugePages() {
	const size = 48 << 20
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // one collection is enough
	// Go reuses the freed array, and the advice stays with its addresses.
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a kernel without such pages refuses, which is fine
	runtime.GC()
}
