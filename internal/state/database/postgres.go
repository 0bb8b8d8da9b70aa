package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	// postgresConnections leaves room for many workers under PostgreSQL's default limit of 100.
	postgresConnections = 4
	// serverTimeout is the wait for a connection, or for an answer that takes the server no work.
	serverTimeout = 10 * time.Second
)

// errBadURL replaces the driver's errors, which may quote a part of the password.
var errBadURL = errors.New("the state's URL is not valid: it looks like postgres://user:password@host:5432/database?sslmode=require, " +
	"with @ / ? # % in a password written as %40 %2F %3F %23 %25, and any file that it names must be readable")

// IsPostgres reports whether location is meant as the URL of a PostgreSQL database.
func IsPostgres(location string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(location), ":")
	return found && (scheme == "postgres" || scheme == "postgresql")
}

func openPostgres(location string) (*DB, error) {
	config, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = serverTimeout
	}
	// Many statements spell out a list of ids and never come again, so the server is not to keep their plans.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	open := func() *sql.DB { return stdlib.OpenDB(*config, stdlib.OptionAfterConnect(LimitSession)) }
	lockPool := open()
	db := &DB{
		DB:      open(),
		Name:    fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database),
		dialect: goose.DialectPostgres,
		locks:   &advisoryLocks{pool: lockPool, sessions: map[string]*sql.Conn{}},
		hosts:   &hostLocks{pool: lockPool, holders: map[string]int{}},
	}
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return db, nil
}

// parseURL refuses what would make a part of the password pass for the host or the database, which messages name.
func parseURL(location string) (*pgx.ConnConfig, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errBadURL
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, errBadURL
	}
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return nil, errBadURL
	}
	return config, nil
}

// connectionCause picks the attempt that explains a failure to connect, and passes any other error on.
// The driver tries with TLS and then without, and lists both, so a wrong password reads like a fault of TLS.
func connectionCause(err error) error {
	failure, ok := errors.AsType[*pgconn.ConnectError](err)
	if !ok {
		return err
	}
	cause := failure.Unwrap()
	if answer, ok := errors.AsType[*pgconn.PgError](cause); ok {
		cause = answer
	} else if joined, ok := cause.(interface{ Unwrap() []error }); ok {
		attempts := joined.Unwrap()
		cause = attempts[len(attempts)-1]
	}
	return fmt.Errorf("cannot connect as %s: %w", failure.Config.User, cause)
}

func postgresRemedy(err error) string {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return ""
	}
	switch answer.Code {
	case "3D000": // invalid_catalog_name
		return "; make it first, with createdb --owner USER NAME"
	case "42501": // insufficient_privilege
		return "; the user should own the database and the tables in it"
	}
	return ""
}

// LimitSession has the server end a session within a minute if its machine
// vanishes, or its process freezes in a transaction. By default its locks would
// hold up every other process for hours.
func LimitSession(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
		SET tcp_user_timeout = '50s'; SET idle_in_transaction_session_timeout = '50s'`)
	return err
}

// lockKey is the number of the advisory lock whose name is $1.
const lockKey = `hashtextextended(current_schema() || '/' || $1::text, 0)`

// advisoryLocks holds each lock in a session of its own, which the server ends
// when the process dies. They have their own pool so that they cannot starve queries.
type advisoryLocks struct {
	pool  *sql.DB
	local memoryLocks // taken first, so that however many wait for a lock, they use one session

	mu       sync.Mutex
	sessions map[string]*sql.Conn // by the lock that each holds
}

func (l *advisoryLocks) try(ctx context.Context, name string) (func(), error) {
	releaseLocal, err := l.local.try(ctx, name)
	if releaseLocal == nil {
		return nil, err
	}
	session, err := l.take(ctx, name)
	if session == nil {
		releaseLocal()
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sessions[name] = session
	return sync.OnceFunc(func() {
		defer releaseLocal()
		l.mu.Lock()
		delete(l.sessions, name)
		l.mu.Unlock()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), serverTimeout)
		defer cancel()
		// If this fails, the driver drops the session, and the lock with it.
		_, _ = session.ExecContext(ctx, `SELECT pg_advisory_unlock_all()`)
		_ = session.Close()
	}), nil
}

// take returns a session that holds the lock, or nil.
func (l *advisoryLocks) take(ctx context.Context, name string) (*sql.Conn, error) {
	session, err := l.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	var taken bool
	err = session.QueryRowContext(ctx, `SELECT pg_try_advisory_lock(`+lockKey+`)`, name).Scan(&taken)
	if err != nil || !taken {
		_ = session.Close() // only returns it to the pool
		return nil, err
	}
	return session, nil
}

// verify finds the locks that a restart of the server has ended. Their holders
// must not write on, since another process may have taken their work over.
func (l *advisoryLocks) verify(ctx context.Context) error {
	// A ping that is cancelled would itself end the session.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), serverTimeout)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(l.sessions)) {
		if err := l.sessions[name].PingContext(ctx); err != nil {
			return fmt.Errorf("the lock %q was lost with its connection: %w", name, err)
		}
	}
	return nil
}

func (l *advisoryLocks) close() error { return l.pool.Close() }
