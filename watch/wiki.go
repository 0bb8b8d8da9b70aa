package watch

import (
	"context"
	"errors"
	"fmt"
	"html"
	"maps"
	"mime"
	"net/url"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
)

const maxRedirects = 5

var (
	errNotAList = errors.New("the server sent a web page, such as a login page, in place of the list's text; " +
		"give the address of a MediaWiki page or of raw text, and for a private wiki an [auth] section whose urls hold it")

	articlePath   = plain.Pattern(`^.*?/index\.php/|^.*?/wiki/`)
	canonicalLink = plain.Pattern(`<link rel="canonical" href="([^"]+)"`)
	templateCall  = plain.Pattern(`\{\{([^{}|]+)`)
	pageLink      = plain.Pattern(`\[\[:[^\[\]|]+\]\]`)
	htmlStart     = plain.Pattern(`(?is)^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b`)

	// The keyword is in the wiki's language: #REDIRECT, #WEITERLEITUNG, #転送.
	redirectPattern = plain.Pattern(`^\s*#(\pL+)\s*:?\s*\[\[:?([^\]|#\n]+)[^\]\n]*\]\]`)
)

func (s Source) remoteText(ctx context.Context) (string, error) {
	address, err := url.Parse(s.Location)
	if err != nil {
		return "", fmt.Errorf("the watchlist's address is not valid: %w", errors.Unwrap(err))
	}
	if s.Download == nil {
		return "", errors.New("the watchlist is on the web, but its Source has no Download")
	}
	text, err := s.followRedirects(ctx, *address)
	if err != nil {
		return "", fmt.Errorf("cannot read the watchlist at %s: %w", address.Host+address.Path, err)
	}
	return text, nil
}

func (s Source) followRedirects(ctx context.Context, address url.URL) (string, error) {
	address.Fragment, address.RawFragment = "", ""
	for range maxRedirects + 1 {
		text, err := s.pageText(ctx, address)
		if err != nil {
			return "", err
		}
		match := redirectPattern().FindStringSubmatch(text)
		if match == nil || !strings.EqualFold(match[1], "redirect") && hasLink(text) {
			return text, nil
		}
		address = s.redirectTarget(ctx, address, match[2])
	}
	return "", errors.New("the wiki's #REDIRECT pages go round in a loop; give the address of the page that holds the list")
}

// pageText asks for a wiki page's source. An address that does not look like a
// wiki's is first tried as it is, since raw text may not take an extra parameter.
func (s Source) pageText(ctx context.Context, address url.URL) (string, error) {
	query := queryOf(address)
	if !articlePath().MatchString(address.Path) && !strings.HasSuffix(address.Path, "/index.php") && query.Get("action") != "raw" {
		if text, _, err := s.download(ctx, address); !errors.Is(err, errNotAList) {
			return text, err
		}
	}
	query.Set("action", "raw")
	address.RawQuery = query.Encode()
	text, answered, err := s.download(ctx, address)
	// Special:PermanentLink and Special:Redirect lead to a page by its number, and drop the action.
	if to := queryOf(answered); errors.Is(err, errNotAList) && answered.Host == address.Host && !to.Has("action") && (to.Has("oldid") || to.Has("curid")) {
		to.Set("action", "raw")
		address, query = answered, to
		address.RawQuery = query.Encode()
		text, _, err = s.download(ctx, address)
	}
	// Expansion drops comments, and so moves the line numbers. A list without templates keeps its own.
	if err == nil && strings.Contains(text, "{{") {
		query.Set("templates", "expand")
		address.RawQuery = query.Encode()
		source := text
		text, _, err = s.download(ctx, address)
		text = restoreMissingTemplates(source, text)
	}
	return text, err
}

// restoreMissingTemplates puts back, for the parser to warn of, each template whose page is gone.
// The wiki expands one to a mere link to that page, so its watches would vanish without a word.
func restoreMissingTemplates(source, expanded string) string {
	lastPart := func(title string) string { return Name(title[strings.LastIndexAny(title, ":/")+1:]) }
	called, written := map[string]bool{}, map[string]bool{}
	for _, call := range templateCall().FindAllStringSubmatch(source, -1) {
		called[lastPart(call[1])] = true
	}
	for _, link := range pageLink().FindAllString(source, -1) {
		written[link] = true
	}
	return pageLink().ReplaceAllStringFunc(expanded, func(link string) string {
		if name := lastPart(link); called[name] && !written[link] {
			return "{{" + name + "}}"
		}
		return link
	})
}

// queryOf is url.Query for an address from a browser, which leaves a title's semicolon as it is.
func queryOf(address url.URL) url.Values {
	address.RawQuery = strings.ReplaceAll(address.RawQuery, ";", "%3B")
	return address.Query()
}

// download returns the text at an address, and the address that answered.
func (s Source) download(ctx context.Context, address url.URL) (text string, answered url.URL, err error) {
	page, err := s.Download(ctx, address.String())
	if err != nil {
		return "", address, err
	}
	if final, err := address.Parse(page.URL); err == nil {
		address = *final
	}
	if isWebPage(page) {
		return "", address, errNotAList
	}
	if page.Cut {
		return "", address, errors.New("it is larger than --max-size; raise that")
	}
	text, _, err = decode(page.Body)
	return text, address, err
}

// isWebPage does not go by the media type alone: servers that guess one call a
// list HTML when it starts with a comment.
func isWebPage(page filter.Page) bool {
	if htmlStart().Match(page.Body) {
		return true
	}
	mediaType, _, _ := mime.ParseMediaType(page.ContentType) // a broken header says nothing
	return (strings.Contains(mediaType, "html") || strings.Contains(mediaType, "json")) && !hasLink(string(page.Body))
}

func hasLink(text string) bool {
	for e := range wikitext.Scan(text) {
		if e.Kind == wikitext.Link && e.Fault == "" {
			return true
		}
	}
	return false
}

// redirectTarget returns the address of the page that a #REDIRECT names. A title may have slashes,
// so only the wiki knows where in a path it starts: its view of the old page names the new one.
func (s Source) redirectTarget(ctx context.Context, address url.URL, title string) url.URL {
	title = strings.ReplaceAll(strings.TrimSpace(title), " ", "_")
	query := queryOf(address)
	for _, key := range []string{"oldid", "curid", "action", "redirect"} {
		query.Del(key)
	}
	if address.RawQuery = query.Encode(); strings.HasSuffix(address.Path, "/index.php") {
		query.Set("title", title)
		address.RawQuery = query.Encode()
		return address
	}
	view, _ := s.Download(ctx, address.String()) // without it, the usual layouts are tried
	var canonical url.URL
	if match := canonicalLink().FindSubmatch(view.Body); match != nil {
		if stated, err := address.Parse(html.UnescapeString(string(match[1]))); err == nil {
			canonical = *stated
		}
	}
	switch prefix := articlePath().FindString(address.Path); {
	case canonical.Path != "" && canonical.Path != address.Path:
		address.Path = canonical.Path
		maps.Copy(query, queryOf(canonical))
	case prefix != "":
		address.Path = prefix + title
	default:
		address.Path = address.Path[:strings.LastIndexByte(address.Path, '/')+1] + title
	}
	address.RawPath, address.RawQuery = "", query.Encode()
	return address
}
