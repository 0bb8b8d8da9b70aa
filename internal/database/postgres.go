package database

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

// postgresConnections leaves room for many workers under PostgreSQL's default limit of 100.
const postgresConnections = 4

// IsPostgres reports whether location is the URL of a PostgreSQL database.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func openPostgres(location string) (*DB, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return nil, fmt.Errorf("state: %w", err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	db := &DB{
		DB:      stdlib.OpenDB(*config),
		Name:    fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database),
		dialect: goose.DialectPostgres,
		locks:   advisoryLocks{sessions: stdlib.OpenDB(*config)},
	}
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return db, nil
}

// advisoryLocks holds each lock in a session of its own, which the server ends
// when the process dies. They have their own pool so that they cannot starve queries.
type advisoryLocks struct{ sessions *sql.DB }

func (l advisoryLocks) try(ctx context.Context, name string) (func(), error) {
	session, err := l.sessions.Conn(ctx)
	if err != nil {
		return nil, err
	}
	var taken bool
	err = session.QueryRowContext(ctx,
		`SELECT pg_try_advisory_lock(hashtextextended(current_schema() || '/' || $1::text, 0))`, name).Scan(&taken)
	if err != nil || !taken {
		_ = session.Close() // only returns it to the pool
		return nil, err
	}
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		// If this fails, the driver drops the session, and the lock with it.
		_, _ = session.ExecContext(ctx, `SELECT pg_advisory_unlock_all()`)
		_ = session.Close()
	}, nil
}

func (l advisoryLocks) close() error { return l.sessions.Close() }
