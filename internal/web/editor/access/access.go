// Package access decides who may use the editor.
package access

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/alexedwards/scs/v2"
	"github.com/rs/zerolog"
	"golang.org/x/time/rate"
)

const (
	setPassword = " Set PAGEFEED_EDIT_PASSWORD and start pagefeed again."
	reachable   = "a server that other machines can reach needs a password"
)

// Gate admits requests to the editor. Without a Password it admits only those
// from this machine, and only if Listen is a loopback address and BaseURL is empty.
type Gate struct {
	Password, BaseURL, Listen string
	Log                       zerolog.Logger

	baseHost string
	sessions *scs.SessionManager
	guesses  *guesses
}

// Start prepares the gate, and tells the operator whether there is an editor, since no published page leads to it.
func (g *Gate) Start() {
	g.sessions, g.guesses = newSessions(), &guesses{all: perMinute(guessesFromAll), from: map[netip.Addr]*rate.Limiter{}}
	if base, err := url.Parse(g.BaseURL); err == nil {
		g.baseHost = hostOf(base.Host)
	}
	if why := g.whyOff(); why != "" {
		g.Log.Info().Msgf("the editor is off: %s in PAGEFEED_EDIT_PASSWORD", why)
	} else {
		g.Log.Info().Msg("the list can be edited at /edit")
	}
}

// whyOff says why the editor refuses everyone, or returns "".
func (g *Gate) whyOff() string {
	switch {
	case g.Password != "":
		return ""
	case g.BaseURL != "":
		return "a site with --base-url needs a password"
	case !isLoopback(hostOf(g.Listen)):
		return reachable
	}
	return ""
}

// Refusal says why a request may not reach the editor at all, or returns "".
func (g *Gate) Refusal(r *http.Request) string {
	host := hostOf(r.Host)
	if g.Password == "" {
		switch {
		case g.whyOff() != "":
			return "The editor is off: " + g.whyOff() + "." + setPassword
		case !isLoopback(hostOf(r.RemoteAddr)):
			return "The editor is off: " + reachable + "." + setPassword
		case isForwarded(r):
			return "A proxy forwarded this request, and behind a proxy the editor needs a password." + setPassword
		case !isLoopback(host):
			return "Without a password the editor answers only to localhost." + setPassword
		}
	} else if !g.answersTo(host) {
		return "The editor does not answer to this host name. Use the server's IP address, or give the name in --base-url."
	}
	if new(http.CrossOriginProtection).Check(r) != nil {
		return "This request came from another site. Open the editor and do it there."
	}
	return ""
}

// answersTo reports whether host is the operator's name for this server, or one
// that a stranger cannot point at it through the public DNS.
func (g *Gate) answersTo(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") {
		return true
	}
	private := []string{".localhost", ".local", ".internal", ".home.arpa"}
	if slices.ContainsFunc(private, func(suffix string) bool { return strings.HasSuffix(host, suffix) }) {
		return true
	}
	return host == g.baseHost
}

// Site is the address, ending in a slash, at which the visitor reached this
// server. Behind a proxy only the browser knows for sure, so editor.js corrects it.
func (g *Gate) Site(r *http.Request) string {
	if g.BaseURL != "" && (isForwarded(r) || hostOf(r.Host) == g.baseHost) {
		return strings.TrimSuffix(g.BaseURL, "/") + "/"
	}
	if isSecure(r) {
		return "https://" + r.Host + "/"
	}
	return "http://" + r.Host + "/"
}

// hostOf returns an address without its port, in one spelling.
func hostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	return strings.ToLower(strings.Trim(address, "[]."))
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func isForwarded(r *http.Request) bool {
	for name := range r.Header {
		if name == "Forwarded" || name == "Via" || name == "X-Real-Ip" || strings.HasPrefix(name, "X-Forwarded-") {
			return true
		}
	}
	return false
}

// isSecure reports whether the browser speaks HTTPS, to us or to a proxy.
func isSecure(r *http.Request) bool {
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(r.Header.Get("Origin"), "https://")
}
