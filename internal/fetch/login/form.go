package login

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

const controls = "input[name], select[name], textarea[name], button[name]"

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

// IsHTML reports whether the page could hold a form or a link.
func (p Page) IsHTML() bool { return p.tree != nil }

// HasForm reports whether the page has an input for each of the login's fields.
func (p Page) HasForm() bool { return p.IsHTML() && p.hasFields(p.tree.Selection) }

func (p Page) hasFields(within *goquery.Selection) bool {
	names := inputNames(within.Find(controls))
	for name := range p.settings.Fields {
		if !slices.Contains(names, name) {
			return false
		}
	}
	return true
}

func inputNames(inputs *goquery.Selection) []string {
	return inputs.Map(func(_ int, input *goquery.Selection) string { return input.AttrOr("name", "") })
}

// LinksToForm reports whether the page has a link to the login's address.
func (p Page) LinksToForm() bool {
	host := p.settings.Address().Host
	return p.IsHTML() && p.tree.Find("a[href]").FilterFunction(func(_ int, link *goquery.Selection) bool {
		address, err := p.base.Parse(strings.TrimSpace(link.AttrOr("href", "")))
		return err == nil && strings.EqualFold(address.Host, host) && p.settings.IsAt(address)
	}).Length() > 0
}

// MissingForm explains that the login's own page lacks the form, and names the inputs that it has.
func (p Page) MissingForm() error {
	wanted := strings.Join(slices.Sorted(maps.Keys(p.settings.Fields)), ", ")
	var found []string
	if p.IsHTML() {
		found = inputNames(p.tree.Find(`input[name]:not([type=hidden]):not([type=submit])`))
	}
	switch {
	case len(found) > 0:
		return fmt.Errorf("its page has no form with the inputs %s, but has these: %s", wanted, plain.Cut(strings.Join(found, ", "), 150))
	case p.settings.Render == "":
		return errors.New(`its page has no form; if a script builds it, add render = "browser"`)
	}
	return errors.New("its page has no inputs with names")
}

// Submission is the request that a browser would make for the filled-in form.
type Submission struct {
	Action      *url.URL // nil for the page's own address
	ContentType string
	Body        []byte
}

// Fill fills in the first form that has all of the login's fields. Its other inputs are sent as they are.
func (p Page) Fill() (Submission, error) {
	if !p.IsHTML() {
		return Submission{}, p.MissingForm()
	}
	form := p.tree.Find("form").FilterFunction(func(_ int, form *goquery.Selection) bool { return p.hasFields(form) }).First()
	if form.Length() == 0 && !p.HasForm() {
		return Submission{}, p.MissingForm()
	}
	if !strings.EqualFold(form.AttrOr("method", ""), "post") {
		return Submission{}, errors.New(`its form is not sent by POST; if a script sends it, add render = "browser"`)
	}
	var submission Submission
	if action := strings.TrimSpace(form.AttrOr("action", "")); action != "" {
		var err error
		if submission.Action, err = p.base.Parse(action); err != nil {
			return Submission{}, errors.New("the action of its form is not an address")
		}
	}
	fields := p.values(form)
	if !strings.EqualFold(form.AttrOr("enctype", ""), "multipart/form-data") {
		submission.ContentType, submission.Body = "application/x-www-form-urlencoded", []byte(fields.Encode())
		return submission, nil
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name, values := range fields {
		for _, value := range values {
			_ = parts.WriteField(name, value) // a buffer cannot fail
		}
	}
	err := parts.Close()
	submission.ContentType, submission.Body = parts.FormDataContentType(), body.Bytes()
	return submission, err
}

// values returns what the form sends when Enter is pressed, in the page's encoding.
func (p Page) values(form *goquery.Selection) url.Values {
	encoder := encoding.HTMLEscapeUnsupported(p.encoding.NewEncoder())
	fields := url.Values{}
	add := func(name, value string) {
		name, _ = encoder.String(name) // what cannot be encoded is escaped
		value, _ = encoder.String(value)
		fields.Add(name, value)
	}
	pressed := form.Find(`input[type=submit], input[type=image], button:not([type=button]):not([type=reset])`).First()
	for _, input := range form.Find(controls).Not("[disabled]").EachIter() {
		name, value := input.AttrOr("name", ""), input.AttrOr("value", "")
		if _, given := p.settings.Fields[name]; given {
			continue
		}
		switch cmp.Or(strings.ToLower(input.AttrOr("type", "")), goquery.NodeName(input)) {
		case "submit", "button", "image", "reset", "file":
			if input.IsSelection(pressed) {
				add(name, value)
			}
		case "checkbox", "radio":
			if input.Is("[checked]") {
				add(name, input.AttrOr("value", "on"))
			}
		case "select":
			option := input.Find("option[selected]").AddSelection(input.Find("option")).First()
			add(name, option.AttrOr("value", strings.TrimSpace(option.Text())))
		case "textarea":
			add(name, input.Text())
		default:
			add(name, value)
		}
	}
	for name, value := range p.settings.Fields {
		add(name, value)
	}
	return fields
}
