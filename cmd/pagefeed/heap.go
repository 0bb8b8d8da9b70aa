package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets garbage grow as large as the live heap before it collects. With a very
// long list or page that would double what a small machine must hold.
const (
	mostGarbage    = 64 << 20
	leastGCPercent = 25 // any less, and collecting would cost more than checking
)

func init() {
	if os.Getenv("GOGC") == "" {
		limitGarbage(100)
	}
}

// limitGarbage sets the collector's pace anew after each collection.
func limitGarbage(percent uint64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	next := max(100*mostGarbage/max(live[0].Value.Uint64(), mostGarbage), leastGCPercent)
	if next != percent {
		debug.SetGCPercent(int(next))
	}
	runtime.AddCleanup(new(*byte), limitGarbage, next)
}
