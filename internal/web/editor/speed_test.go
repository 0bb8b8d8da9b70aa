//go:build unix

package editor

import (
	"fmt"
	"io"
	"net/http"
	"syscall"
	"testing"
	"time"
)

// BenchmarkTenThousandWatches reports CPU time too, which depends little on what else the machine does.
func BenchmarkTenThousandWatches(b *testing.B) {
	r := newRig(b, longList(10_000))
	measure := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			start := cpuTime(b)
			for b.Loop() {
				work()
			}
			b.ReportMetric((cpuTime(b)-start).Seconds()/float64(b.N), "cpu-s/op")
		})
	}
	form := r.open("/edit/").follow("Page 00007")
	for name, path := range map[string]string{"overview": "/edit/", "search": "/edit/?q=0999", "watch": form.url.RequestURI(), "text": "/edit/text"} {
		measure(name, func() {
			response, err := r.client.Get(r.URL + path)
			must(b, err)
			defer response.Body.Close()
			if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
				b.Error(response.Status, err)
			}
		})
	}
	saves := 0
	measure("save", func() {
		saves++
		form = form.press("Save", "ignore", fmt.Sprint(".ad", saves)).want(200, "main", "Saved.")
	})
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
