// Package tuning sets Go's garbage collector for a small machine, and makes the profiles that guide the compiler.
package tuning

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"

	"pagefeed/internal/cli/settings"
)

// Go lets garbage grow as large as the live heap before it collects, which
// doubles what a small machine must hold, and collects a tiny heap very often.
// Here it may grow to this much, plus a quarter of the live heap.
const garbageAllowance = 16 << 20

// LimitGarbage keeps the heap small from now on, unless GOGC is set.
func LimitGarbage() {
	if os.Getenv("GOGC") == "" {
		adjust(100)
	}
}

// adjust sets GOGC again after each collection.
func adjust(percent uint64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	next := min(400, 25+100*garbageAllowance/(live[0].Value.Uint64()+1))
	if next != percent {
		debug.SetGCPercent(int(next))
	}
	runtime.AddCleanup(new(*byte), adjust, next)
}

// Profiled runs work, and leaves its CPU profile in the folder that PAGEFEED_CPU_PROFILES
// names, if any. default.pgo, which guides the compiler, is made of such profiles.
func Profiled(work func() error) error {
	folder := os.Getenv(settings.Variable("cpu-profiles"))
	if folder == "" {
		return work()
	}
	file, err := os.CreateTemp(folder, "*.pprof")
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
