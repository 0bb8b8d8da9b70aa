package testenv

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// PostgresPassword is in the URL of every test database, so that a test can look for it where it must not be.
const PostgresPassword = "for-tests-only"

// Postgres is a real PostgreSQL server on loopback.
type Postgres struct {
	bin, home string
	port      int
	runAs     []string // the words that drop root, as which PostgreSQL refuses to run
	settings  string
	databases atomic.Int64
	// alive is the input of a shell that removes the server once it is closed, as it is however the tests end.
	alive io.Closer
}

var shared struct {
	sync.Mutex
	server *Postgres
}

// Database returns the URL of a new, empty database on the server that a package's tests share.
func Database(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		shared.server = newPostgres(t, "-c fsync=off -c max_connections=300")
	}
	return shared.server.NewDatabase(t)
}

// StartPostgres starts a server for one test alone, which may crash it.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := newPostgres(t, "")
	t.Cleanup(func() { _ = p.alive.Close() })
	return p
}

func newPostgres(t testing.TB, settings string) *Postgres {
	t.Helper()
	p := &Postgres{bin: postgresPrograms(t), port: FreePort(t), settings: settings}
	if os.Geteuid() == 0 {
		p.runAs = []string{Program(t, "setpriv"), "--reuid=nobody", "--regid=65534", "--clear-groups"}
	}
	// Not t.TempDir, whose parent is closed to the user that the server may run as.
	home, err := os.MkdirTemp("", "postgres-")
	if err != nil {
		t.Fatal(err)
	}
	p.home = home
	stop := p.command("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")
	remover := exec.Command(Program(t, "sh"), append([]string{"-c", `trap "" INT; read -r _; "$@"; rm -rf "$0"`, home}, stop.Args...)...)
	remover.Dir = home
	p.alive, err = remover.StdinPipe()
	if err = errors.Join(err, remover.Start(), os.Chmod(home, 0o777), os.WriteFile(filepath.Join(home, "password"), []byte(PostgresPassword), 0o644)); err != nil {
		t.Fatal(err)
	}
	p.run(t, "initdb", "--pgdata=data", "--username=pagefeed", "--auth=scram-sha-256", "--pwfile=password", "--encoding=UTF8", "--locale=C", "--no-sync")
	p.Start(t)
	return p
}

// NewDatabase makes an empty database and returns its URL.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("state", p.databases.Add(1))
	p.run(t, "createdb", "--host=127.0.0.1", fmt.Sprint("--port=", p.port), "--username=pagefeed", name)
	return fmt.Sprintf("postgres://pagefeed:%s@127.0.0.1:%d/%s?sslmode=disable", PostgresPassword, p.port, name)
}

// Start starts the server again after Crash, and waits until it answers.
func (p *Postgres) Start(t testing.TB) {
	t.Helper()
	p.run(t, "pg_ctl", "start", "--pgdata=data", "--wait", "--log=log",
		fmt.Sprintf("--options=-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories= %s", p.port, p.settings))
}

// Crash stops the server without letting it finish anything.
func (p *Postgres) Crash(t testing.TB) {
	t.Helper()
	p.run(t, "pg_ctl", "stop", "--pgdata=data", "--wait", "--mode=immediate")
}

func (p *Postgres) run(t testing.TB, program string, args ...string) {
	t.Helper()
	if out, err := p.command(program, args...).CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(p.home, "log"))
		t.Fatalf("%s: %v\n%s%s", program, err, out, log)
	}
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	words := slices.Concat(p.runAs, []string{filepath.Join(p.bin, program)}, args)
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = p.home, append(os.Environ(), "PGPASSWORD="+PostgresPassword)
	return command
}

// postgresPrograms returns the folder of the server's programs, which Debian keeps off PATH.
func postgresPrograms(t testing.TB) string {
	t.Helper()
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	initdb, err := filepath.EvalSymlinks(Program(t, "initdb"))
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Dir(initdb)
}

// FreePort returns a loopback port on which nothing listens.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}
