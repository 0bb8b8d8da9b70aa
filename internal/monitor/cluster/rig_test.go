package cluster_test

import (
	"database/sql"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/testenv"
)

// patience is how long anything may take before it counts as stuck.
const patience = 3 * time.Minute

// A rig is a PostgreSQL state, and a folder with its list, for real processes.
type rig struct {
	t      testing.TB
	server *testenv.Postgres
	state  string
	home   string
	db     *sql.DB
	store  *hashstore.Store
}

func newRig(t testing.TB) *rig { return openRig(t, nil, testenv.Database(t)) }

// newRigAlone has a server of its own, to crash or to measure.
func newRigAlone(t testing.TB) *rig {
	server := testenv.StartPostgres(t)
	return openRig(t, server, server.NewDatabase(t))
}

func openRig(t testing.TB, server *testenv.Postgres, state string) *rig {
	r := &rig{t: t, server: server, state: state, home: t.TempDir()}
	r.store = r.openStore()
	r.db = must(sql.Open("pgx", r.state))
	t.Cleanup(func() {
		_ = r.db.Close()
		for name, content := range files(r.home) {
			r.keepsSecret(name, name+content)
		}
	})
	return r
}

func (r *rig) openStore() *hashstore.Store {
	store := must(hashstore.Open(r.t.Context(), r.state))
	r.t.Cleanup(func() { _ = store.Close() })
	return store
}

// keepsSecret sees all that any test's processes print or write.
func (r *rig) keepsSecret(where, text string) {
	if strings.Contains(text, testenv.PostgresPassword) {
		r.t.Errorf("the database's password is in %s:\n%.2000s", where, text)
	}
}

func (r *rig) write(name string, lines ...string) {
	ok(r.t, os.WriteFile(filepath.Join(r.home, name), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
}

// read returns a file of the home folder, or nothing if it is missing.
func (r *rig) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.home, name))
	return string(content)
}

// count returns the answer to a query, or -1 while the server gives none.
func (r *rig) count(query string) int {
	n := -1
	_ = r.db.QueryRow(query).Scan(&n)
	return n
}

func (r *rig) entries() int { return r.count(`SELECT seq FROM counter`) }

// makeDue stands in for the passing of an interval.
func (r *rig) makeDue() { must(r.db.Exec(`UPDATE watches SET due = 1`)) }

func (r *rig) command(args ...string) *exec.Cmd {
	path, err := testenv.Pagefeed()
	ok(r.t, err)
	command := exec.Command(path, args...)
	command.Dir = r.home
	command.Env = append(os.Environ(), "PAGEFEED_STATE="+r.state, "PAGEFEED_ALLOW_PRIVATE=true", "PAGEFEED_LOG_LEVEL=debug")
	return command
}

// exits runs a command to its end and returns what it printed.
func (r *rig) exits(status int, args ...string) string {
	r.t.Helper()
	command := r.command(args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		r.t.Fatalf("pagefeed %s: wanted status %d, got %v\n%s", args[0], status, err, output)
	}
	r.keepsSecret("the output of "+args[0], string(output))
	return string(output)
}

// A process is a command that keeps running.
type process struct {
	*exec.Cmd
	rig     *rig
	logFile string
}

// start starts a command whose requests carry its name.
func (r *rig) start(name, dir string, args ...string) *process {
	p := &process{Cmd: r.command(append(args, "--base-url", "http://"+name+".invalid/")...), rig: r, logFile: name + ".log"}
	log := must(os.Create(filepath.Join(r.home, p.logFile)))
	p.Dir, p.Stdout, p.Stderr = dir, log, log
	ok(r.t, p.Start())
	ok(r.t, log.Close())
	r.t.Cleanup(func() {
		p.kill()
		if log := p.log(); r.t.Failed() {
			r.t.Logf("the end of %s:\n%s", p.logFile, log[max(0, len(log)-3000):])
		}
	})
	return p
}

func (r *rig) run(name string, args ...string) *process {
	return r.start(name, r.home, append([]string{"run"}, args...)...)
}

// worker starts a worker in an empty folder of its own, and waits until it is ready.
func (r *rig) worker(name string, args ...string) *process {
	p := r.start(name, r.t.TempDir(), append([]string{"worker"}, args...)...)
	p.says("waiting for checks")
	return p
}

func (p *process) log() string { return p.rig.read(p.logFile) }

func (p *process) says(words string) {
	p.rig.t.Helper()
	await(p.rig.t, words+" in "+p.logFile, func() bool { return strings.Contains(p.log(), words) })
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended already
	_ = p.Wait()
}

// stop asks the process to end, which it must do with status 0.
func (p *process) stop() {
	p.rig.t.Helper()
	ok(p.rig.t, p.Process.Signal(syscall.SIGTERM))
	ok(p.rig.t, p.Wait())
}

// files returns what is under dir, by relative name.
func files(dir string) map[string]string {
	found := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	})
	return found
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("no %q in:\n%.2000s", part, text)
	}
}

func await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
