package notify

import (
	"strings"
	"testing"

	"pagefeed/watch"
)

func TestValidateNamesTheSettingAndNoSecret(t *testing.T) {
	const hook = "https://example.org/hunter2secret"
	withSMTP := func(smtp SMTP, target Target) Config {
		config := only(target)
		config.SMTP = smtp
		return config
	}
	good, mail := SMTP{URL: "smtp://user:hunter2@mail.example.org", From: "a@example.org"}, Target{Email: "b@example.org"}
	for _, c := range []struct {
		name   string
		config Config
		want   string
	}{
		{"no kind", only(Target{}), "[notify.phone] needs exactly one of"},
		{"two kinds", only(Target{Webhook: hook, Command: []string{"x"}}), "needs exactly one of"},
		{"mail without a server", only(mail), "need [smtp]"},
		{"a bad recipient", withSMTP(good, Target{Email: "nobody"}), "email is not an address"},
		{"a webhook's format for mail", withSMTP(good, Target{Email: mail.Email, Format: "slack"}), "use full, short"},
		{"no sender", withSMTP(SMTP{URL: good.URL}, mail), "[smtp] from must be"},
		{"a server without a scheme", withSMTP(SMTP{URL: "user:hunter2@mail.example.org", From: good.From}, mail), "[smtp] url must look like"},
		{"a server without a host", withSMTP(SMTP{URL: "smtp://user:hunter2", From: good.From}, mail), "[smtp] url must look like"},
		{"a port too high", withSMTP(SMTP{URL: good.URL + ":70000", From: good.From}, mail), "port outside"},
		{"a missing authority", withSMTP(SMTP{URL: good.URL, From: good.From, CA: "missing.pem"}, mail), "ca: open missing.pem"},
		{"a bad webhook", only(Target{Webhook: hook + "%zz"}), "webhook must be"},
		{"a variable without braces", only(Target{Webhook: "$HOOK"}), "needs braces"},
		{"a header with a line break", only(Target{Webhook: hook, Headers: map[string]string{"Token": "hunter2\n"}}), `header "Token"`},
		{"headers for a command", only(Target{Command: []string{"x"}, Headers: map[string]string{"A": "b"}}), "only a webhook"},
		{"an empty program", only(Target{Command: []string{""}}), "must start with a program"},
		{"bad hours", only(Target{Webhook: hook, During: "sometimes"}), "during: "},
		{"a bad period", only(Target{Webhook: hook, Digest: "often"}), "digest: "},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := errorText(t, c.config.Validate())
			contains(t, text, c.want)
			lacks(t, text, "hunter2")
		})
	}
}

func TestProblems(t *testing.T) {
	list := watch.List{
		Watches:  []watch.Watch{{Feed: "kettle", Groups: []watch.Group{{Name: "my_shops"}}}},
		Problems: []watch.Problem{{Feed: "broken"}},
	}
	problems := only(Target{Groups: []string{"My Shops", "kettle"}, Feeds: []string{"Kettle", "broken", "toaster"}}).Problems(list)
	if len(problems) != 2 {
		t.Fatalf("got %q", problems)
	}
	contains(t, strings.Join(problems, "\n"), `[notify.phone] asks for the group "kettle"`, `the feed "toaster"`)
}

func TestTestNamesTheTargetsThatExist(t *testing.T) {
	contains(t, errorText(t, Test(t.Context(), only(Target{Command: []string{"x"}}), "fone")), `no target "fone"; the settings have phone`)
	contains(t, errorText(t, Test(t.Context(), Config{}, "phone")), "add [notify.phone]")
}
