package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"pagefeed/internal/plain"
)

const maxRest = 48 * time.Hour

// RetryAfterError is a server's request to be left alone for a while.
type RetryAfterError struct {
	Host   string        // of the URL that was asked for, as Host gives it
	Wait   time.Duration // at most two days
	Status int
}

func (e *RetryAfterError) Error() string {
	return fmt.Sprintf("the server answered %s and asks to be left alone for %s", statusName(e.Status), e.Wait)
}

// proxyError is the status with which a proxy refuses a request.
type proxyError int

func (e proxyError) Error() string {
	if e == http.StatusProxyAuthRequired {
		return "the proxy answered " + statusName(int(e)) + ": check the user and password in HTTP_PROXY and HTTPS_PROXY"
	}
	return "the proxy answered " + statusName(int(e))
}

// networkError is a failure below HTTP, in words that a person can act on.
type networkError struct {
	message     string
	cause       error
	unreachable bool
}

func (e *networkError) Error() string { return e.message }
func (e *networkError) Unwrap() error { return e.cause }

// Unreachable reports whether no server answered at all, as when our own network is down.
func Unreachable(err error) bool {
	failure, ok := errors.AsType[*networkError](err)
	return ok && failure.unreachable
}

// explain words the failure of a request to host. connected tells whether any
// server has taken a connection during this download.
func explain(err error, host string, timeout time.Duration, connected bool) error {
	operation, _ := errors.AsType[*net.OpError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	certificate, _ := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	refusal, byProxy := errors.AsType[proxyError](err)
	late, _ := errors.AsType[net.Error](err)
	timedOut := errors.Is(err, context.DeadlineExceeded) || late != nil && late.Timeout()

	message, silent := "", false
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP):
		message = host + " is a private address; --allow-private lets watches reach those"
	case byProxy:
		message = "cannot reach " + host + ", since " + refusal.Error()
	case operation != nil && operation.Op == "proxyconnect":
		message, silent = "cannot reach the proxy: check HTTP_PROXY and HTTPS_PROXY", true
	case lookup != nil && lookup.IsNotFound:
		message, silent = "there is no host named "+lookup.Name+": check the address", true
	case lookup != nil:
		message, silent = "cannot look up "+lookup.Name+": the name server gives no answer", true
	case timedOut && connected:
		message = fmt.Sprintf("timed out: %s did not send the whole page within %s (--timeout)", host, timeout)
	case timedOut:
		message, silent = fmt.Sprintf("timed out: no connection to %s within %s (--timeout)", host, timeout), true
	case operation != nil && operation.Op == "dial":
		message, silent = fmt.Sprintf("cannot connect to %s: %s", host, rootCause(err)), true
	case certificate != nil:
		message = "the certificate of " + host + " " + certificateFault(certificate)
	case notTLS:
		message = host + " does not speak TLS: try the address with http://"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		message = host + " closed the connection before the page was complete"
	case operation != nil:
		message = fmt.Sprintf("the connection to %s failed: %s", host, rootCause(err))
	default:
		message = fmt.Sprintf("cannot read the answer of %s: %s", host, err)
	}
	return &networkError{message: plain.Cut(plain.Line(message), 300), cause: err, unreachable: silent && !connected}
}

// rootCause drops the wrappers that list this machine's own addresses and ports.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func certificateFault(err *tls.CertificateVerificationError) string {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "is for another host: check the address"
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "is not signed by a trusted authority; SSL_CERT_FILE or SSL_CERT_DIR can name one"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "has expired, or this machine's clock is wrong"
	}
	return "is not valid: " + err.Err.Error()
}

// answerError is an answer with an error status.
type answerError struct {
	status int
	hint   string
}

func (e *answerError) Error() string { return "the server answered " + statusName(e.status) + e.hint }

// hasStatus reports whether err is an answer with one of the statuses.
func hasStatus(err error, statuses ...int) bool {
	answer, ok := errors.AsType[*answerError](err)
	return ok && slices.Contains(statuses, answer.status)
}

// statusError words an answer from address that is not the page.
func statusError(request Request, access access, address *url.URL, status int, header http.Header) error {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		if wait := retryAfter(header, time.Now()); wait > 0 {
			return &RetryAfterError{Host: Host(request.URL), Wait: wait, Status: status}
		}
	}
	denied := status == http.StatusUnauthorized || status == http.StatusForbidden
	hint := ""
	switch {
	case header.Get("Cf-Mitigated") == "challenge":
		hint = ": the site checks for a browser, and turns programs away"
	case access.attempt != nil:
	case denied && access.credentials.covers(address):
		hint = ": the credentials of auth=" + access.auth + " were refused, and may have expired"
	case denied && access.auth != "":
		hint = ": the page is outside the urls of auth=" + access.auth + ", so no credentials were sent"
	case status == http.StatusUnauthorized:
		hint = ": the page needs a login, which auth= can give"
	case status == http.StatusForbidden:
		hint = ": the page needs a login (auth=), or the site turns programs away"
	case status == http.StatusNotFound, status == http.StatusGone:
		hint = ": check the address"
	case status == http.StatusProxyAuthRequired:
		return proxyError(status)
	case status == http.StatusTooManyRequests:
		hint = ": check it less often, with every="
	}
	return &answerError{status: status, hint: hint}
}

func statusName(status int) string {
	return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
}

// retryAfter reads the header's two forms. A date is counted from the server's
// own clock, which may differ from ours.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxRest)
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	return min(max(until.Sub(now).Round(time.Second), 0), maxRest)
}
