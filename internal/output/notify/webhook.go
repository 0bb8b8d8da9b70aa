package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"pagefeed/internal/plain"
)

const maxRetryAfter = 24 * time.Hour

var (
	hostFormats = map[string]string{
		"hooks.slack.com": "slack", "ntfy.sh": "ntfy",
		"discord.com": "discord", "ptb.discord.com": "discord", "canary.discord.com": "discord",
		"discordapp.com": "discord", "ptb.discordapp.com": "discord", "canary.discordapp.com": "discord",
	}
	// oldDiscordPath leads to a version of the API that gives Retry-After in milliseconds. Discord's app hands out such paths.
	oldDiscordPath = plain.Pattern(`^/api(/v[67])?/webhooks/`)
)

// webhook posts a target's messages.
type webhook struct {
	url     *url.URL
	format  string
	headers map[string]string
	client  *http.Client
}

func newWebhook(t Target, _ SMTP) (sender, error) {
	// The address is a secret, which the parser's own error would quote.
	u, err := url.Parse(t.Webhook)
	if strings.HasPrefix(t.Webhook, "$") {
		return nil, errors.New("webhook must be an address; a variable needs braces, as in ${HOOK}")
	} else if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return nil, errors.New("webhook must be an http:// or https:// address")
	}
	for name, value := range t.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %q has a character that HTTP forbids, such as a line break", name)
		}
	}
	hostFormat := hostFormats[strings.ToLower(u.Hostname())]
	w := &webhook{url: u, format: cmp.Or(t.Format, hostFormat, "json"), headers: t.Headers, client: &http.Client{
		// Following a redirect would turn the POST into a GET, whose success would lose the message.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if w.format == "discord" || hostFormat == "discord" {
		u.Path = oldDiscordPath().ReplaceAllString(u.Path, "/api/v10/webhooks/")
		// Without this, Discord answers before it has saved the message.
		query := u.Query()
		query.Set("wait", "true")
		u.RawQuery = query.Encode()
	}
	return w, nil
}

func (*webhook) timeoutAdvice() string { return checkAddress }

func (w *webhook) secrets() []string {
	return append(urlSecrets(w.url), tokens(slices.Collect(maps.Values(w.headers))...)...)
}

func (w *webhook) send(ctx context.Context, m *message) error {
	request, err := w.request(ctx, m)
	if err != nil {
		return err
	}
	response, err := w.client.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return &failure{cause: "webhook at " + w.url.Host + ": " + withURL.Err.Error(), fix: "check the address, and that the receiver is up", temporary: true}
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // the status alone decides
	if response.StatusCode/100 == 2 {
		return nil
	}
	return w.explain(response, answer)
}

func (w *webhook) request(ctx context.Context, m *message) (*http.Request, error) {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"pagefeed"}, "Idempotency-Key": {m.id}}
	var body []byte
	var err error
	switch w.format {
	case "slack":
		body, err = slackBody(m)
	case "discord":
		body, err = discordBody(m)
	case "ntfy":
		body = ntfyBody(m)
		maps.Copy(header, ntfyHeader(m))
	default:
		body, err = m.json()
	}
	if err != nil {
		return nil, err
	}
	for name, value := range w.headers {
		header.Set(name, value)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url.String(), bytes.NewReader(body))
	if err == nil {
		request.Header = header
	}
	return request, err
}

func (w *webhook) explain(response *http.Response, answer []byte) *failure {
	status := response.StatusCode
	f := &failure{
		cause: strings.TrimSpace(fmt.Sprintf("webhook at %s answered %d %s", w.url.Host, status, http.StatusText(status))),
		wait:  retryAfter(response.Header.Get("Retry-After")),
	}
	if said := bytes.TrimSpace(answer); len(said) > 0 && said[0] != '<' { // an error page only repeats the status
		f.cause += ": " + string(said)
	}
	switch {
	case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		f.refused, f.fix = true, "check that the receiver expects the format "+w.format
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		f.fix = "check the token in the address or the headers"
	case status == http.StatusNotFound, status == http.StatusGone, status == http.StatusMethodNotAllowed:
		f.fix = "check the address, since the webhook may have been deleted"
	case status/100 == 5, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests:
		f.temporary = true
	case status/100 == 3:
		f.fix = "redirects are not followed, so give the final address"
	}
	return f
}

// retryAfter reads a date or a number of seconds, which Discord gives with a fraction.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(time.Until(date), 0), maxRetryAfter)
	}
	return 0
}
