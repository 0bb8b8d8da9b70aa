package fetch

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"pagefeed/internal/fetch/login"
)

// Credentials are the headers and the login that the operator lets a watch use, under some URL prefixes only.
type Credentials struct {
	URLs    []string          `toml:"urls"`
	Headers map[string]string `toml:"headers"`
	Private bool              `toml:"private"` // every feed that uses them is private
	Clicks  []string          `toml:"clicks"`  // the only selectors that click= may use with them
	Login   *login.Settings   `toml:"login"`
}

// Validate reports the first prefix or header that cannot be used. It never quotes a header's value.
func (c Credentials) Validate() error {
	if len(c.URLs) == 0 {
		return errors.New(`urls is missing: name the prefixes that it is for, as in urls = ["https://wiki.example.org/public/"]`)
	}
	for i, raw := range c.URLs {
		prefix, err := url.Parse(raw)
		switch {
		case err != nil || !isWeb(prefix):
			return fmt.Errorf("prefix %d of urls is not a URL that starts with http:// or https://", i+1)
		case prefix.User != nil:
			return fmt.Errorf("prefix %d of urls holds a user name: put it in an Authorization header", i+1)
		case prefix.RawQuery != "" || prefix.Fragment != "" || climbs(prefix.Path):
			return fmt.Errorf("prefix %d of urls may have a host and a plain path, but no ?, # or dot segment", i+1)
		}
	}
	for name, value := range c.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			return errors.New(`a key of headers is not a header name: write headers = { Cookie = "…" }`)
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("the value of header %s holds a line break or another control character", name)
		}
	}
	if c.Login != nil {
		return c.Login.Validate()
	}
	return nil
}

// CheckClicks returns an error if a line with auth=name may not click one of the selectors.
func (c Credentials) CheckClicks(name string, selectors []string) error {
	for _, selector := range selectors {
		if !slices.Contains(c.Clicks, selector) {
			return fmt.Errorf("click=%q is not allowed with auth=%s: the operator can add it to clicks under [auth.%[2]s]", selector, name)
		}
	}
	return nil
}

// Sections returns the name of each set of credentials, and whether it is private.
func (c *Client) Sections() map[string]bool {
	sections := make(map[string]bool, len(c.options.Auth))
	for name, credentials := range c.options.Auth {
		sections[name] = credentials.Private
	}
	return sections
}

// covers reports whether address lies under one of the prefixes.
// A prefix ends at a whole segment: /public does not cover /publicity.
func (c Credentials) covers(address *url.URL) bool {
	return slices.ContainsFunc(c.URLs, func(raw string) bool {
		prefix, err := url.Parse(raw)
		if err != nil || !sameOrigin(prefix, address) {
			return false
		}
		folder := strings.TrimSuffix(prefix.EscapedPath(), "/") + "/"
		return folder == "/" || strings.HasPrefix(address.EscapedPath()+"/", folder) && !climbs(address.Path)
	})
}

// hasOrigin reports whether one of the prefixes is on the site that an Origin header names.
func (c Credentials) hasOrigin(origin string) bool {
	site, err := url.Parse(origin)
	return err == nil && slices.ContainsFunc(c.URLs, func(raw string) bool {
		prefix, err := url.Parse(raw)
		return err == nil && sameOrigin(prefix, site)
	})
}

// climbs reports whether some server would read a decoded path as going up a folder.
// Some take a backslash for a slash, drop what follows a semicolon, or decode twice.
func climbs(path string) bool {
	path = strings.NewReplacer("%2e", ".", "%2f", "/", "%5c", "/", `\`, "/", ";", "/").Replace(strings.ToLower(path))
	for segment := range strings.SplitSeq(path, "/") {
		if strings.TrimSpace(segment) == ".." {
			return true
		}
	}
	return false
}

// SectionFor returns the name of the [auth] section whose urls hold an address, or "".
// Of several, it is the one with the longest prefix.
func (c *Client) SectionFor(address string) (section string) {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	longest := 0
	for _, name := range slices.Sorted(maps.Keys(c.options.Auth)) {
		for _, prefix := range c.options.Auth[name].URLs {
			if len(prefix) > longest && (Credentials{URLs: []string{prefix}}).covers(parsed) {
				section, longest = name, len(prefix)
			}
		}
	}
	return section
}
