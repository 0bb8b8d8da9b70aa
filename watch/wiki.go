package watch

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"regexp"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/watchlist/wikitext"
)

const maxRedirects = 5

var (
	errNotAList = errors.New("the server sent a web page, such as a login page, in place of the list's text; " +
		"give the address of a MediaWiki page that can be read without logging in, or of raw text")

	articlePath = regexp.MustCompile(`^.*?/(?:wiki|index\.php)/`)
	htmlStart   = regexp.MustCompile(`(?is)^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b`)

	// The keyword is in the wiki's language: #REDIRECT, #WEITERLEITUNG, #転送.
	redirectPattern = regexp.MustCompile(`^\s*#(\pL+)\s*:?\s*\[\[:?([^\]|#\n]+)[^\]\n]*\]\]`)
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
	for range maxRedirects + 1 {
		text, err := s.pageText(ctx, address)
		if err != nil {
			return "", err
		}
		match := redirectPattern.FindStringSubmatch(text)
		if match == nil || !strings.EqualFold(match[1], "redirect") && hasLink(text) {
			return text, nil
		}
		address = otherPage(address, match[2])
	}
	return "", errors.New("the wiki's #REDIRECT pages go round in a loop; give the address of the page that holds the list")
}

// pageText asks for a wiki page's source. An address that does not look like a
// wiki's is first tried as it is, since raw text may not take an extra parameter.
func (s Source) pageText(ctx context.Context, address url.URL) (string, error) {
	address.Fragment = ""
	if !articlePath.MatchString(address.Path) && !strings.HasSuffix(address.Path, "/index.php") {
		if text, err := s.download(ctx, address); !errors.Is(err, errNotAList) {
			return text, err
		}
	}
	query := address.Query()
	query.Set("action", "raw")
	address.RawQuery = query.Encode()
	return s.download(ctx, address)
}

func (s Source) download(ctx context.Context, address url.URL) (string, error) {
	page, err := s.Download(ctx, address.String())
	if err != nil {
		return "", err
	}
	if page.Cut {
		return "", errors.New("it is larger than --max-size; raise that")
	}
	if isWebPage(page) {
		return "", errNotAList
	}
	text, _, err := decode(page.Body)
	return text, err
}

// isWebPage does not go by the media type alone: servers that guess one call a
// list HTML when it starts with a comment.
func isWebPage(page filter.Page) bool {
	if htmlStart.Match(page.Body) {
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

// otherPage returns the address of another page of the same wiki.
func otherPage(address url.URL, title string) url.URL {
	title = strings.ReplaceAll(strings.TrimSpace(title), " ", "_")
	query := address.Query()
	query.Del("oldid")
	query.Del("curid")
	switch prefix := articlePath.FindString(address.Path); {
	case strings.HasSuffix(address.Path, "/index.php"):
		query.Set("title", title)
	case prefix != "":
		address.Path = prefix + title
	default:
		address.Path = address.Path[:strings.LastIndexByte(address.Path, '/')+1] + title
	}
	address.RawPath, address.RawQuery = "", query.Encode()
	return address
}
