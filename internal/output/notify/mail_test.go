package notify

import (
	"net"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-smtp"

	"pagefeed/hashstore"
)

const login = "user:" + mailPassword + "@"

func TestMailSecurity(t *testing.T) {
	for _, c := range []struct {
		name, server, scheme string
		trust                bool
		failure              string
	}{
		{name: "STARTTLS", server: "starttls", scheme: "smtp://", trust: true},
		{name: "implicit TLS", server: "tls", scheme: "smtps://", trust: true},
		{name: "plain text on loopback", server: "none", scheme: "smtp://"},
		{name: "a self-signed STARTTLS on loopback", server: "starttls", scheme: "smtp://"},
		{name: "an unknown certificate", server: "tls", scheme: "smtps://", failure: "set ca under [smtp]"},
		{name: "no STARTTLS where it is required", server: "none", scheme: "smtp://", trust: true, failure: "TLS is required"},
		{name: "smtps on a STARTTLS port", server: "starttls", scheme: "smtps://", trust: true, failure: "use smtp://"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			server := newMailServer(f, c.server)
			config := server.config(c.scheme+login, Target{})
			if c.trust {
				config.SMTP.CA = server.ca
			}
			err := Test(t.Context(), config, "phone")
			if c.failure != "" {
				contains(t, errorText(t, err), c.failure)
				f.equal(server.subjects())
				return
			}
			f.must(err)
			f.equal(server.subjects(), "pagefeed test: 44.90 → 38.50")
			if got := server.offered()[0]; got.user != "user" || got.secure != (c.server != "none") {
				t.Errorf("sent as %q, with TLS %v", got.user, got.secure)
			}
		})
	}
}

func TestAnEntryArrivesAsTextAndHTML(t *testing.T) {
	f := newFixture(t)
	server := newMailServer(f, "none")
	n := f.notifier(server.config("smtp://", Target{}))
	f.add(hashstore.Entry{WatchID: papers, Category: hashstore.Item, Title: "<b>Größe</b>", Link: "https://example.org/1",
		HTML: `<p>See <a href="https://example.org/a.pdf">the paper</a>.</p>`, Enclosures: []hashstore.Enclosure{{URL: "https://example.org/talk.mp3"}}})
	f.must(n.Deliver(t.Context()))
	f.equal(server.subjects(), "Papers: <b>Größe</b>")
	bodies := server.bodies(server.offered()[0])
	contains(t, bodies["text/plain"], "See the paper <https://example.org/a.pdf>.", "https://example.org/1", "talk.mp3")
	contains(t, bodies["text/html"], `<a href="https://example.org/a.pdf">the paper</a>`, "&lt;b&gt;Größe", "talk.mp3", "https://feeds.example.org/")
	lacks(t, bodies["text/html"], "var(--")
}

func TestADigestArrivesAsOneMail(t *testing.T) {
	f := newFixture(t)
	server := newMailServer(f, "none")
	n := f.notifier(server.config("smtp://", Target{Digest: "1d"}))
	f.add(hashstore.Entry{Title: "Kettle: cheaper"}, hashstore.Entry{WatchID: papers, Category: hashstore.Item, Title: "A result"})
	f.must(n.deliverers[0].locked(t.Context(), func(box *outbox) error {
		box.Digested = time.Now().AddDate(0, 0, -2)
		return box.save(t.Context(), f.store, "phone")
	}))
	f.must(n.Deliver(t.Context()))
	if len(server.subjects()) != 1 {
		t.Fatalf("got %q", server.subjects())
	}
	contains(t, server.subjects()[0], "2 entries in 2 feeds")
	for _, kind := range []string{"text/plain", "text/html"} {
		contains(t, server.bodies(server.offered()[0])[kind], "Shopping", "cheaper", "A result")
	}
}

func TestADigestNamesOnlyItsOwnFailingWatches(t *testing.T) {
	f := newFixture(t)
	watches, err := f.store.Watches(t.Context(), hashstore.WatchQuery{})
	f.must(err)
	for _, w := range watches {
		w.Status.Error = "502 at " + w.Listing.FeedID
		_, err := f.store.Commit(t.Context(), hashstore.Batch{Results: []hashstore.Result{{Watch: w}}})
		f.must(err)
	}
	f.add(hashstore.Entry{WatchID: papers, Category: hashstore.Failing})
	m, err := f.into(new(inbox), Target{Feeds: []string{"papers"}}).deliverers[0].message(t.Context(), batch{Through: 1, Made: time.Now()})
	f.must(err)
	contains(t, m.subject(), "Nothing new, 1 failing")
	contains(t, shortText(m), "502 at p")
}

func TestAwkwardTextMakesValidMail(t *testing.T) {
	long := strings.Repeat("x", 2000)
	for _, c := range []struct{ name, title, subject string }{
		{"a newline", "one\r\nBcc: other@example.org\n\ntwo", "one Bcc: other@example.org two"},
		{"an encoded word", "=?utf-8?q?a=0Ab?=", "= ?utf-8?q?a=0Ab?="},
		{"a long word", long, long[:maxSubject-1] + "…"},
		{"a long title in another script", strings.Repeat("語", 2000), strings.Repeat("語", maxSubject-1) + "…"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			server := newMailServer(f, "none")
			n := f.notifier(server.config("smtp://", Target{}))
			f.add(hashstore.Entry{Title: c.title, HTML: "<p>" + long + "</p><p>.</p><p>end</p>"})
			f.must(n.Deliver(t.Context()))
			f.equal(server.subjects(), c.subject)
			got := server.offered()[0]
			f.equal(server.parse(got).Header["Bcc"])
			contains(t, server.bodies(got)["text/plain"], long+"\n.\nend")
			for line := range strings.SplitSeq(string(got.raw), "\r\n") {
				if len(line) > 998 || strings.ContainsFunc(line, func(r rune) bool { return r == '\n' || r > '~' }) {
					t.Errorf("bad line %q", line)
				}
			}
		})
	}
}

func TestShortMail(t *testing.T) {
	const page = "https://example.org/kettle"
	long := strings.Repeat("word ", 60)
	for _, c := range []struct{ name, title, link, ending string }{
		{"a price", "Kettle: 44.90 → 38.50", page + "#:~:text=38.50", "Kettle: 44.90 -> 38.50 " + page},
		{"a long title", long, page + "#specs:~:text=a", "... " + page + "#specs"},
		{"a long link", long, page + "?" + strings.Repeat("a", 200), "... https://feeds.example.org/history/kettle.html"},
		{"no link", "Größe " + long, "", "/history/kettle.html"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			server := newMailServer(f, "none")
			n := f.notifier(server.config("smtp://", Target{Format: "short"}))
			f.add(hashstore.Entry{Title: c.title, Link: c.link})
			f.must(n.Deliver(t.Context()))
			f.equal(server.subjects(), "")
			bodies := server.bodies(server.offered()[0])
			if text := bodies["text/plain"]; len(bodies) != 1 || utf8.RuneCountInString(text) > 160 || !strings.HasSuffix(text, c.ending) {
				t.Errorf("got %q", bodies)
			}
		})
	}
}

func TestMailWaitsWhileTheServerCannotTakeIt(t *testing.T) {
	for _, c := range []struct {
		name, step string
		answer     smtp.SMTPError
		advice     string
	}{
		{"it is going down", "RCPT", smtp.SMTPError{Code: 421}, "421"},
		{"it defers the message", "DATA", smtp.SMTPError{Code: 451}, "451"},
		{"it will not relay", "RCPT", smtp.SMTPError{Code: 554, EnhancedCode: smtp.EnhancedCode{5, 7, 1}}, "check the target's email"},
		{"the day's quota is spent", "DATA", smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 4, 5}}, "5.4.5"},
		{"Microsoft's quota is spent", "DATA", smtp.SMTPError{Code: 554, EnhancedCode: smtp.EnhancedCode{5, 2, 0},
			Message: "STOREDRV.Submission.Exception:SubmissionQuotaExceededException"}, "a quota is used up"},
		{"Microsoft takes no passwords", "DATA", smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 7, 30}}, "only OAuth"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			server := newMailServer(f, "none")
			server.answerWith(func(step, _ string) error {
				if step == c.step {
					return &c.answer
				}
				return nil
			})
			config := server.config("smtp://", Target{})
			f.check(config, "a", "b")
			f.equal(server.subjects())
			contains(t, f.log.String(), c.advice)
			server.answerWith(nil)
			f.check(config)
			f.equal(server.subjects(), "a", "b")

			ids := map[string]bool{}
			for _, l := range server.offered() {
				ids[server.header(l, "Message-ID")] = true
			}
			if len(ids) != 2 {
				t.Errorf("two messages had the ids %v", ids)
			}
		})
	}
}

func TestMailWaitsForAServerThatIsDownOrSilent(t *testing.T) {
	f := newFixture(t)
	server := newMailServer(f, "none")
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	broken := server.config("smtp://", Target{})
	broken.SMTP.URL = "smtp://" + silent.Addr().String()

	n := f.notifier(broken)
	n.deliverers[0].timeout = 50 * time.Millisecond
	f.change("a")
	f.must(n.Deliver(t.Context()))
	f.must(silent.Close())
	f.check(broken, "b")
	contains(t, f.log.String(), "did not finish within", "needs smtps://", "that the server is up")
	f.check(server.config("smtp://", Target{}))
	f.equal(server.subjects(), "a", "b")
}

func TestAWrongPasswordLosesNothingAndIsNotShown(t *testing.T) {
	f := newFixture(t)
	server := newMailServer(f, "starttls")
	wrong := server.config("smtp://user:hunter2@", Target{})
	for _, title := range []string{"a", "b", "c", "d"} {
		f.check(wrong, title)
	}
	for _, shown := range []string{f.log.String(), errorText(t, Test(t.Context(), wrong, "phone"))} {
		contains(t, shown, "535", "check the user and password")
		lacks(t, shown, "hunter2")
	}
	f.check(server.config("smtp://"+login, Target{}))
	f.equal(server.subjects(), "a", "b", "c", "d")
}

func TestOneRefusedMailIsSetAsideAndTheRestGoOnce(t *testing.T) {
	f := newFixture(t)
	server := newMailServer(f, "none")
	server.answerWith(func(_, text string) error {
		if strings.Contains(text, "Subject: lottery") {
			return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "looks like spam"}
		}
		return nil
	})
	config := server.config("smtp://", Target{})
	f.check(config, "a", "lottery", "b")
	f.check(config, "c")
	f.equal(server.subjects(), "a", "b", "c")
	contains(t, f.log.String(), "set aside", "lottery", "looks like spam")
	if tries := len(server.offered()); tries != 4 {
		t.Errorf("%d tries for four messages", tries)
	}
}

func TestOneBadAddressHoldsUpNoOther(t *testing.T) {
	f := newFixture(t)
	server := newMailServer(f, "none")
	answer := func(codes map[string]int) {
		server.answerWith(func(_, to string) error {
			if code := codes[to]; code != 0 {
				return &smtp.SMTPError{Code: code}
			}
			return nil
		})
	}
	config := server.config("smtp://", Target{})
	config.Targets["phone"] = Target{Email: "gone@example.org, full@example.org, fine@example.org"}
	n := f.notifier(config)
	later := func() {
		f.must(n.deliverers[0].locked(t.Context(), func(box *outbox) error {
			for i := range box.Deferred {
				box.Deferred[i].RetryAt = time.Time{}
			}
			return box.save(t.Context(), f.store, "phone")
		}))
		f.must(n.Deliver(t.Context()))
	}
	answer(map[string]int{"gone@example.org": 550, "full@example.org": 452})
	f.check(config, "a", "b")
	later()
	f.check(config, "c")
	answer(map[string]int{"gone@example.org": 550})
	later()
	later()
	var got []string
	for _, l := range server.offered() {
		got = append(got, server.header(l, "Subject")+" "+strings.Join(l.to, " "))
	}
	f.equal(got, "a fine@example.org", "b fine@example.org", "c fine@example.org", "a full@example.org", "b full@example.org", "c full@example.org")
	contains(t, f.log.String(), "did not reach every recipient", "gone@example.org")
}

func TestTheGreetingIsAFullNameOrAnAddress(t *testing.T) {
	f := newFixture(t)
	server := newMailServer(f, "none")
	f.must(Test(t.Context(), server.config("smtp://", Target{}), "phone"))
	contains(t, server.offered()[0].hello, ".")
}
