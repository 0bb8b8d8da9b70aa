//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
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
	// The race detector would multiply the memory that some tests cap, and the profile the time to compile.
	build := exec.Command("go", "build", "-race=false", "-pgo=off", "-o", binary, "../cmd/pagefeed")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	if err := os.Chmod(dir, 0o755); err != nil { // one test runs it as another user
		panic(err)
	}
	m.Run()
}

// dependOnSources keeps `go test` from reusing a result after the program has changed.
var dependOnSources = sync.OnceValue(func() error {
	return filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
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
