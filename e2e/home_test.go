//go:build linux

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

// A home is a folder in which pagefeed runs with its default paths, and a site for it to watch.
type home struct {
	*site
	t   *testing.T
	dir string

	ulimit string // arguments to the shell's ulimit, for the commands that follow
	user   *syscall.Credential
	env    []string
}

func newHome(t *testing.T) *home {
	ok(t, installBinary())
	return &home{site: newSite(t), t: t, dir: t.TempDir()}
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) write(name, text string) {
	h.t.Helper()
	ok(h.t, os.WriteFile(h.path(name), []byte(text), 0o644))
}

func (h *home) read(name string) string {
	h.t.Helper()
	data, err := os.ReadFile(h.path(name))
	ok(h.t, err)
	return string(data)
}

// list saves the watchlist by rename, as editors do. In it, @/ stands for the site.
func (h *home) list(lines ...string) {
	h.write("watchlist.new", strings.ReplaceAll(strings.Join(lines, "\n"), "@/", h.URL+"/")+"\n")
	ok(h.t, os.Rename(h.path("watchlist.new"), h.path("watchlist.txt")))
}

// A process is one run of pagefeed. It does not outlive its test.
type process struct {
	*exec.Cmd
	t        *testing.T
	out, log lockedBuffer
	ended    chan struct{}
}

func (h *home) start(args ...string) *process {
	h.t.Helper()
	command := append([]string{binary}, args...)
	if h.ulimit != "" {
		command = append([]string{testenv.Program(h.t, "sh"), "-c", "ulimit " + h.ulimit + ` && exec "$@"`, "sh"}, command...)
	}
	ctx, cancel := context.WithTimeout(h.t.Context(), 2*patience)
	p := &process{Cmd: exec.CommandContext(ctx, command[0], command[1:]...), t: h.t, ended: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr = h.dir, &p.out, &p.log
	p.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.dir, "TMPDIR=" + os.TempDir(), "PAGEFEED_ALLOW_PRIVATE=true", "GOMAXPROCS=2"}
	p.Env = append(p.Env, h.env...)
	p.SysProcAttr = &syscall.SysProcAttr{Credential: h.user}
	ok(h.t, p.Start())
	go func() {
		defer close(p.ended)
		defer cancel()
		_ = p.Wait() // ProcessState tells how it ended
	}()
	h.t.Cleanup(func() { <-p.ended })
	return p
}

// startRun starts `run` with checks as frequent as it allows.
func (h *home) startRun() *process {
	return h.start("run", "--every", "1s", "--min-every", "1s")
}

// exits waits for the process to end with a status.
func (p *process) exits(status int) *process {
	p.t.Helper()
	if <-p.ended; p.ProcessState.ExitCode() != status {
		p.t.Fatalf("%s: %s, want %d\n%.2000s\n%.2000s", p.Args, p.ProcessState, status, &p.out, &p.log)
	}
	return p
}

// peakMemory waits for the process to end, and returns the most megabytes that it was
// seen to hold. The figure that the kernel gives afterwards starts from the test's own.
func (p *process) peakMemory() (megabytes int) {
	p.t.Helper()
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid)) // it may just have ended
		var kibibytes int
		if _, peak, found := strings.Cut(string(status), "VmHWM:"); found {
			must(fmt.Sscan(peak, &kibibytes))
		}
		megabytes = max(megabytes, kibibytes*1024/1e6)
		select {
		case <-p.ended:
			return megabytes
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (p *process) signal(signal os.Signal) *process {
	p.t.Helper()
	ok(p.t, p.Process.Signal(signal))
	return p
}

// succeeds runs a command that must exit with 0.
func (h *home) succeeds(args ...string) *process {
	h.t.Helper()
	return h.start(args...).exits(0)
}

// fails runs a command that must exit with 1, and returns its complaint.
func (h *home) fails(args ...string) string {
	h.t.Helper()
	return h.start(args...).exits(1).log.String()
}

type result struct{ Feed, Outcome, Error string }

func (r result) String() string { return strings.TrimSpace(fmt.Sprint(r.Outcome, " ", r.Error)) }

// check runs a pass, and returns the results by feed.
func (h *home) check(args ...string) map[string]result {
	h.t.Helper()
	return h.succeeds(append([]string{"check", "--json"}, args...)...).results()
}

func (p *process) results() map[string]result {
	p.t.Helper()
	results := map[string]result{}
	for line := range strings.Lines(p.out.String()) {
		var r result
		ok(p.t, json.Unmarshal([]byte(line), &r))
		results[r.Feed] = r
	}
	return results
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
