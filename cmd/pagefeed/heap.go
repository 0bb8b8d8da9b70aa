package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets garbage grow as large as the live heap before it collects, which
// doubles what a small machine must hold, and collects a tiny heap very often.
// Here it may grow to this much, plus a quarter of the live heap.
const garbageAllowance = 16 << 20

func init() {
	if os.Getenv("GOGC") == "" {
		limitGarbage(100)
	}
}

// limitGarbage sets GOGC again after each collection.
func limitGarbage(percent uint64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	next := min(400, 25+100*garbageAllowance/(live[0].Value.Uint64()+1))
	if next != percent {
		debug.SetGCPercent(int(next))
	}
	runtime.AddCleanup(new(*byte), limitGarbage, next)
}
