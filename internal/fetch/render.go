package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"pagefeed/internal/fetch/browser"
)

// render loads a page in the browser. What is not HTML is downloaded as usual.
func (c *Client) render(ctx context.Context, request Request, address *url.URL, access access) (*Response, error) {
	load := browser.Request{
		URL: withoutUser(address), Wait: request.Wait, Clicks: request.clicks(), Scrolls: request.Scrolls,
		Timeout: c.options.Timeout, MaxSize: c.options.MaxSize,
		Network: pageNetwork{client: c, request: request, start: address, access: access},
	}
	if access.session != nil {
		load.OrWait = browser.FormSelector(access.credentials.Login.Fields)
	}
	page, err := c.browser.Load(ctx, load)
	if errors.Is(err, browser.ErrNotHTML) {
		return c.download(ctx, request, address, access)
	}
	if err != nil {
		return nil, err
	}
	return &Response{Page: page.Page, Date: page.Date}, nil
}

// pageNetwork is the browser.Network of one page.
type pageNetwork struct {
	client  *Client
	request Request
	start   *url.URL
	access  access
}

// RoundTrip sends a request of the page with what the watch may use.
func (n pageNetwork) RoundTrip(request *http.Request) (*http.Response, error) {
	access := n.access
	// Any page can post a form to any address. Only the operator's own sites may do so in the operator's name.
	acts := request.Method != http.MethodGet && request.Method != http.MethodHead || request.Header.Get("Upgrade") != ""
	if acts && !access.credentials.hasOrigin(request.Header.Get("Origin")) && access.attempt == nil {
		access.credentials = Credentials{}
	}
	request.Header.Set("User-Agent", strings.TrimSpace(request.UserAgent()+" "+n.client.options.UserAgent))
	request.Header.Set("Accept-Encoding", acceptEncoding)
	if user := n.start.User; user != nil && sameOrigin(n.start, request.URL) {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	for name, value := range access.headers(request.URL) {
		if own := request.Header.Get(name); own != "" && strings.EqualFold(name, "Cookie") {
			value += "; " + own
		}
		request.Header.Set(name, value)
	}
	answer, err := n.client.send(request, access)
	if err != nil {
		return nil, err
	}
	if access.session != nil && access.credentials.covers(request.URL) && strings.Contains(answer.Header.Get("Content-Type"), "html") {
		access.session.ShowToScripts(request.URL, answer.Header)
	}
	return decompressed(answer)
}

func (n pageNetwork) StatusError(address *url.URL, answer *http.Response) error {
	return statusError(n.request, n.access, address, answer.StatusCode, answer.Header)
}

func (n pageNetwork) Explain(err error, host string, connected bool) error {
	return explain(err, host, n.client.options.Timeout, connected)
}

// decompressed undoes an answer's Content-Encoding, so that the size limit counts what the browser has to hold.
func decompressed(answer *http.Response) (*http.Response, error) {
	encoding := strings.ToLower(answer.Header.Get("Content-Encoding"))
	if encoding == "" || answer.StatusCode == http.StatusSwitchingProtocols {
		return answer, nil
	}
	answer.Header.Del("Content-Encoding")
	answer.Header.Del("Content-Length")
	decoder, err := decompress(answer.Body, encoding, new(gunzipper))
	if err == nil {
		answer.Body = decodedBody{decoder, answer.Body}
	} else if !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, answer.Body.Close())
	}
	return answer, nil
}

type decodedBody struct {
	io.ReadCloser
	source io.Closer
}

func (b decodedBody) Close() error { return errors.Join(b.source.Close(), b.ReadCloser.Close()) }
