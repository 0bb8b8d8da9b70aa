package browser

import (
	"context"
	_ "embed" // for the script
	"errors"
	"strings"
	"time"

	cdpnetwork "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

//go:embed fill.js
var fillScript string

// Form is a login form to fill in.
type Form struct {
	Fields  map[string]string // by the names of the inputs
	Origins []string          // URLs on the sites that it may be sent to
	// Approve sees the loaded page before anything is typed. Its error ends the login.
	Approve func(Page) error
}

// Submitted is what sending a form led to.
type Submitted struct {
	Sent     bool // even if there is an error
	FormBack bool // the form is still shown, or is shown again
	Cookies  []*cdpnetwork.Cookie
}

// formToFill is the argument of fill.js.
type formToFill struct {
	URL     string
	Origins []string
	Fields  map[string]string
}

// FormSelector matches a page that has an input for each field.
func FormSelector(fields map[string]string) string {
	selector := "body"
	for name := range fields {
		selector += `:has([name="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"])`
	}
	return selector
}

// Submit loads a page, fills in its form and sends it. It never sends it twice.
func (b *Browser) Submit(ctx context.Context, request Request, form Form) (result Submitted, err error) {
	err = b.inTab(ctx, request, func(ctx context.Context, t *tab) error {
		if err := t.fill(ctx, form, &result); err != nil {
			return err
		}
		selector := FormSelector(form.Fields)
		// A script may show the next page a moment after the server's answer.
		for answered := time.Now(); pause(ctx); {
			seen := t.progress(ctx, selector)
			if !seen.Parsed || t.relay.pending.Load() > 0 {
				answered = time.Now()
			}
			result.FormBack = seen.AsksPassword
			if waited := time.Since(answered); waited >= busyTime || !seen.AsksPassword && waited >= quietTime {
				break
			}
		}
		cookies, err := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: chromedp.FromContext(ctx).BrowserContextID})
		result.Cookies = cookies.Cookies
		return err
	})
	return result, err
}

func (t *tab) fill(ctx context.Context, form Form, result *Submitted) error {
	if err := t.navigate(ctx, ""); err != nil {
		return err
	}
	// A form that has not come after a while is left for Approve to explain.
	for began := time.Now(); time.Since(began) < t.Timeout/4; {
		if t.progress(ctx, FormSelector(form.Fields)).Found || !pause(ctx) {
			break
		}
	}
	page, err := t.snapshot(ctx)
	if err == nil {
		err = form.Approve(page)
	}
	if err != nil {
		return err
	}
	filled, err := evaluate[acted](ctx, t.frame, fillScript, formToFill{URL: page.URL, Origins: form.Origins, Fields: form.Fields})
	switch result.Sent = filled.Done; {
	case err != nil:
		return errors.New("the browser cannot fill in the form") // the cause may quote the script, and so the password
	case filled.Invalid:
		return ErrOtherSite
	case !filled.Done:
		return errors.New("its page changed before the form was filled in")
	}
	return nil
}

// ErrOtherSite says that a form was not filled in because of where it leads.
var ErrOtherSite = errors.New("its form is sent to another site, which is not in urls")
