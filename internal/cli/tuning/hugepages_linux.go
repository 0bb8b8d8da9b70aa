package tuning

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// UseHugePages asks Linux to back the first part of the heap with large pages, as some distributions do unasked.
// A short run spends up to a tenth of its time on being handed memory 4 KiB at a time. A long run gains nothing.
func UseHugePages() {
	const size = 48 << 20
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // one collection is enough
	// Go reuses the freed array, and the advice stays with its addresses. Nothing of it is touched until then.
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a kernel without them refuses, which is fine
	runtime.GC()
}
