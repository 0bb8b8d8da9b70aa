package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// PostgresPassword is in the URL of every test database, so that a test can look for it where it must not be.
const PostgresPassword = "for-tests-only"

// Postgres is a real PostgreSQL server that lasts as long as one test.
type Postgres struct {
	t    testing.TB
	bin  string
	home string
	port int

	databases int
}

// StartPostgres starts an empty server on loopback.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := &Postgres{t: t, bin: postgresPrograms(t), port: FreePort(t)}
	// Not t.TempDir, whose parent is closed to the user that the server may run as.
	home, err := os.MkdirTemp("", "postgres-")
	if err == nil {
		err = os.Chmod(home, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	p.home = home
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	if err := os.WriteFile(filepath.Join(home, "password"), []byte(PostgresPassword), 0o644); err != nil {
		t.Fatal(err)
	}
	p.run("initdb", "--pgdata=data", "--username=pagefeed", "--auth=scram-sha-256", "--pwfile=password", "--encoding=UTF8", "--locale=C", "--no-sync")
	p.Start()
	t.Cleanup(func() { _ = p.command("pg_ctl", "stop", "--pgdata=data", "--mode=immediate").Run() }) // it may be down already
	return p
}

// NewDatabase makes an empty database and returns its URL.
func (p *Postgres) NewDatabase() string {
	p.t.Helper()
	p.databases++
	name := fmt.Sprint("state", p.databases)
	p.run("createdb", "--host=127.0.0.1", fmt.Sprint("--port=", p.port), "--username=pagefeed", name)
	return fmt.Sprintf("postgres://pagefeed:%s@127.0.0.1:%d/%s?sslmode=disable", PostgresPassword, p.port, name)
}

// Start starts the server again after Crash, and waits until it answers.
func (p *Postgres) Start() {
	p.t.Helper()
	p.run("pg_ctl", "start", "--pgdata=data", "--wait", "--log=log",
		fmt.Sprintf("--options=-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories=", p.port))
}

// Crash stops the server without letting it finish anything.
func (p *Postgres) Crash() {
	p.t.Helper()
	p.run("pg_ctl", "stop", "--pgdata=data", "--wait", "--mode=immediate")
}

func (p *Postgres) run(program string, args ...string) {
	p.t.Helper()
	if out, err := p.command(program, args...).CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(p.home, "log"))
		p.t.Fatalf("%s: %v\n%s%s", program, err, out, log)
	}
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	words := append([]string{filepath.Join(p.bin, program)}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		words = append([]string{Program(p.t, "setpriv"), "--reuid=nobody", "--regid=65534", "--clear-groups"}, words...)
	}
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
