package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"modernc.org/sqlite"
)

// SQLite's driver compiles a statement each time that it runs, which costs more than most of ours do.
// The types in this file keep compiled statements, as PostgreSQL's driver does by itself.

const maxIdleStatements = 64 // for each connection

// sqliteConnector opens connections to the data source that it names.
type sqliteConnector string

func (sqliteConnector) Driver() driver.Driver { return &sqlite.Driver{} }

func (source sqliteConnector) Connect(context.Context) (driver.Conn, error) {
	opened, err := source.Driver().Open(string(source))
	if conn, ok := opened.(driverConn); ok && err == nil {
		return &keepingConn{driverConn: conn, idle: map[string]*keptStatement{}}, nil
	} else if err == nil {
		err = fmt.Errorf("SQLite's driver gave a %T", opened)
	}
	return nil, err
}

// driverConn leaves out the methods that run a query at once, so that database/sql prepares each.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type driverStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type keepingConn struct {
	driverConn
	idle map[string]*keptStatement // by their text
}

func (c *keepingConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if kept := c.idle[query]; kept != nil {
		delete(c.idle, query)
		return kept, nil
	}
	prepared, err := c.driverConn.PrepareContext(ctx, query)
	if statement, ok := prepared.(driverStatement); ok && err == nil && strings.Contains(query, "$1") { // the others run once
		return &keptStatement{driverStatement: statement, conn: c, query: query}, nil
	}
	return prepared, err
}

func (c *keepingConn) Close() error { return errors.Join(c.closeIdle(), c.driverConn.Close()) }

func (c *keepingConn) closeIdle() (err error) {
	for _, kept := range c.idle {
		err = errors.Join(err, kept.driverStatement.Close())
	}
	clear(c.idle)
	return err
}

type keptStatement struct {
	driverStatement
	conn  *keepingConn
	query string
}

// ExecContext spares the goroutine with which the driver would watch the context. A write is short once its transaction has begun.
func (s *keptStatement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.driverStatement.ExecContext(context.WithoutCancel(ctx), args)
}

// QueryContext does the same. Queries with arguments pick few rows, and database/sql still stops between rows.
func (s *keptStatement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.driverStatement.QueryContext(context.WithoutCancel(ctx), args)
}

// Close gives the statement back to its connection.
func (s *keptStatement) Close() (err error) {
	if s.conn.idle[s.query] != nil {
		return s.driverStatement.Close()
	}
	if len(s.conn.idle) == maxIdleStatements {
		err = s.conn.closeIdle()
	}
	s.conn.idle[s.query] = s
	return err
}
