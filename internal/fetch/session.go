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
	session := a.session
	var before login.Signs
	if session.IsOpen() {
		response, signs, err := c.tryPage(ctx, request, address, a)
		if signs == nil || session.Holds(request.URL, *signs) {
			// Some sites answer a visitor with no login with any error at all.
			_, busy := errors.AsType[*RetryAfterError](err)
			if err == nil || busy || Unreachable(err) || !session.IsOld() {
				return response, err
			}
		} else {
			before = *signs
		}
	}
	if err := session.MayLogIn(request.URL); err != nil {
		return nil, loginError(a, fmt.Errorf("%w; `pagefeed login %s` tries now", err, a.auth))
	}
	if err := c.logIn(ctx, a); err != nil {
		return nil, loginError(a, err)
	}
	response, signs, err := c.tryPage(ctx, request, address, a)
	if signs != nil && !session.Opened(request.URL, before, *signs) {
		return nil, loginError(a, login.ErrStillClosed)
	}
	return response, err
}

// tryPage downloads a page, and returns its signs of a visitor with no login. They are nil if the answer tells nothing.
func (c *Client) tryPage(ctx context.Context, request Request, address *url.URL, a access) (*Response, *login.Signs, error) {
	response, err := c.get(ctx, request, address, a)
	switch {
	case errors.Is(err, errLoggedOut), hasStatus(err, http.StatusUnauthorized, http.StatusForbidden):
		return nil, new(login.Closed), err
	case hasStatus(err, http.StatusNotFound):
		return nil, new(login.Missing), err
	case err != nil || response.NotModified:
		return response, nil, err
	}
	signs := a.credentials.Login.Read(response.Page).Signs()
	if landed, err := url.Parse(response.URL); err == nil && !a.credentials.covers(landed) {
		signs |= login.LedAway
	}
	return response, &signs, nil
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
