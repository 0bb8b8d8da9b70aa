package fetch

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"pagefeed/internal/plain"
)

// Host returns the host and port of a URL, spelt one way. Limits and rests are kept by it.
func Host(rawURL string) string {
	address, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return hostPort(address)
}

func hostPort(address *url.URL) string {
	port := "80"
	if address.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), port))
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && hostPort(a) == hostPort(b)
}

func isWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// withoutUser leaves out a name and password, which every relative link of the page would inherit.
func withoutUser(address *url.URL) string {
	bare := *address
	bare.User = nil
	return bare.String()
}

var barePercent = plain.Pattern(`%([[:xdigit:]]{2})?`)

// resolve reads an address as a browser does, to which a % without two hex digits is no error.
func resolve(base *url.URL, reference string) (*url.URL, error) {
	if address, err := base.Parse(reference); err == nil {
		return address, nil
	}
	return base.Parse(barePercent().ReplaceAllStringFunc(reference, func(escape string) string {
		if escape == "%" {
			return "%25"
		}
		return escape
	}))
}

// withSendableQuery escapes the spaces and non-ASCII bytes of a query, as a browser
// does. net/url does so for a path only, and servers refuse the request.
func withSendableQuery(address *url.URL) *url.URL {
	var query []byte
	for _, b := range []byte(address.RawQuery) {
		if b <= ' ' || b > '~' || b == '"' || b == '<' || b == '>' {
			query = fmt.Appendf(query, "%%%02X", b)
		} else {
			query = append(query, b)
		}
	}
	sendable := *address
	sendable.RawQuery = string(query)
	return &sendable
}
