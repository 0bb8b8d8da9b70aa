//go:build unix

package database

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestOtherUsersCannotReadTheState(t *testing.T) {
	state := filepath.Join(t.TempDir(), "state.db")
	db, files := open(t, state), []string{state, state + "-wal", state + "-shm"}
	want := func(mode fs.FileMode) {
		t.Helper()
		for _, file := range files {
			if info, err := os.Stat(file); err != nil {
				t.Error(err)
			} else if info.Mode() != mode {
				t.Errorf("%s has the mode %v, want %v", file, info.Mode(), mode)
			}
		}
	}
	want(0o600)
	for _, file := range files {
		if err := os.Chmod(file, 0o664); err != nil {
			t.Fatal(err)
		}
	}
	db.CloseToOthers()
	want(0o660)
}
