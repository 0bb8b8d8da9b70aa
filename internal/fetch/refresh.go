package fetch

import (
	"bytes"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
)

const (
	maxRefreshDelay = 10        // seconds; a page that waits longer is there to be read
	refreshSearch   = 256 << 10 // bytes at the start of a page
)

// refreshValue is a delay and an address, with the loose punctuation that browsers accept.
var refreshValue = plain.Pattern(`(?is)^\s*(\d+)[\d.]*[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))`)

// refreshTarget returns where a page sends its visitors on to, by <meta> or the Refresh header. It is nil if they stay.
func refreshTarget(address *url.URL, header http.Header, body []byte) (target *url.URL, delayed bool) {
	if kind := header.Get("Content-Type"); kind != "" && !strings.Contains(strings.ToLower(kind), "html") {
		return nil, false
	}
	value, base := header.Get("Refresh"), address
	if body = body[:min(len(body), refreshSearch)]; value == "" && mayRefresh(body) {
		value, base = metaRefresh(address, body)
	}
	if value == "" {
		return nil, false
	}
	parts := refreshValue().FindStringSubmatch(value)
	if parts == nil {
		return nil, false
	}
	delay, _ := strconv.Atoi(parts[1]) // one that overflows becomes the largest number
	next, err := resolve(base, strings.TrimSpace(parts[2]+parts[3]+parts[4]))
	if err != nil || !isWeb(next) || delay > maxRefreshDelay {
		return nil, false
	}
	// A page that reloads itself often adds a query, to get past caches.
	if sameOrigin(next, address) && strings.TrimPrefix(next.Path, "/") == strings.TrimPrefix(address.Path, "/") &&
		(delay > 0 || withSendableQuery(next).RawQuery == address.RawQuery) {
		return nil, false
	}
	return next, delay > 0
}

// shownType matches the media types that a browser or a feed reader shows.
var shownType = plain.Pattern(`(?i)^$|^text/|^image/|[/+](?:xml|json|pdf)\b`)

// isSaved reports whether a browser would save an answer as a file, and stay on the page that led to it.
func isSaved(header http.Header) bool {
	return strings.HasPrefix(strings.ToLower(header.Get("Content-Disposition")), "attachment") || !shownType().MatchString(header.Get("Content-Type"))
}

// mayRefresh spares nearly every page the tokenizer.
func mayRefresh(body []byte) bool {
	for _, end := range []string{"quiv", "QUIV"} { // of http-equiv
		for _, rest, found := bytes.Cut(body, []byte(end)); found; _, rest, found = bytes.Cut(rest, []byte(end)) {
			if bytes.Contains(bytes.ToLower(rest[:min(len(rest), 16)]), []byte("refresh")) {
				return true
			}
		}
	}
	return false
}

// metaRefresh returns the content of the first refresh, and the address that it is relative to.
// To the tokenizer <noscript> holds only text, so a refresh for browsers without scripts is not found.
func metaRefresh(base *url.URL, body []byte) (string, *url.URL) {
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.DataAtom != atom.Meta && token.DataAtom != atom.Base {
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range token.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		if strings.EqualFold(attributes["http-equiv"], "refresh") {
			return attributes["content"], base
		}
		if declared, err := resolve(base, attributes["href"]); err == nil {
			base = declared
		}
	}
	return "", base
}
