// Package testenv finds the outside programs that tests drive.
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
