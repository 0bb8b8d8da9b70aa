package web

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// A limitedListener keeps a fixed number of connections open. A newcomer never
// waits: it takes the place of one that is idle or has stopped reading.
type limitedListener struct {
	net.Listener
	limit int
	clock atomic.Int64 // counts events, to tell which came first

	mu   sync.Mutex
	open map[*connection]bool
}

type connection struct {
	net.Conn
	listener   *limitedListener
	lastActive atomic.Int64 // by the listener's clock
	handling   atomic.Bool  // it has sent a request that is not yet answered
	writing    atomic.Bool
}

func limitConnections(listener net.Listener, limit int) *limitedListener {
	return &limitedListener{Listener: listener, limit: limit, open: map[*connection]bool{}}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: accepted, listener: l}
	c.touch()
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) >= l.limit {
		idlest := l.idlest()
		delete(l.open, idlest)
		_ = idlest.Close() // the server notices, and cleans up
	}
	l.open[c] = true
	return c, nil
}

// idlest returns the connection that has kept the server waiting longest.
// One for which the server is at work goes only if there is no other.
func (l *limitedListener) idlest() *connection {
	var idlest *connection
	var lowest int64
	for c := range l.open {
		rank := c.lastActive.Load()
		if c.handling.Load() && !c.writing.Load() {
			rank += l.clock.Load()
		}
		if idlest == nil || rank < lowest {
			idlest, lowest = c, rank
		}
	}
	return idlest
}

// noteState is the server's ConnState.
func (l *limitedListener) noteState(conn net.Conn, state http.ConnState) {
	c := conn.(*connection)
	c.handling.Store(state == http.StateActive)
	c.touch()
	if state == http.StateClosed || state == http.StateHijacked {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.open, c)
	}
}

func (c *connection) touch() { c.lastActive.Store(c.listener.clock.Add(1)) }

// Write sends in pieces, so that a slow reader of a long answer counts as active.
func (c *connection) Write(data []byte) (written int, err error) {
	const piece = 32 << 10
	c.writing.Store(true)
	defer c.writing.Store(false)
	for written < len(data) && err == nil {
		c.touch()
		var n int
		n, err = c.Conn.Write(data[written:min(written+piece, len(data))])
		written += n
	}
	return written, err
}
