package browser

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pagefeed/filter"
)

const (
	// noBypass takes back Chromium's rule that loopback is reached without the proxy.
	noBypass = "<-loopback>"

	maxPageRequests = 2000
)

// relay is the proxy of one tab. Whatever the page asks for, from a frame, a
// worker or a socket, is sent by the Network: under the same guard, with
// the same certificate checks, and with credentials that the browser never holds.
type relay struct {
	page    Request
	server  *http.Server
	tunnels *tunnels
	url     string // for the browser

	requests, pending atomic.Int64 // how many the page has made, and how many it is waiting for
	connected         atomic.Bool  // some server has answered

	mutex    sync.Mutex
	outcomes map[string]outcome // by URL
}

// outcome is how a GET request ended.
type outcome struct {
	header http.Header
	err    error
	broken bool // the body began, and broke off
}

// newRelay starts a relay on loopback. Its requests end with ctx.
func newRelay(ctx context.Context, page Request) (*relay, error) {
	tunnels, err := newTunnels()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{
		page: page, tunnels: tunnels, url: "http://" + listener.Addr().String(), outcomes: map[string]outcome{},
	}
	r.server = &http.Server{
		Handler:           r,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: page.Timeout,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	// Should either stop early, the page fails to load and says so.
	go func() { _ = r.server.Serve(listener) }()
	go func() { _ = r.server.Serve(tunnels) }()
	return r, nil
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Method == http.MethodConnect {
		r.tunnels.open(w)
		return
	}
	// A socket or a stream of events never ends, so the page does not wait for it.
	awaited := request.Header.Get("Upgrade") == "" && request.Header.Get("Accept") != "text/event-stream"
	if r.requests.Add(1) > maxPageRequests {
		http.Error(w, "", http.StatusTooManyRequests)
		return
	}
	if awaited {
		r.pending.Add(1)
		defer r.pending.Add(-1)
	}

	address := *request.URL
	address.Scheme, address.Host = "http", request.Host
	if request.TLS != nil {
		address.Scheme = "https"
	}
	record := func(result outcome) {
		if request.Method == http.MethodGet {
			r.record(&address, result)
		}
	}
	proxy := httputil.ReverseProxy{
		Rewrite:        func(p *httputil.ProxyRequest) { p.Out.URL = &address },
		Transport:      r.page.Network,
		ErrorLog:       r.server.ErrorLog,
		ModifyResponse: func(answer *http.Response) error { return r.receive(answer, &address, record) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			record(outcome{err: r.page.Network.Explain(err, address.Host, r.connected.Load())})
			w.WriteHeader(http.StatusBadGateway)
		},
	}
	proxy.ServeHTTP(w, request)
}

// receive notes an answer, and passes on its body within the size limit.
func (r *relay) receive(answer *http.Response, address *url.URL, record func(outcome)) error {
	result := outcome{header: answer.Header.Clone()}
	if answer.StatusCode >= http.StatusBadRequest {
		result.err = r.page.Network.StatusError(address, answer)
	}
	record(result)
	r.connected.Store(true)
	if answer.StatusCode == http.StatusSwitchingProtocols {
		return nil
	}
	body := &relayedBody{ReadCloser: answer.Body, left: r.page.MaxSize}
	body.failed = func(err error) {
		if !errors.Is(err, filter.ErrCut) {
			err = r.page.Network.Explain(err, address.Host, true)
		}
		record(outcome{header: result.header, err: err, broken: true})
	}
	answer.Body = body
	return nil
}

func (r *relay) record(address *url.URL, result outcome) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.outcomes[outcomeKey(address)] = result
}

func (r *relay) outcomeOf(rawURL string) outcome {
	address, err := url.Parse(rawURL)
	if err != nil {
		return outcome{}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.outcomes[outcomeKey(address)]
}

func outcomeKey(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort) + address.RequestURI()
}

// relayedBody breaks off at the size limit, and tells why it broke off.
type relayedBody struct {
	io.ReadCloser
	left   int64
	failed func(error)
}

func (b *relayedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.left -= int64(n); b.left < 0 {
		n, err = 0, filter.ErrCut
	}
	// The browser cancels a download itself when a script leaves the page.
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		b.failed(err)
	}
	return n, err
}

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
