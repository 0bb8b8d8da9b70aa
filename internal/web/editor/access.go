package editor

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const (
	setPassword = " Set PAGEFEED_EDIT_PASSWORD and start pagefeed again."
	reachable   = "a server that other machines can reach needs a password"
)

// whyOff says why the editor refuses everyone, or returns "".
func (e *editor) whyOff() string {
	switch {
	case e.Password != "":
		return ""
	case e.BaseURL != "":
		return "a site with --base-url needs a password"
	case !isLoopback(hostOf(e.Listen)):
		return reachable
	}
	return ""
}

// announce tells the operator that there is an editor, since the published pages do not lead to it.
func (e *editor) announce() {
	if why := e.whyOff(); why != "" {
		e.Log.Info().Msgf("the editor is off: %s in PAGEFEED_EDIT_PASSWORD", why)
	} else {
		e.Log.Info().Msg("the list can be edited at /edit")
	}
}

// refusal says why a request may not reach the editor at all, or returns "".
func (e *editor) refusal(r *http.Request) string {
	host := hostOf(r.Host)
	if e.Password == "" {
		switch {
		case e.whyOff() != "":
			return "The editor is off: " + e.whyOff() + "." + setPassword
		case !isLoopback(hostOf(r.RemoteAddr)):
			return "The editor is off: " + reachable + "." + setPassword
		case isForwarded(r):
			return "A proxy forwarded this request, and behind a proxy the editor needs a password." + setPassword
		case !isLoopback(host):
			return "Without a password the editor answers only to localhost." + setPassword
		}
	} else if !e.answersTo(host) {
		return "The editor does not answer to this host name. Use the server's IP address, or give the name in --base-url."
	}
	if e.origins.Check(r) != nil {
		return "This request came from another site. Open the editor and do it there."
	}
	return ""
}

// answersTo reports whether host is the operator's name for this server, or one
// that a stranger cannot point at it through the public DNS.
func (e *editor) answersTo(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") {
		return true
	}
	private := []string{".localhost", ".local", ".internal", ".home.arpa"}
	if slices.ContainsFunc(private, func(suffix string) bool { return strings.HasSuffix(host, suffix) }) {
		return true
	}
	return host == e.baseHost()
}

func (e *editor) baseHost() string {
	base, err := url.Parse(e.BaseURL)
	if err != nil {
		return ""
	}
	return hostOf(base.Host)
}

// site is the address, ending in a slash, at which the visitor reached this
// server. Behind a proxy only the browser knows for sure, so editor.js mends it.
func (e *editor) site(r *http.Request) string {
	if e.BaseURL != "" && (isForwarded(r) || hostOf(r.Host) == e.baseHost()) {
		return strings.TrimSuffix(e.BaseURL, "/") + "/"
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
