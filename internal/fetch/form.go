package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pagefeed/internal/fetch/browser"
	"pagefeed/internal/fetch/login"
)

// errLeftLogin stops a login at the first page beyond the form, which may not have the session's cookies.
var errLeftLogin = errors.New("it leads beyond the login")

// A loginAttempt is one login under way.
type loginAttempt struct {
	credentials Credentials
	action      *url.URL    // where a plain form is sent
	filled      atomic.Bool // the form is being sent, or has been
}

// allows reports whether a request outside urls belongs to the login.
func (l *loginAttempt) allows(request *http.Request) (bool, error) {
	onSite := sameOrigin(l.credentials.Login.Address(), request.URL)
	isPage := request.Method == http.MethodGet && strings.HasPrefix(request.Header.Get("Accept"), "text/html")
	switch {
	case l.credentials.isLogin(request.URL), l.action != nil && sameOrigin(l.action, request.URL) && l.action.Path == request.URL.Path:
		return true, nil
	case !isPage:
		return onSite, nil // the form's own scripts
	case onSite && l.filled.Load():
		return false, errLeftLogin
	}
	return false, nil
}

// logIn fills in the site's form. An error after that counts against the password only if the site refused it.
func (c *Client) logIn(ctx context.Context, a access) error {
	settings := a.credentials.Login
	a.attempt, a.trustedHost = &loginAttempt{credentials: a.credentials}, settings.Address().Hostname()
	a.session.Start()
	submit := c.submitPlain
	if settings.Render != "" {
		submit = c.submitInBrowser
	}
	answer, err := submit(ctx, a)
	if a.attempt.filled.Load() {
		a.session.Sent(answer)
	}
	if answer == login.Refused {
		return a.session.MayLogIn("")
	}
	return err
}

// checkFormAddress refuses a form that a redirect has taken us to.
func checkFormAddress(settings *login.Settings, page string) (*url.URL, error) {
	address, err := url.Parse(page)
	if err != nil {
		return nil, err
	}
	if own := settings.Address(); !sameOrigin(own, address) || !settings.IsAt(address) && own.Path != address.Path {
		return nil, fmt.Errorf("its url leads on to %s://%s%s, and only a form at the url itself is filled in: if that is the login, give it as url", address.Scheme, address.Host, address.EscapedPath())
	}
	return address, nil
}

func (c *Client) submitPlain(ctx context.Context, a access) (login.Answer, error) {
	settings := a.credentials.Login
	request := Request{URL: settings.URL, Auth: a.auth}
	page, err := c.download(ctx, request, settings.Address(), a)
	if err != nil {
		return 0, err
	}
	address, err := checkFormAddress(settings, page.URL)
	if err != nil {
		return 0, err
	}
	form, err := settings.Read(page.Page).Fill()
	if err != nil {
		return 0, err
	}
	if form.Action == nil {
		form.Action = address
	}
	if !sameOrigin(address, form.Action) && !a.credentials.hasOrigin(form.Action.String()) {
		return 0, browser.ErrOtherSite
	}
	a.attempt.action = form.Action
	a.attempt.filled.Store(true)

	t := &trip{client: c, request: request, access: a, address: withSendableQuery(form.Action), form: &postedForm{form, address}}
	cookies := slices.Clone(a.session.Cookies)
	answer, err := t.run(ctx)
	switch {
	case err == nil && settings.Read(answer.Page).Signs() == login.Closed:
		return login.Refused, nil
	case t.form == nil:
		return login.Accepted, nil // it was sent on to another page, and the watch's own will tell more
	case hasStatus(err, http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity):
		return login.Refused, err
	case slices.Equal(cookies, a.session.Cookies):
		return login.Unclear, err
	}
	return login.Accepted, err
}

// postedForm is a form on its way.
type postedForm struct {
	login.Submission
	page *url.URL
}

func (f *postedForm) addTo(request *http.Request) {
	request.Method, request.Body, request.ContentLength = http.MethodPost, io.NopCloser(bytes.NewReader(f.Body)), int64(len(f.Body))
	request.Header.Set("Content-Type", f.ContentType)
	request.Header.Set("Origin", f.page.Scheme+"://"+f.page.Host)
	request.Header.Set("Referer", f.page.String())
}

// after returns the form if a redirect asks for it again, on the same site.
func (f *postedForm) after(status int, from, to *url.URL) *postedForm {
	if (status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect) && sameOrigin(from, to) {
		return f
	}
	return nil
}

func (c *Client) submitInBrowser(ctx context.Context, a access) (login.Answer, error) {
	settings := a.credentials.Login
	network := pageNetwork{client: c, request: Request{URL: settings.URL, Auth: a.auth}, start: settings.Address(), access: a}
	result, err := c.browser.Submit(ctx,
		browser.Request{URL: settings.URL, Timeout: c.options.Timeout, MaxSize: c.options.MaxSize, Network: network},
		browser.Form{Fields: settings.Fields, Origins: append(slices.Clip(a.credentials.URLs), settings.URL), Approve: func(page browser.Page) error {
			if _, err := checkFormAddress(settings, page.URL); err != nil {
				return err
			}
			if form := settings.Read(page.Page); !form.HasForm() {
				return form.MissingForm()
			}
			a.attempt.filled.Store(true)
			return nil
		}})
	a.attempt.filled.Store(result.Sent)
	// The session has what servers have set. These include what scripts have.
	for _, cookie := range result.Cookies {
		kept := login.Cookie{Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, HTTPOnly: cookie.HTTPOnly}
		if kept.Secure = cookie.Secure && settings.Address().Scheme == "https"; !cookie.Session {
			kept.Expires = time.Unix(int64(cookie.Expires), 0)
		}
		a.session.Keep(kept)
	}
	if err == nil && result.FormBack {
		return login.Refused, nil
	}
	return login.Accepted, err
}
