package notify

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

const mailPassword = "s3cret/#pass"

// mailServer is a real SMTP server on loopback.
type mailServer struct {
	f       *fixture
	address string
	ca      string // the file of its certificate

	mu      sync.Mutex
	answer  func(step, text string) error // to RCPT and DATA
	letters []letter                      // every one that was offered
}

type letter struct {
	raw              []byte
	accepted, secure bool
	user, hello      string
	to               []string
}

// newMailServer starts a server whose security is "none", "starttls" or "tls".
func newMailServer(f *fixture, security string) *mailServer {
	donor := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	donor.Close()
	config := &tls.Config{Certificates: donor.TLS.Certificates}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	s := &mailServer{f: f, address: listener.Addr().String(), ca: filepath.Join(f.TempDir(), "ca.pem")}
	f.must(os.WriteFile(s.ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600))

	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &mailSession{server: s, conn: conn}, nil }))
	server.AllowInsecureAuth, server.MaxLineLength, server.ErrorLog = true, 1000, log.New(io.Discard, "", 0)
	switch security {
	case "starttls":
		server.TLSConfig = config
	case "tls":
		listener = tls.NewListener(listener, config)
	}
	go func() { _ = server.Serve(listener) }()
	f.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return s
}

// config has one target, and url up to the server's address.
func (s *mailServer) config(url string, target Target) Config {
	target.Email = "reader@example.org"
	config := only(target)
	config.SMTP = SMTP{URL: url + s.address, From: "Page Feed <pagefeed@example.org>"}
	return config
}

func (s *mailServer) answerWith(answer func(step, text string) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

func (s *mailServer) ask(step, text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answer == nil {
		return nil
	}
	return s.answer(step, text)
}

func (s *mailServer) offered() []letter {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.letters
}

func (s *mailServer) subjects() (accepted []string) {
	for _, l := range s.offered() {
		if l.accepted {
			accepted = append(accepted, s.header(l, "Subject"))
		}
	}
	return accepted
}

func (s *mailServer) parse(l letter) *netmail.Message {
	parsed, err := netmail.ReadMessage(bytes.NewReader(l.raw))
	s.f.must(err)
	return parsed
}

func (s *mailServer) header(l letter, name string) string {
	value, err := new(mime.WordDecoder).DecodeHeader(s.parse(l).Header.Get(name))
	s.f.must(err)
	return value
}

// bodies returns a letter's decoded parts by media type.
func (s *mailServer) bodies(l letter) map[string]string {
	read := func(r io.Reader) string {
		body, err := io.ReadAll(r)
		s.f.must(err)
		return strings.TrimSpace(strings.ReplaceAll(string(body), "\r\n", "\n"))
	}
	parsed := s.parse(l)
	kind, params, err := mime.ParseMediaType(parsed.Header.Get("Content-Type"))
	s.f.must(err)
	if kind != "multipart/alternative" {
		return map[string]string{kind: read(quotedprintable.NewReader(parsed.Body))}
	}
	bodies := map[string]string{}
	for parts := multipart.NewReader(parsed.Body, params["boundary"]); ; {
		part, err := parts.NextPart()
		if err == io.EOF {
			return bodies
		}
		s.f.must(err)
		kind, _, _ := strings.Cut(part.Header.Get("Content-Type"), ";")
		bodies[kind] = read(part)
	}
}

type mailSession struct {
	server *mailServer
	conn   *smtp.Conn
	user   string
	to     []string
}

func (*mailSession) Reset()                               {}
func (*mailSession) Logout() error                        { return nil }
func (*mailSession) Mail(string, *smtp.MailOptions) error { return nil }
func (*mailSession) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	err := s.server.ask("RCPT", to)
	if err == nil {
		s.to = append(s.to, to)
	}
	return err
}

func (s *mailSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if password != mailPassword {
			return &smtp.SMTPError{Code: 535, EnhancedCode: smtp.EnhancedCode{5, 7, 8}, Message: "bad password " + password}
		}
		s.user = user
		return nil
	}), nil
}

func (s *mailSession) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	err = s.server.ask("DATA", string(raw))
	_, secure := s.conn.TLSConnectionState()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.letters = append(s.server.letters, letter{raw: raw, accepted: err == nil, secure: secure, user: s.user, hello: s.conn.Hostname(), to: s.to})
	return err
}
