package login

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// Signs are the things about an answer that suggest a visitor with no login.
// Only Closed is sure. Many pages have the others for members too.
type Signs uint8

// The signs.
const (
	Closed      Signs = 1 << iota // the answer is the form, a redirect to it, a 401 or a 403
	LinksToForm                   // the page has a link to the login's address
	NoLogout                      // it offers no way to log out
	LedAway                       // it redirects to an address outside the section's urls
	Missing                       // the answer is a 404
	NotHTML                       // so it shows none of the others
)

// logout matches the address of a way to log out. Sites in most languages use the English words there.
var logout = plain.Pattern(`(?i)(log|sign)[-_]?(out|off)|abmelden|deconnexion`)

// Page is a download, read for signs of the login.
type Page struct {
	settings Settings
	base     *url.URL
	encoding encoding.Encoding
	tree     *goquery.Document // nil if it is not HTML
}

// Read parses a page.
func (s Settings) Read(page document.Page) Page {
	p := Page{settings: s}
	var err error
	if p.base, err = url.Parse(page.URL); err != nil || page.ContentType != "" && !strings.Contains(page.ContentType, "html") {
		return p
	}
	p.encoding, _, _ = charset.DetermineEncoding(page.Body, page.ContentType)
	if p.tree, err = goquery.NewDocumentFromReader(transform.NewReader(bytes.NewReader(page.Body), p.encoding.NewDecoder())); err != nil {
		return Page{settings: s}
	}
	if base, err := p.base.Parse(p.tree.Find("base[href]").AttrOr("href", "")); err == nil {
		p.base = base
	}
	return p
}

// Signs returns those that the page's content shows.
func (p Page) Signs() Signs {
	if p.tree == nil {
		return NotHTML
	}
	// A second password marks the form with which a member changes theirs.
	if f, found := p.form(); found && f.unfilled.Filter("[type=password i]").Length() == 0 {
		return Closed
	}
	signs, host := NoLogout, p.settings.Address().Host
	for _, link := range p.tree.Find("a[href], form[action]").EachIter() {
		target := strings.TrimSpace(link.AttrOr("href", link.AttrOr("action", "")))
		address, err := p.base.Parse(target)
		switch {
		case logout().MatchString(target):
			signs &^= NoLogout
		case err == nil && goquery.NodeName(link) == "a" && strings.EqualFold(address.Host, host) && p.settings.IsAt(address):
			signs |= LinksToForm
		}
	}
	return signs
}
