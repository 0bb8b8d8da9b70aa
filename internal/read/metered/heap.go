package metered

import (
	"runtime/metrics"
)

// LiveHeap returns the bytes in use after the last garbage collection.
func LiveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
