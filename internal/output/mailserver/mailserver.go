// Package mailserver reads the settings of the operator's mail server, and opens sessions with it.
package mailserver

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"pagefeed/internal/plain"
)

// Server is the operator's mail server.
type Server struct {
	host           string
	port           int
	user, password string
	From           *netmail.Address
	ImplicitTLS    bool
	local          bool // nothing leaves this machine, so TLS is optional
	tls            *tls.Config
}

// Parse checks a server's settings, and connects to nothing. ca is a PEM file to trust in place of the system's authorities.
func Parse(address, from, ca string) (*Server, error) {
	// A password from the environment is not escaped, so it is taken out before the rest is parsed.
	scheme, rest, _ := strings.Cut(address, "://")
	at := strings.LastIndexByte(rest, '@')
	user, password, _ := strings.Cut(rest[:max(at, 0)], ":")
	u, err := url.Parse(scheme + "://" + rest[at+1:])
	if err != nil || (u.Scheme != "smtp" && u.Scheme != "smtps") || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, errors.New("url must look like smtp://user:password@host:587 or smtps://user:password@host:465")
	}
	s := &Server{host: u.Hostname(), user: unescaped(user), password: unescaped(password)}
	s.ImplicitTLS = u.Scheme == "smtps" || u.Port() == "465" // that port speaks nothing else
	s.local = !s.ImplicitTLS && ca == "" && (strings.EqualFold(s.host, "localhost") || net.ParseIP(s.host).IsLoopback())
	defaultPort := "587"
	if s.ImplicitTLS {
		defaultPort = "465"
	} else if s.local {
		defaultPort = "25"
	}
	if s.port, err = strconv.Atoi(cmp.Or(u.Port(), defaultPort)); err != nil || s.port < 1 || s.port > 65535 {
		return nil, errors.New("url has a port outside 1 to 65535")
	}
	if s.From, err = netmail.ParseAddress(from); err != nil {
		return nil, errors.New("from must be an address, like pagefeed@example.org")
	}
	// A local server usually has a self-signed certificate, which is no worse than the plain text allowed to it.
	s.tls = &tls.Config{ServerName: s.host, InsecureSkipVerify: s.local}
	if ca != "" {
		pem, err := os.ReadFile(ca)
		if err != nil {
			return nil, fmt.Errorf("ca: %w", err)
		}
		if s.tls.RootCAs = x509.NewCertPool(); !s.tls.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ca: %s holds no certificate in PEM form", ca)
		}
	}
	return s, nil
}

// unescaped decodes %XX, unless a stray % shows that the text was never encoded.
func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// Secrets returns the password in each form that the server may quote.
func (s *Server) Secrets() []string {
	if s.password == "" {
		return nil
	}
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	return []string{s.password, encoded(s.password), encoded("\x00" + s.user + "\x00" + s.password)}
}

// Connect opens a session and logs in. ctx must end soon after the session, which closes the connection.
func (s *Server) Connect(ctx context.Context) (*smtp.Client, error) {
	// The library obeys ctx only while it dials, so the connection is made and closed here.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Address())
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	dial := func(context.Context, string, string) (net.Conn, error) {
		if s.ImplicitTLS {
			return tls.Client(conn, s.tls), nil
		}
		return conn, nil
	}
	hostname, _ := os.Hostname() // without one, the address stands in
	options := []mail.Option{mail.WithDialContextFunc(dial), mail.WithTLSConfig(s.tls), mail.WithTimeout(time.Hour),
		mail.WithHELO(helloName(hostname, conn.LocalAddr().(*net.TCPAddr).IP))}
	switch {
	case s.ImplicitTLS:
		options = append(options, mail.WithSSL())
	case s.local:
		options = append(options, mail.WithTLSPolicy(mail.TLSOpportunistic))
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	if s.user != "" {
		// The policy above decides on encryption before a password is sent.
		options = append(options, mail.WithUsername(s.user), mail.WithPassword(s.password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc, mail.SMTPAuthSCRAMSHA256, mail.SMTPAuthCramMD5))
	}
	client, err := mail.NewClient(s.host, options...)
	if err != nil {
		return nil, err
	}
	return client.DialToSMTPClientWithContext(ctx)
}

// Address returns the host and port.
func (s *Server) Address() string { return net.JoinHostPort(s.host, strconv.Itoa(s.port)) }

var fullHostname = plain.Pattern(`(?i)^([a-z\d-]+\.)+[a-z][a-z\d-]*$`)

// helloName is a full name or an address literal, since a strict server refuses any other (RFC 5321, 4.1.4).
func helloName(hostname string, ip net.IP) string {
	switch {
	case fullHostname().MatchString(hostname):
		return hostname
	case ip.To4() == nil:
		return "[IPv6:" + ip.String() + "]"
	}
	return "[" + ip.String() + "]"
}
