package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pagefeed/internal/plain"
)

const (
	// maxAnswer is how many bytes of a receiver's complaint are read, and maxCause how many characters are shown.
	maxAnswer = 16 << 10
	maxCause  = 400

	// minSecret keeps words such as "api" in an address from being struck out of every message.
	minSecret = 6
)

// A sender is one kind of target.
type sender interface {
	// send returns a *failure if it knows more than that the message did not go.
	send(ctx context.Context, m *message) error
	// secrets are the strings that no log and no error may show.
	secrets() []string
}

// failure is why a message did not go.
type failure struct {
	cause   string
	fix     string
	refused bool          // the target works, but will never take this message
	wait    time.Duration // as the target asked
}

func (f *failure) Error() string {
	if f.fix == "" {
		return f.cause
	}
	return f.cause + "; " + f.fix
}

// send gives one message its deadline, and makes a failure safe to show.
func (r route) send(ctx context.Context, m *message) *failure {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	err := r.sender.send(ctx, m)
	if err == nil {
		return nil
	}
	f, explained := errors.AsType[*failure](err)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		f = &failure{cause: fmt.Sprintf("it did not finish within %s", r.timeout), fix: whenSlow(r.sender)}
	} else if !explained {
		f = &failure{cause: err.Error()}
	}
	// A receiver may quote what it was sent. The longest secret goes first, since it may contain another.
	for _, secret := range slices.SortedFunc(slices.Values(r.sender.secrets()), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if secret != "" {
			f.cause = strings.ReplaceAll(f.cause, secret, "[hidden]")
		}
	}
	f.cause = plain.Cut(plain.Line(f.cause), maxCause)
	return f
}

// whenSlow is what to try when a sender misses its deadline.
func whenSlow(s sender) string {
	const raise = "raise the target's timeout"
	switch s := s.(type) {
	case command:
		return raise + " if the command needs longer"
	case *mailer:
		if !s.implicitTLS {
			return "check the url under [smtp] (a port that starts with TLS stays silent, and needs smtps://), or " + raise
		}
	}
	return "check the address and port, or " + raise
}

// tokens returns the settings, and the parts of them, that are long enough to be secrets.
func tokens(settings ...string) []string {
	all := slices.Clone(settings)
	for _, setting := range settings {
		all = append(all, strings.FieldsFunc(setting, func(r rune) bool { return strings.ContainsRune(" \t\n/?&=:;,@\"'", r) })...)
	}
	return slices.DeleteFunc(all, func(token string) bool { return len(token) < minSecret })
}
