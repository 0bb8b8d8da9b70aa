package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"pagefeed/internal/fetch/login"
)

// errLoggedOut ends a download that the site has sent to its login form.
var errLoggedOut = errors.New("it leads to the login")

// send makes one request of a download. It is the only place where a session's cookies are sent or kept.
func (c *Client) send(request *http.Request, a access) (*http.Response, error) {
	if a.session == nil {
		return c.network.send(request, a.mayBePrivate(request.URL))
	}
	allowed, err := a.mayHaveSession(request)
	if err != nil {
		return nil, err
	}
	a.session.SetCookies(request, allowed)
	answer, err := c.network.send(request, a.mayBePrivate(request.URL))
	if err == nil && allowed {
		a.session.Receive(request.URL, answer.Header)
	}
	return answer, err
}

// mayHaveSession reports whether a request gets the session's cookies. An error stops the request.
func (a access) mayHaveSession(request *http.Request) (bool, error) {
	switch {
	case a.credentials.covers(request.URL):
		return true, nil
	case a.attempt != nil:
		return a.attempt.allows(request)
	case a.credentials.isLogin(request.URL):
		return false, errLoggedOut
	}
	return false, nil
}

func (c Credentials) isLogin(address *url.URL) bool {
	return c.Login != nil && sameOrigin(c.Login.Address(), address) && c.Login.IsAt(address)
}

// withSession does work with the session of the access's login.
func (c *Client) withSession(ctx context.Context, a access, work func(access) error) error {
	store, err := c.options.State(ctx)
	if err != nil {
		return err
	}
	return c.accounts[a.auth].Use(ctx, store, func(session *login.Session) error {
		a.session = session
		return work(a)
	})
}

// getLoggedIn downloads a page with the session, and logs in if there is none or it has ended.
func (c *Client) getLoggedIn(ctx context.Context, request Request, address *url.URL, a access) (*Response, error) {
	session, wasClosed := a.session, false
	if session.IsOpen() {
		response, closed, err := c.tryPage(ctx, request, address, a, false)
		if err == nil && !closed {
			session.Opened(request.URL, false)
			return response, nil
		}
		// Some sites answer a visitor with no login in other ways, such as with 404.
		_, busy := errors.AsType[*RetryAfterError](err)
		if wasClosed = closed; !closed && (busy || Unreachable(err) || !session.IsOld()) {
			return nil, err
		}
	}
	err := session.MayLogIn(request.URL)
	if err == nil {
		err = c.logIn(ctx, a)
	}
	if err != nil {
		return nil, loginError(a, err)
	}
	response, closed, err := c.tryPage(ctx, request, address, a, true)
	if closed {
		session.StayedClosed(request.URL)
		return nil, loginError(a, login.ErrStillClosed)
	}
	if err == nil {
		session.Opened(request.URL, wasClosed)
	}
	return response, err
}

// tryPage downloads a page, and reports whether the site treated us as logged out.
func (c *Client) tryPage(ctx context.Context, request Request, address *url.URL, a access, afterLogin bool) (_ *Response, closed bool, _ error) {
	response, err := c.get(ctx, request, address, a)
	if err != nil {
		return nil, errors.Is(err, errLoggedOut) || hasStatus(err, http.StatusUnauthorized, http.StatusForbidden), err
	}
	return response, !response.NotModified && a.session.LoggedOut(request.URL, a.credentials.Login.Read(response.Page), afterLogin), nil
}

func loginError(a access, err error) error {
	return fmt.Errorf("the login of auth=%s failed: %w", a.auth, err)
}

// LogIn logs in with the named credentials now, whatever has failed before.
func (c *Client) LogIn(ctx context.Context, name string) error {
	if c.accounts[name] == nil {
		return fmt.Errorf("there is no [auth.%s.login] in the settings file", name)
	}
	return c.withSession(ctx, access{auth: name, credentials: c.options.Auth[name], allowPrivate: c.options.AllowPrivate}, func(a access) error {
		a.session.Reset()
		if err := c.logIn(ctx, a); err != nil {
			return loginError(a, err)
		}
		return nil
	})
}
