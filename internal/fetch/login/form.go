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
	"golang.org/x/net/html"
	"golang.org/x/text/encoding"

	"pagefeed/internal/plain"
)

const typedInputs = `input[name]:not([type=hidden i], [type=submit i], [type=checkbox i], [hidden], [tabindex="-1"], [style*=none])`

// A form is the controls that a browser sends together.
type form struct {
	element  *goquery.Selection // empty for controls that only a script sends
	controls *goquery.Selection
	unfilled *goquery.Selection // the inputs that a person would type in, and the login's fields do not name
}

// form returns the form that has all of the login's fields and asks for the least besides, since one to sign up has them too.
func (p Page) form() (best form, found bool) {
	if p.tree == nil {
		return best, false
	}
	for _, f := range p.forms() {
		names := inputNames(f.controls)
		if slices.ContainsFunc(slices.Collect(maps.Keys(p.settings.Fields)), func(name string) bool { return !slices.Contains(names, name) }) {
			continue
		}
		f.unfilled = f.controls.Filter(typedInputs).FilterFunction(func(_ int, input *goquery.Selection) bool {
			_, given := p.settings.Fields[input.AttrOr("name", "")]
			return !given
		})
		if !found || f.unfilled.Length() < best.unfilled.Length() {
			best, found = f, true
		}
	}
	return best, found
}

// forms sorts the page's controls by their form, which is the one that they name or else the one that is open where they stand.
func (p Page) forms() []form {
	var owners []*html.Node
	controlsOf, named := map[*html.Node][]*html.Node{}, map[string]*html.Node{}
	for _, f := range p.tree.Find("form[id]").EachIter() {
		named[f.AttrOr("id", "")] = f.Get(0)
	}
	var inTable *html.Node // a form between a table's rows is parsed as empty, but owns the controls that follow
	for _, element := range p.tree.Find("form, input, select, textarea, button").EachIter() {
		node := element.Get(0)
		if node.Data == "form" {
			if inTable = nil; element.Parent().Is("table, tbody, tr") {
				inTable = node
			}
			continue
		}
		owner := inTable
		if around := element.Closest("form"); around.Length() > 0 {
			owner = around.Get(0)
		}
		if owner = cmp.Or(named[element.AttrOr("form", "")], owner); controlsOf[owner] == nil {
			owners = append(owners, owner)
		}
		controlsOf[owner] = append(controlsOf[owner], node)
	}
	forms := make([]form, len(owners))
	for i, owner := range owners {
		forms[i] = form{element: &goquery.Selection{}, controls: &goquery.Selection{Nodes: controlsOf[owner]}}
		if owner != nil {
			forms[i].element.Nodes = []*html.Node{owner}
		}
	}
	return forms
}

// HasForm reports whether the page has a form with an input for each of the login's fields.
func (p Page) HasForm() bool {
	_, found := p.form()
	return found
}

func inputNames(inputs *goquery.Selection) []string {
	return inputs.Map(func(_ int, input *goquery.Selection) string { return input.AttrOr("name", "") })
}

// MissingForm explains that the login's own page lacks the form, and names the inputs that it has.
func (p Page) MissingForm() error {
	wanted := strings.Join(slices.Sorted(maps.Keys(p.settings.Fields)), ", ")
	var found []string
	if p.tree != nil {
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

// Fill fills in the login's form. Its other inputs are sent as they are.
func (p Page) Fill() (Submission, error) {
	f, found := p.form()
	if !found {
		return Submission{}, p.MissingForm()
	}
	if !strings.EqualFold(f.element.AttrOr("method", ""), "post") {
		return Submission{}, errors.New(`its form is not sent by POST; if a script sends it, add render = "browser"`)
	}
	var submission Submission
	if action := strings.TrimSpace(f.element.AttrOr("action", "")); action != "" {
		var err error
		if submission.Action, err = p.base.Parse(action); err != nil {
			return Submission{}, errors.New("the action of its form is not an address")
		}
	}
	fields := p.values(f.controls)
	if !strings.EqualFold(f.element.AttrOr("enctype", ""), "multipart/form-data") {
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
func (p Page) values(controls *goquery.Selection) url.Values {
	encoder := encoding.HTMLEscapeUnsupported(p.encoding.NewEncoder())
	fields := url.Values{}
	add := func(name, value string) {
		name, _ = encoder.String(name) // what cannot be encoded is escaped
		value, _ = encoder.String(value)
		fields.Add(name, value)
	}
	pressed := controls.Filter(`input[type=submit], input[type=image], button:not([type=button]):not([type=reset])`).First()
	for _, input := range controls.Filter("[name]").Not("[disabled]").EachIter() {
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
