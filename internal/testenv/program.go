// Package testenv gives tests the real programs that they drive.
package testenv

import (
	"os"
	"os/exec"
	"testing"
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
