package fetch

import (
	"fmt"
	"net/url"
	"strings"

	"pagefeed/internal/fetch/login"
)

// access is what one download may do. It is asked again for each redirect, and
// for each request of a page in the browser.
type access struct {
	auth         string
	credentials  Credentials
	trustedHost  string
	allowPrivate bool
	session      *login.Session // nil unless the page is behind a login
	attempt      *loginAttempt  // nil unless the download is part of logging in
}

func (c *Client) accessFor(request Request, address *url.URL) (access, error) {
	credentials, known := c.options.Auth[request.Auth]
	if request.Auth != "" && !known {
		return access{}, fmt.Errorf("auth=%s names no credentials: add [auth.%[1]s] to the settings file", request.Auth)
	}
	if err := credentials.CheckClicks(request.Auth, request.clicks()); request.Auth != "" && err != nil {
		return access{}, err
	}
	a := access{auth: request.Auth, credentials: credentials, allowPrivate: c.options.AllowPrivate}
	if request.Trusted {
		a.trustedHost = address.Hostname()
	}
	return a, nil
}

// headers returns the credentials to send to address.
func (a access) headers(address *url.URL) map[string]string {
	if !a.credentials.covers(address) {
		return nil
	}
	return a.credentials.Headers
}

func (a access) mayBePrivate(address *url.URL) bool {
	return a.allowPrivate || strings.EqualFold(a.trustedHost, address.Hostname()) || a.credentials.covers(address)
}
