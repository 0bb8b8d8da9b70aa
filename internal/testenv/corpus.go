package testenv

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"testing"
)

// Snapshots returns the files of one page's history in the corpus, by their names.
// The corpus is kept beside the repository, so the test is skipped without it.
func Snapshots(t testing.TB, file string) map[string][]byte {
	t.Helper()
	if _, err := os.Stat(file); err != nil {
		t.Skip("the corpus is not at " + file)
	}
	archive, err := exec.CommandContext(t.Context(), Program(t, "xz"), "-dc", file).Output()
	bodies := map[string][]byte{}
	for files := tar.NewReader(bytes.NewReader(archive)); err == nil; {
		var header *tar.Header
		if header, err = files.Next(); err == nil && header.Typeflag == tar.TypeReg {
			bodies[path.Base(header.Name)], err = io.ReadAll(files)
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return bodies
}
