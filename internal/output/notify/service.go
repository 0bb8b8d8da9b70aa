package notify

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"pagefeed/internal/plain"
)

// abandonAfter is how long a call that missed its deadline may go on before another is made.
const abandonAfter = 5 * time.Minute

var (
	// urlDetails may hold a token that the settings do not, such as the one from a Matrix login.
	urlDetails = plain.Pattern(`(https?://[^/\s"]+)/[^\s"]*`)
	// askedWait is how Telegram words a rate limit.
	askedWait = plain.Pattern(`retry after (\d+)`)
)

// service sends a target's messages through Shoutrrr.
type service struct {
	name    string
	address *url.URL
	client  types.Service // nil until the first message, since opening one may log in
	call    *serviceCall  // the last call, while its result has not been taken
}

// A serviceCall is one send. Shoutrrr cannot cancel it, so it may outlast its deadline.
type serviceCall struct {
	messageID string
	started   time.Time
	done      chan struct{}
	client    types.Service
	err       error
}

func newService(t Target, _ SMTP) (sender, error) {
	address, err := parseServiceAddress(t.Service)
	if err != nil {
		return nil, err
	}
	s := &service{address: address}
	s.name, _, _ = strings.Cut(address.Scheme, "+")
	if names := serviceNames(); !slices.Contains(names, s.name) {
		return nil, fmt.Errorf("service starts with %.20s://, which is none of %s; for an https:// address, use webhook", s.name, strings.Join(names, ", "))
	}
	for _, key := range []string{"parsemode", "usehtml", "json"} {
		if value := s.option(key); value != "" && !slices.Contains([]string{"none", "no", "false"}, strings.ToLower(value)) {
			return nil, fmt.Errorf("service has %s=, which would make markup of a page's text; remove it", key)
		}
	}
	trial := *address
	if password, _ := trial.User.Password(); s.name == "matrix" {
		trial.User = url.UserPassword("", password) // with a user's name, it would log in
	}
	if _, err := s.open(trial); err != nil {
		return nil, fmt.Errorf("service is not a valid address for %s: %s", s.name, hideSecrets(err.Error(), s.secrets()))
	}
	return s, nil
}

func serviceNames() []string {
	names := slices.Sorted(slices.Values(new(router.ServiceRouter).ListServices()))
	return slices.DeleteFunc(names, func(name string) bool { return name == "logger" }) // it sends nothing
}

func parseServiceAddress(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if start, query, found := strings.Cut(text, "?"); found {
		text = start + "?" + strings.ReplaceAll(query, "#", "%23") // as in rooms=#news:example.org
	}
	// The address is a secret, which the parser's own error would quote.
	address, err := url.Parse(text)
	if err != nil || !strings.Contains(text, "://") {
		return nil, errors.New(`service must be a Shoutrrr address, like "telegram://${BOT_TOKEN}@telegram?chats=@shop"`)
	}
	// A variable that holds a whole login, as a Telegram token does, arrives with its colon escaped.
	_, hasPassword := address.User.Password()
	if user, password, found := strings.Cut(address.User.Username(), ":"); found && !hasPassword {
		address.User = url.UserPassword(user, password)
	}
	return address, nil
}

// option returns a value from the address's query, whose keys Shoutrrr takes in any letter case.
func (s *service) option(key string) string {
	for name, values := range s.address.Query() {
		if strings.EqualFold(name, key) {
			return values[0]
		}
	}
	return ""
}

// open does the work of Shoutrrr's router, which would drop the cause of an error.
func (s *service) open(address url.URL) (client types.Service, err error) {
	defer recoverInto(&err)
	if client, err = new(router.ServiceRouter).NewService(s.name); err != nil {
		return nil, err
	}
	native := &address
	if custom, ok := client.(types.CustomURLService); ok && address.Scheme != s.name {
		if native, err = custom.GetConfigURLFromCustom(native); err != nil {
			return nil, err
		}
	}
	if err := client.Initialize(native, nil); err != nil {
		return nil, err
	}
	return client, nil
}

// recoverInto is needed because Shoutrrr panics on some addresses, and when Zulip cannot be reached.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("its client stopped with %v", cause)
	}
}

func (*service) timeoutAdvice() string { return checkAddress }

// secrets include the host, in whose place several services have their key.
func (s *service) secrets() []string {
	secrets := urlSecrets(s.address)
	if s.address.Host != s.name {
		secrets = append(secrets, tokens(s.address.Host)...)
	}
	return secrets
}

// send first waits for a call that missed its deadline. If that one delivered the message, it is not sent again.
func (s *service) send(ctx context.Context, m *message) error {
	for {
		if s.call == nil || s.call.isStuck() {
			s.start(m)
		}
		call := s.call
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-call.done:
		}
		if s.call, s.client = nil, call.client; call.messageID == m.id {
			return s.explain(call.err)
		}
	}
}

func (c *serviceCall) isStuck() bool {
	select {
	case <-c.done:
		return false
	default:
		return time.Since(c.started) > abandonAfter
	}
}

func (s *service) start(m *message) {
	call := &serviceCall{messageID: m.id, started: time.Now(), done: make(chan struct{}), client: s.client}
	s.call, s.client = call, nil
	text, params := s.compose(m)
	go func() {
		defer close(call.done)
		defer recoverInto(&call.err)
		if call.client == nil {
			call.client, call.err = s.open(*s.address)
		}
		if call.err == nil {
			call.err = call.client.Send(text, &params)
		}
		if call.err != nil && strings.Contains(strings.ToLower(call.err.Error()), "access token") {
			call.client = nil // its login has ended, so the next call logs in again
		}
	}()
}

// explain never sets a message aside, since Shoutrrr's errors do not tell a bad message from a bad login.
func (s *service) explain(err error) error {
	if err == nil {
		return nil
	}
	network, isNetwork := errors.AsType[net.Error](err)
	f := &failure{
		cause:     s.name + ": " + urlDetails().ReplaceAllString(err.Error(), "$1"),
		fix:       "check the address under service, and that the service is up",
		temporary: !isNetwork || !network.Timeout(), // after a timeout, the message may have arrived
	}
	if asked := askedWait().FindStringSubmatch(f.cause); asked != nil {
		f.wait, f.fix = retryAfter(asked[1]), ""
	}
	return f
}
