package login

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
)

// maxCookies bounds a session. The cookies that were set longest ago go first.
const maxCookies = 100

// Cookie is one cookie of a session. net/http's jar cannot be stored, and drops values that browsers keep.
type Cookie struct {
	Name     string    `json:"name"`
	Value    string    `json:"value"`  // exactly as it was sent
	Domain   string    `json:"domain"` // with a dot in front if it covers subdomains
	Path     string    `json:"path"`
	Expires  time.Time `json:"expires,omitzero"`
	Secure   bool      `json:"secure,omitzero"`
	HTTPOnly bool      `json:"http_only,omitzero"`
}

func parseCookie(line string, from *url.URL) (Cookie, bool) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, ok := strings.Cut(pair, "=")
	parsed, err := http.ParseSetCookie("n=v;" + attributes)
	if !ok || err != nil {
		return Cookie{}, false
	}
	c := Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: strings.ToLower(from.Hostname()), Path: parsed.Path,
		Expires: parsed.Expires, Secure: parsed.Secure && from.Scheme == "https", HTTPOnly: parsed.HttpOnly,
	}
	if parsed.Domain != "" {
		c.Domain = "." + strings.TrimPrefix(strings.ToLower(parsed.Domain), ".")
	}
	if !strings.HasPrefix(c.Path, "/") {
		c.Path = path.Dir("/" + strings.TrimPrefix(from.EscapedPath(), "/"))
	}
	if parsed.MaxAge != 0 {
		c.Expires = time.Now().Add(time.Duration(min(parsed.MaxAge, 1<<30)) * time.Second)
	}
	return c, c.suitsHost(from)
}

func (c Cookie) expired() bool { return !c.Expires.IsZero() && !c.Expires.After(time.Now()) }

func (c Cookie) suitsHost(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	return host == c.Domain || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain)
}

func (c Cookie) suits(address *url.URL) bool {
	inPath := strings.HasPrefix(address.EscapedPath()+"/", strings.TrimSuffix(c.Path, "/")+"/")
	return c.suitsHost(address) && inPath && !c.expired() && (!c.Secure || address.Scheme == "https")
}

// Keep adds cookies to the session, in place of those that they renew.
func (s *Session) Keep(cookies ...Cookie) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range cookies {
		s.Cookies = append(slices.DeleteFunc(s.Cookies, func(old Cookie) bool {
			return old.Name == c.Name && old.Domain == c.Domain && old.Path == c.Path
		}), c)
	}
	s.Cookies = slices.DeleteFunc(s.Cookies, Cookie.expired)
	s.Cookies = s.Cookies[max(0, len(s.Cookies)-maxCookies):]
}

// Receive keeps the cookies that an answer from address sets.
func (s *Session) Receive(address *url.URL, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		if c, ok := parseCookie(line, address); ok {
			s.Keep(c)
		}
	}
}

// SetCookies takes the session's cookies out of a request, whoever put them
// there. If allowed, it then adds the current ones.
func (s *Session) SetCookies(request *http.Request, allowed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var pairs []string
	own := map[string]bool{}
	longerPath := func(a, b Cookie) int { return len(b.Path) - len(a.Path) }
	for _, c := range slices.SortedStableFunc(slices.Values(s.Cookies), longerPath) {
		own[c.Name] = own[c.Name] || c.suitsHost(request.URL)
		if allowed && c.suits(request.URL) {
			pairs = append(pairs, c.Name+"="+c.Value)
		}
	}
	for pair := range strings.SplitSeq(request.Header.Get("Cookie"), ";") {
		if name, _, ok := strings.Cut(pair, "="); ok && !own[strings.TrimSpace(name)] {
			pairs = append(pairs, strings.TrimSpace(pair))
		}
	}
	if request.Header.Del("Cookie"); len(pairs) > 0 {
		request.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// ShowToScripts adds to an answer from address the cookies that a page's scripts may read, such as a token for their requests.
func (s *Session) ShowToScripts(address *url.URL, header http.Header) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.Cookies {
		if !c.HTTPOnly && c.suits(address) {
			header.Add("Set-Cookie", c.Name+"="+c.Value+"; Path="+c.Path)
		}
	}
}
