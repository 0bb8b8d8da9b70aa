package notify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// maxAnswer is how many bytes of a receiver's answer are read, and maxCause how many characters are shown.
	maxAnswer = 16 << 10
	maxCause  = 400

	// minSecret keeps words such as "api" in an address from being hidden in every message.
	minSecret = 6

	checkAddress = "check the address and port, or raise the target's timeout"
)

// A kind is one way to deliver. A new kind is a file with its sender, a key in Target, and a row in kinds.
type kind struct {
	isSet   func(Target) bool
	formats []string
	open    func(Target, SMTP) (sender, error) // checks the settings, and connects to nothing
}

var kinds = []kind{
	{func(t Target) bool { return t.Email != "" }, []string{"full", "short"}, newMailer},
	{func(t Target) bool { return t.Webhook != "" }, []string{"json", "slack", "discord", "ntfy"}, newWebhook},
	{func(t Target) bool { return t.Service != "" }, []string{"text"}, newService},
	{func(t Target) bool { return len(t.Command) > 0 }, []string{"json"}, newCommand},
}

// A sender delivers messages to one target.
type sender interface {
	// send returns a *failure if it knows more than that the message did not go.
	send(ctx context.Context, m *message) error
	// secrets are the strings that no log and no error may show.
	secrets() []string
	// timeoutAdvice is what to try when send misses its deadline.
	timeoutAdvice() string
}

func newSender(t Target, smtp SMTP) (sender, error) {
	set := slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return !k.isSet(t) })
	switch {
	case len(t.Headers) > 0 && t.Webhook == "":
		return nil, errors.New("has headers, which only a webhook can send")
	case len(set) != 1:
		return nil, errors.New("needs exactly one of email, webhook, service and command")
	case t.Format != "" && !slices.Contains(set[0].formats, t.Format):
		return nil, fmt.Errorf("format %q does not suit this kind of target; use %s", t.Format, strings.Join(set[0].formats, ", "))
	}
	return set[0].open(t, smtp)
}

// failure is why a message did not go.
type failure struct {
	cause     string
	fix       string
	refused   bool          // the target works, but will never take this message
	temporary bool          // another try in a moment may work
	wait      time.Duration // as the target asked

	// partial means that only some of a mail's recipients are affected. Those in deferred may get it later.
	partial  bool
	deferred []string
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
		f = &failure{cause: fmt.Sprintf("it did not finish within %s", r.timeout), fix: r.sender.timeoutAdvice()}
	} else if !explained {
		f = &failure{cause: err.Error()}
	}
	f.cause = hideSecrets(f.cause, r.sender.secrets())
	return f
}
