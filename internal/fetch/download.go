package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/url"
	"slices"
	"sync/atomic"

	"golang.org/x/net/publicsuffix"

	"pagefeed/internal/document"
)

const (
	maxRedirects = 20
	acceptPage   = "text/html,application/xhtml+xml,*/*;q=0.8" // some sites give HTML only when asked for it
)

// trip is one download on its way through redirects.
type trip struct {
	client  *Client
	request Request
	access  access
	form    *postedForm // nil for a GET request

	address   *url.URL       // of the request under way
	visited   []string       // each redirecting address, with the cookies that it was sent
	cookies   *cookiejar.Jar // nil until a redirect sets one
	movedTo   *url.URL       // the end of the permanent redirects that the trip began with
	temporary bool           // some redirect was not permanent
	shown     *Response      // the last page that waited before its refresh, as in "your download starts shortly"
	connected atomic.Bool    // some server has answered
}

func (c *Client) download(ctx context.Context, request Request, address *url.URL, access access) (*Response, error) {
	t := &trip{client: c, request: request, access: access, address: withSendableQuery(address)}
	return t.run(ctx)
}

func (t *trip) run(ctx context.Context) (*Response, error) {
	ctx, cancel := context.WithTimeout(ctx, t.client.options.Timeout)
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { t.connected.Store(true) },
	})
	for {
		response, err := t.step(ctx)
		if response != nil || err != nil {
			return response, err
		}
	}
}

// step makes one request. After a redirect it returns neither a response nor an error.
func (t *trip) step(ctx context.Context) (*Response, error) {
	request := t.newRequest(ctx)
	answer, err := t.client.send(request, t.access)
	if err != nil {
		return nil, t.failure(ctx, err)
	}
	defer answer.Body.Close()
	switch status := answer.StatusCode; {
	case isRedirect(status):
		next, err := resolve(t.address, answer.Header.Get("Location"))
		if answer.Header.Get("Location") == "" || err != nil || !isWeb(next) {
			return nil, fmt.Errorf("%s redirects to something that is not an http or https address", t.address.Host)
		}
		return nil, t.follow(request, answer, next)
	case status == http.StatusNotModified:
		return t.notModified(answer.Header)
	case status == http.StatusPartialContent && !isWhole(answer.Header.Get("Content-Range")):
		return nil, errors.New("the server sent only a part of the page (206), although all of it was asked for")
	case status < 200 || status > 299:
		return nil, statusError(t.request, t.access, t.address, status, answer.Header)
	case t.shown != nil && isSaved(answer.Header):
		return t.shown, nil
	}
	response := t.newResponse(answer.Header)
	response.Body, response.Cut, err = readBody(answer, t.client.options.MaxSize, t.request.Share)
	if err != nil {
		return nil, t.failure(ctx, err)
	}
	if next, delayed := refreshTarget(t.address, answer.Header, response.Body); next != nil {
		if delayed {
			t.shown = response
		} else {
			response.Release()
		}
		return nil, t.follow(request, answer, next)
	}
	return response, nil
}

func isWhole(contentRange string) bool {
	var last, size int64
	_, err := fmt.Sscanf(contentRange, "bytes 0-%d/%d", &last, &size)
	return err == nil && last+1 == size
}

func (t *trip) failure(ctx context.Context, err error) error {
	err = explain(cmp.Or(ctx.Err(), err), t.address.Host, t.client.options.Timeout, t.connected.Load())
	if len(t.visited) > 0 {
		return fmt.Errorf("after a redirect: %w", err)
	}
	return err
}

func (t *trip) newRequest(ctx context.Context) *http.Request {
	request := (&http.Request{Method: http.MethodGet, URL: t.address, Header: http.Header{
		"User-Agent":      {t.client.options.UserAgent},
		"Accept":          {acceptPage},
		"Accept-Encoding": {acceptEncoding},
	}}).WithContext(ctx)
	if t.request.Data {
		request.Header.Set("Accept", "*/*")
	}
	t.addValidators(request.Header)
	if t.form != nil {
		t.form.addTo(request)
	}
	if user := t.address.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	for name, value := range t.access.headers(t.address) {
		request.Header.Set(name, value)
	}
	if t.cookies != nil {
		addCookies(request, t.cookies)
	}
	return request
}

func isRedirect(status int) bool {
	return isPermanent(status) || status == http.StatusFound || status == http.StatusSeeOther || status == http.StatusTemporaryRedirect
}

func isPermanent(status int) bool {
	return status == http.StatusMovedPermanently || status == http.StatusPermanentRedirect
}

// follow moves the trip to where a redirect points.
func (t *trip) follow(request *http.Request, answer *http.Response, next *url.URL) (err error) {
	// Coming back to an address is no loop if there is a new cookie to show.
	visit := t.address.String() + " " + request.Header.Get("Cookie")
	if slices.Contains(t.visited, visit) {
		return fmt.Errorf("%s redirects in a loop; the page may need a login (auth=) or scripts (render=browser)", t.address.Host)
	}
	if t.visited = append(t.visited, visit); len(t.visited) > maxRedirects {
		return fmt.Errorf("%s redirects more than %d times, probably in a loop", t.address.Host, maxRedirects)
	}
	if len(answer.Header["Set-Cookie"]) > 0 {
		if t.cookies == nil {
			if t.cookies, err = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}); err != nil {
				return err
			}
		}
		keepCookies(t.cookies, t.address, answer.Header)
	}
	if t.temporary = t.temporary || !isPermanent(answer.StatusCode); !t.temporary {
		t.movedTo = next
	}
	t.form, t.address = t.form.after(answer.StatusCode, t.address, next), withSendableQuery(next)
	return nil
}

func (t *trip) notModified(header http.Header) (*Response, error) {
	if t.request.ETag == "" && t.request.LastModified == "" {
		return nil, errors.New("the server answered 304 Not Modified to a request for the whole page, and sent none")
	}
	response := t.newResponse(header)
	response.NotModified = true
	response.ETag = cmp.Or(response.ETag, t.request.ETag)
	response.LastModified = cmp.Or(response.LastModified, t.request.LastModified)
	return response, nil
}

func (t *trip) newResponse(header http.Header) *Response {
	response := &Response{
		Page: document.Page{URL: withoutUser(t.address), ContentType: header.Get("Content-Type")},
		ETag: header.Get("Etag"),
	}
	response.Date, _ = http.ParseTime(header.Get("Date"))
	response.LastModified = t.lastModified(header, response.Date)
	if t.movedTo != nil && t.movedTo.String() != t.request.URL {
		response.MovedTo = withoutUser(t.movedTo)
	}
	return response
}
