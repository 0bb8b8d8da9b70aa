package filter

import (
	"errors"
	"fmt"
	"net/url"

	"golang.org/x/net/html"
)

// Version rises whenever the same page and options may give another document
// than before, so that whoever stores a document's hash knows to compute it anew.
const Version = 1

// ErrCut is the error for a page that was cut at the size limit and cannot be
// compared in part.
var ErrCut = errors.New("the page is larger than the size limit; raise --max-size")

// Extract returns the part of page that o chooses. A selector that matches
// nothing is an error, since an empty document would say that all was removed.
func Extract(page Page, o Options) (*Document, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if kind := kindOf(page, o); kind != KindPage {
		return readSource(kind, page, o)
	}
	return readHTML(page, o)
}

func readHTML(page Page, o Options) (*Document, error) {
	if page.Cut {
		return nil, ErrCut
	}
	if o.JQ != "" {
		return nil, errors.New("jq= reads JSON, and this page is HTML; use select= or xpath=")
	}
	source, assumed, err := decode(page, o)
	if err != nil {
		return nil, err
	}
	tree, head, err := parsePage(source)
	if err != nil {
		return nil, err
	}
	base := head.baseURL(page.URL)
	doc := &Document{
		Kind:           KindPage,
		Title:          head.title,
		Feeds:          head.feedURLs(base),
		AssumedCharset: assumed,
		NeedsBrowser:   head.needsBrowser(),
	}
	roots, err := chooseRoots(tree, o)
	if err == nil {
		err = fill(doc, source, roots, base, o)
	}
	if err != nil && doc.NeedsBrowser {
		err = fmt.Errorf("%w; the page is built by scripts, so it needs render=browser, and perhaps wait=", err)
	}
	if err != nil {
		return nil, err
	}
	return doc, nil
}

// fill gives d the items or the blocks of roots, as the mode asks.
func fill(d *Document, source []byte, roots []*html.Node, base *url.URL, o Options) (err error) {
	switch {
	case o.Mode == ModeItems || o.Item != "":
		d.Kind = KindList
		d.Items, d.ItemSelector, err = readList(roots, base, o)
	case o.Mode == ModeExact && !o.NoHTML:
		d.Blocks, err = markupBlocks(source, roots, o)
	default:
		d.Blocks = textBlocks(roots, base, o)
	}
	if err != nil {
		return err
	}
	d.Blocks, err = withoutMasked(d.Blocks, o.Mask)
	return err
}
