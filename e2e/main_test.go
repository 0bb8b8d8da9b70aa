//go:build linux

// Package e2e tests the real pagefeed binary, on Linux, with what bad days bring:
// kills, rivals, full disks, damaged states and input past every limit.
//
// The tests are seeded and quick. For longer runs, with other luck:
//
//	go test ./e2e -tags long -timeout 1h -times 10 -seed 7
package e2e

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the random tests")
	times = flag.Int("times", 1, "how many times longer the random tests run")

	binary string
)

// patience is how long anything may take before it counts as stuck.
const patience = 90 * time.Second

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "pagefeed-e2e-"))
	defer os.RemoveAll(dir) //nolint:errcheck // only litter
	binary = filepath.Join(dir, "pagefeed")
	if err := os.Chmod(dir, 0o755); err != nil { // some tests run the program as another user
		panic(err)
	}
	m.Run()
}

var installBinary = sync.OnceValue(func() error {
	return os.WriteFile(binary, must(os.ReadFile(must(testenv.Pagefeed()))), 0o755)
})

func seeded() *rand.Rand { return rand.New(rand.NewPCG(*seed, 0)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%.2000s", part, text)
		}
	}
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
