package filter

import (
	"errors"
	"fmt"

	"pagefeed/internal/read"
	"pagefeed/internal/read/feed"
	"pagefeed/internal/read/list"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/product"
	"pagefeed/internal/read/selection"
	"pagefeed/internal/read/strip"
)

// Version rises whenever the same page and options may give another document
// than before, so that whoever stores a document's hash knows to compute it anew.
const Version = 3

// ErrCut is the error for a page that was cut at the size limit and cannot be
// compared in part.
var ErrCut = read.ErrCut

// Extract returns the part of page that o chooses. A selector that matches
// nothing is an error, since an empty document would say that all was removed.
func Extract(page Page, o Options) (*Document, error) {
	doc, _, err := ExtractIfNew(page, o, "")
	return doc, err
}

// ExtractIfNew does the work of Extract and of Fingerprint in less time than both.
// If the page has the known fingerprint, it returns no document.
func ExtractIfNew(page Page, o Options, known string) (doc *Document, fingerprint string, err error) {
	if err := o.Validate(); err != nil {
		return nil, "", err
	}
	kind := kindOf(page, o)
	if kind == KindPage {
		return readHTML(page, o, known)
	}
	if err = checkOptionsFit(kind, o); err != nil {
		return nil, "", err
	}
	if kind == KindFeed {
		doc, err = feed.Read(page, o)
	} else {
		doc, err = readData(kind, page, o)
	}
	return doc, "", err
}

func readHTML(download Page, o Options, known string) (doc *Document, fingerprint string, err error) {
	if download.Cut {
		return nil, "", ErrCut
	}
	if o.JQ != "" && o.Select == "" && o.XPath == "" {
		return nil, "", errors.New("jq= reads JSON, and this page is HTML; use select= or xpath=, alone or to point at JSON inside the page")
	}
	source, assumedCharset, err := read.Decode(download, o)
	if err != nil {
		return nil, "", err
	}
	if strip.Suits(o) {
		kept, release := strip.Markup(source, o)
		defer release()
		if source, fingerprint = kept, strip.Fingerprint(kept, download.URL, o, Version); fingerprint == known {
			return nil, fingerprint, nil
		}
	}
	parsed, err := page.ParseDecoded(source, download.URL, assumedCharset)
	if err == nil {
		doc, err = documentOf(parsed, download.URL, o)
	}
	return doc, fingerprint, err
}

func documentOf(parsed *page.Parsed, address string, o Options) (*Document, error) {
	if err := parsed.CheckFrames(); err != nil && o.Mode != ModeExact && o.Select == "" && o.XPath == "" {
		return nil, err
	}
	doc := parsed.Document()
	doc.Language = product.Language(parsed.Tree, parsed.Base)
	err := fill(doc, parsed, address, o)
	if err != nil && doc.NeedsBrowser {
		err = fmt.Errorf("%w; the page is built by scripts, so it needs render=browser, and perhaps wait=", err)
	}
	if err != nil {
		return nil, err
	}
	return doc, nil
}

// fill gives d the items or the blocks of the selected part of a page, as the mode asks.
func fill(d *Document, parsed *page.Parsed, address string, o Options) error {
	roots, err := selection.Roots(parsed.Tree, o)
	switch {
	case err != nil:
	case o.JQ != "":
		return readEmbeddedJSON(d, roots, o)
	case o.Mode == ModePrice:
		found, _, err := product.Read(parsed, withValues(roots, o), address, o)
		if err == nil {
			asProduct(d, found)
		}
		return err
	case o.Mode == ModeItems || o.Item != "":
		d.Kind = KindList
		d.Items, d.ItemSelector, err = list.Read(roots, parsed.Base, o)
	case o.Mode == ModeExact && !o.NoHTML:
		d.Blocks, err = page.MarkupBlocks(parsed.Source, roots, o)
	default:
		d.Blocks = page.TextBlocks(withValues(roots, o), parsed.Base, o)
	}
	if err != nil {
		return err
	}
	if o.Product {
		if found, isShop, _ := product.Read(parsed, roots, address, o); isShop {
			d.Product = found
		}
	}
	d.Blocks, err = read.WithoutMasked(d.Blocks, o.Mask)
	return err
}

// Fingerprint is a cheap stand-in for the hash of a page's document: pages with
// equal fingerprints give documents with equal hashes. It passes over comments,
// scripts, styles and the attributes that Extract does not read, so a page that
// differs by a nonce need not be parsed. It has 64 bits and is not cryptographic:
// it is for comparing a page with its own last download.
//
// It is empty where it cannot make that promise: for anything but HTML, for
// ModeExact, lists and products, for XPath, and for selectors that can depend on more than
// elements and their attributes.
func Fingerprint(page Page, o Options) string {
	if page.Cut || !strip.Suits(o) || kindOf(page, o) != KindPage {
		return ""
	}
	source, _, err := read.Decode(page, o)
	if err != nil {
		return ""
	}
	kept, release := strip.Markup(source, o)
	defer release()
	return strip.Fingerprint(kept, page.URL, o, Version)
}
