package fetch

import (
	"net/http"
	"net/url"
	"strings"
)

// keepCookies stores an answer's cookies. net/http drops those that hold quotes, brackets
// or letters beyond ASCII, which browsers keep, so names and values are escaped in the jar.
func keepCookies(jar http.CookieJar, address *url.URL, header http.Header) {
	var cookies []*http.Cookie
	for _, line := range header["Set-Cookie"] {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, _ := strings.Cut(pair, "=")
		escaped := url.QueryEscape(strings.TrimSpace(name)) + "=" + url.QueryEscape(strings.TrimSpace(value))
		if cookie, err := http.ParseSetCookie(escaped + ";" + attributes); err == nil {
			cookies = append(cookies, cookie)
		}
	}
	jar.SetCookies(address, cookies)
}

// addCookies gives a request the cookies that keepCookies has stored for its address.
func addCookies(request *http.Request, jar http.CookieJar) {
	for _, cookie := range jar.Cookies(request.URL) {
		pair, _ := url.QueryUnescape(cookie.Name + "=" + cookie.Value) // keepCookies escaped them
		request.Header.Set("Cookie", strings.TrimPrefix(request.Header.Get("Cookie")+"; "+pair, "; "))
	}
}
