package publish_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"pagefeed/publish"
)

func benchmarkSizes(b *testing.B, run func(b *testing.B, s *site)) {
	for _, feeds := range []int{500, 10_000, 100_000} {
		b.Run(fmt.Sprint(feeds), func(b *testing.B) {
			s := openSite(b, filepath.Join(b.TempDir(), "state.db"), b.TempDir())
			s.addMany(feeds)
			run(b, s)
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*feeds), "µs/feed")
		})
	}
}

func BenchmarkFirstPass(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, s *site) {
		for b.Loop() {
			s.Dir = b.TempDir()
			must(b, publish.Write(b.Context(), s.store, s.Options))
		}
	})
}

func BenchmarkNoNews(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, s *site) {
		must(b, publish.Write(b.Context(), s.store, s.Options))
		for b.Loop() {
			must(b, publish.Write(b.Context(), s.store, s.Options))
		}
	})
}
