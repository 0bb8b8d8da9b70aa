package browser

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// tunnels is a listener whose connections are the insides of CONNECT requests.
// It ends their TLS, so that the requests in them are judged one by one.
type tunnels struct {
	config      *tls.Config
	connections chan net.Conn
	closed      chan struct{}
	closeOnce   sync.Once
}

func newTunnels() (*tunnels, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{DNSNames: []string{"relay.invalid"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tunnels{
		config:      &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}},
		connections: make(chan net.Conn),
		closed:      make(chan struct{}),
	}, nil
}

// open answers a CONNECT request, and hands its connection to Accept.
func (t *tunnels) open(w http.ResponseWriter) {
	connection, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	if _, err := io.WriteString(connection, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		_ = connection.Close()
		return
	}
	// A ws:// socket is tunnelled too, without TLS.
	const tlsHandshake = 0x16
	connection = peekedConn{connection, buffered.Reader}
	if first, err := buffered.Peek(1); err == nil && first[0] == tlsHandshake {
		connection = tls.Server(connection, t.config)
	}
	select {
	case t.connections <- connection:
	case <-t.closed:
		_ = connection.Close()
	}
}

func (t *tunnels) Accept() (net.Conn, error) {
	select {
	case connection := <-t.connections:
		return connection, nil
	case <-t.closed:
		return nil, net.ErrClosed
	}
}

func (t *tunnels) Close() error {
	t.closeOnce.Do(func() { close(t.closed) })
	return nil
}

func (t *tunnels) Addr() net.Addr { return &net.TCPAddr{} }

// peekedConn reads through the buffer that already holds its first bytes.
type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c peekedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }
