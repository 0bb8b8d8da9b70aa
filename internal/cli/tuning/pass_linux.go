package tuning

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

// ForOnePass starts a process that makes one pass on one processor. That saves up to
// a tenth of a short pass's CPU time, and does not matter to a long one.
func ForOnePass() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
		useAllProcessorsOnceBusy()
	}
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
