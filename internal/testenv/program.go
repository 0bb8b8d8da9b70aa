// Package testenv gives tests the real programs that they drive.
package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Program returns the path of the named program. Where it is missing the test
// is skipped, except in CI, which must run every test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lack(t, name)
	}
	return path
}

// Lack ends a test that cannot run without the named thing: as a skip, or in CI as a failure.
func Lack(t testing.TB, name string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI may not skip this test", name)
	}
	t.Skipf("needs %s", name)
}

// Long skips a slow test, except under `go test -tags long`, which CI runs.
func Long(t testing.TB) {
	t.Helper()
	if !long {
		t.Skip("a long test; run it with -tags long")
	}
}

// Rounds returns how often a test repeats its work: few times, or many under `go test -tags long`.
func Rounds(few, many int) int {
	if long {
		return many
	}
	return few
}

// Pagefeed returns the path of the built program. All packages share one build, in
// the module's dist/test folder, which is made again only if the source has changed.
var Pagefeed = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	if err := dependOnSources(root); err != nil {
		return "", err
	}
	path := filepath.Join(root, "dist", "test", "pagefeed")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	// The race detector would multiply the memory that some tests cap, and the profile the time to compile.
	build := exec.Command("go", "build", "-race=false", "-pgo=off", "-o", path, "./cmd/pagefeed")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building pagefeed: %w\n%s", err, output)
	}
	return path, nil
})

// dependOnSources reads the module's folders, so that `go test` reuses no result after they have changed.
func dependOnSources(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "dist") {
			return fs.SkipDir
		}
		return err
	})
}
