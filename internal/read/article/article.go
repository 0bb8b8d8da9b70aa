// Package article finds the text of the article that a page shows.
package article

import (
	"errors"
	"fmt"
	"mime"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/body"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
)

// maxElements bounds the work of the library, which cannot be interrupted.
const maxElements = 30_000

// Read returns the article of an HTML page, without the elements that match
// ignore. The HTML has absolute links, and is not sanitised.
func Read(download document.Page, ignore []string) (string, error) {
	if download.Cut {
		return "", read.ErrCut
	}
	if media, _, _ := mime.ParseMediaType(download.ContentType); media != "" && !strings.Contains(media, "html") {
		return "", fmt.Errorf("it is %s, not a page", media)
	}
	parsed, err := page.Parse(download, read.Options{})
	if err != nil {
		return "", err
	}
	if parsed.Document().NeedsBrowser {
		return "", errors.New("the page is built by scripts")
	}
	if _, err := selection.Roots(parsed.Tree, read.Options{Ignore: ignore}); err != nil {
		return "", err
	}
	parser := readability.NewParser()
	parser.MaxElemsToParse = maxElements
	found, err := parser.ParseAndMutate(parsed.Tree, parsed.Base)
	if err != nil {
		return "", err
	}
	if found.Node == nil {
		return "", errors.New("the page has no article")
	}
	return body.Render(found.Node, parsed.Base)
}
