//go:build linux

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A cap on the size of files stands for a full disk, which would take a mount.
// As the cap rises, the write that fails comes later in the pass.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	b := newBoards(newHome(t))
	b.check()
	refusals := 0
	for blocks := 0; blocks < 400; blocks += max(1, 24 / *times) {
		b.postOnAll()
		b.ulimit = fmt.Sprint("-f ", blocks)
		p := b.start("check")
		if <-p.ended; !p.ProcessState.Success() {
			refusals++
			contains(t, p.exits(1).log.String(), "disk may be full")
		}
		b.wantWholeFiles()
	}
	if refusals == 0 {
		t.Fatal("no write failed")
	}
	b.ulimit = ""
	b.check()
	b.wantEachNoticeOnce()
}

func TestFullDiskAtTheFirstPass(t *testing.T) {
	t.Parallel()
	for _, blocks := range []int{0, 1, 8, 64} {
		b := newBoards(newHome(t))
		b.ulimit = fmt.Sprint("-f ", blocks)
		contains(t, b.fails("check"), "pagefeed.db", "disk may be full")
		b.ulimit = ""
		b.check()
		b.wantEachNoticeOnce()
	}
}

// dropRoot makes permissions bite: under root, the commands that follow run as a user who owns only the home.
func (h *home) dropRoot() {
	if os.Getuid() != 0 {
		return
	}
	const nobody = 65534
	h.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	ok(h.t, os.Chmod(filepath.Dir(h.dir), 0o755))
	ok(h.t, os.Chown(h.dir, nobody, nobody))
}

// protect makes a file, or a folder with all in it, read-only.
func (h *home) protect(name string) (undo func()) {
	chmod := func(root string, mode fs.FileMode) {
		ok(h.t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) }))
	}
	chmod(h.path(name), 0o555)
	undo = func() { chmod(h.dir, 0o755) } // SQLite gives the files that it adds the mode of the state
	h.t.Cleanup(undo)
	return undo
}

func TestUnwritable(t *testing.T) {
	t.Parallel()
	for name, advice := range map[string]string{
		"public":            "--out must be a folder that this user can write to",
		"public/feeds":      "--out must be a folder that this user can write to",
		"pagefeed.db":       "must be writable",
		"pagefeed.db-locks": "",
		".":                 "must be writable",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBoards(newHome(t))
			b.dropRoot()
			b.check()
			b.postOnAll()
			undo := b.protect(name)
			if advice == "" {
				b.check() // a lock is taken by reading
			} else {
				contains(t, b.fails("check"), advice)
			}
			b.wantWholeFiles()
			undo()
			b.postOnAll()
			b.check()
			b.wantEachNoticeOnce()
		})
	}
}

func TestRunOutlastsAnUnwritableOut(t *testing.T) {
	t.Parallel()
	b := newBoards(newHome(t))
	b.dropRoot()
	b.check()
	undo := b.protect("public")
	b.postOnAll()
	run := b.startRun()
	await(t, "a complaint", func() bool { return strings.Contains(run.log.String(), "--out must be") })
	undo()
	await(t, "every notice", b.allPublished)
	run.signal(os.Interrupt).exits(0)
	b.wantEachNoticeOnce()
}

func TestAStateInAFolderThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	b := newBoards(newHome(t))
	b.dropRoot()
	b.protect(".")
	contains(t, b.fails("check"), "pagefeed.db", "must be writable")
}
