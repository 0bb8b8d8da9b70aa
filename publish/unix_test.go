//go:build unix

package publish_test

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"pagefeed/hashstore"
	"pagefeed/publish"
)

func TestWorldReadableWhateverTheUmask(t *testing.T) {
	s := sampleSite(t)
	defer syscall.Umask(syscall.Umask(0o077))
	s.write()
	for _, file := range append(s.names(), ".", "feeds", "groups", "history") {
		info, err := os.Stat(s.path(file))
		must(t, err)
		want := fs.FileMode(0o644)
		if info.IsDir() {
			want = 0o755
		}
		same(t, "mode of "+file, info.Mode().Perm(), want)
	}
}

// A limit on the size of files makes a write fail part of the way, as a full disk does.
func TestAFailedWriteLeavesWholeFiles(t *testing.T) {
	// The limit would also hit the log that go test keeps, so it gets a process of its own.
	if os.Getenv("LIMITED") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "LIMITED=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	s := sampleSite(t)
	s.write()
	before := s.contents()
	s.log(1, hashstore.Entry{Category: hashstore.Changed, Time: start, HTML: strings.Repeat("long ", 20_000)})

	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 50_000, Max: limit.Max}))
	err := publish.Write(t.Context(), s.store, s.Options)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if err == nil || !strings.Contains(err.Error(), "cannot write "+s.path("feeds/kettle.xml")) {
		t.Errorf("got %v, want an error that names the file", err)
	}
	same(t, "the feed", s.read("feeds/kettle.xml"), before["feeds/kettle.xml"])
	same(t, "number of files", len(s.names()), len(before))
	s.write()
	same(t, "the next pass has the entry", strings.Contains(s.read("feeds/kettle.xml"), "long long"), true)
}
