package notify

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/telegram"
	"github.com/nicholas-fedor/shoutrrr/pkg/util/jsonclient"

	"pagefeed/hashstore"
	"pagefeed/internal/output/digest"
)

// A standIn answers for one service on loopback.
type standIn struct {
	address string // with HOST in the place of the stand-in's
	path    string // that takes messages
	answer  string
}

var standIns = map[string]standIn{
	"gotify":     {"gotify://HOST/AsecretToken123?disabletls=yes", "/message", `{"id":1}`},
	"matrix":     {"matrix://bot:secretToken@HOST/?rooms=#news:example.org&disableTLS=yes", "/_matrix/client/r0/rooms/!r:example.org/send/m.room.message", `{"event_id":"$1"}`},
	"mattermost": {"mattermost://HOST/secretToken?disabletls=yes", "/hooks/secretToken", "ok"},
	"ntfy":       {"ntfy://HOST/secretToken?scheme=http", "/secretToken", `{"id":"1"}`},
	"signal":     {"signal://HOST/+15550100/+15550101?disabletls=yes&token=secretToken", "/v2/send", `{"timestamp":1}`},
	"generic":    {"generic+http://HOST/secretToken", "/secretToken", ""},
}

type serviceServer struct {
	mu       sync.Mutex
	outage   http.HandlerFunc // answers instead, if it is set
	logins   int
	messages []string // each title and body
	target   Target
}

func (s standIn) start(t *testing.T) *serviceServer {
	server := new(serviceServer)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		server.mu.Lock()
		defer server.mu.Unlock()
		switch {
		case server.outage != nil:
			server.outage(w, r)
		case r.URL.Path == s.path:
			body, _ := io.ReadAll(r.Body)
			text := string(body)
			if fields := map[string]any{}; json.Unmarshal(body, &fields) == nil {
				text = fmt.Sprint(fields)
			}
			server.messages = append(server.messages, r.Header.Get("Title")+text)
			fmt.Fprint(w, s.answer)
		case strings.HasSuffix(r.URL.Path, "/login") && r.Method == http.MethodGet:
			fmt.Fprint(w, `{"flows":[{"type":"m.login.password"}]}`)
		case strings.HasSuffix(r.URL.Path, "/login"):
			server.logins++
			fmt.Fprint(w, `{"access_token":"sessionToken"}`)
		case strings.HasSuffix(r.URL.Path, "/join/#news:example.org"):
			fmt.Fprint(w, `{"room_id":"!r:example.org"}`)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(listening.Close)
	server.target.Service = strings.Replace(s.address, "HOST", listening.Listener.Addr().String(), 1)
	return server
}

func (s *serviceServer) fail(outage http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outage = outage
}

// counts returns how many messages hold each word.
func (s *serviceServer) counts(words ...string) (counts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, word := range words {
		holding := slices.DeleteFunc(slices.Clone(s.messages), func(message string) bool { return !strings.Contains(message, word) })
		counts = append(counts, fmt.Sprint(len(holding), " ", word))
	}
	return counts
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func TestAServiceGetsEachEntryOnceThroughAnOutage(t *testing.T) {
	for name, standIn := range standIns {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, server := newFixture(t), standIn.start(t)
			n := f.notifier(only(server.target))
			deliver := func(titles ...string) {
				f.change(titles...)
				f.must(n.Deliver(t.Context()))
			}
			deliver("first")
			server.fail(hangUp)
			deliver("second")
			server.fail(func(w http.ResponseWriter, r *http.Request) { http.Error(w, "no "+r.URL.Path, http.StatusBadGateway) })
			deliver("third")
			f.equal(server.counts("first", "second", "third"), "1 first", "0 second", "0 third")
			server.fail(nil)
			deliver()
			f.check(only(server.target))
			f.equal(server.counts("first", "second", "third"), "1 first", "1 second", "1 third")
			contains(t, f.log.String(), "will be tried again")
			lacks(t, f.log.String(), "secretToken", "sessionToken")
			if server.logins > 1 {
				t.Errorf("%d logins", server.logins)
			}
		})
	}
}

func TestAMessageThatArrivesAfterItsDeadlineIsNotSentAgain(t *testing.T) {
	f, server := newFixture(t), standIns["gotify"].start(t)
	n := f.notifier(only(server.target))
	n.deliverers[0].timeout = 10 * time.Millisecond
	f.change("slow", "next")
	server.mu.Lock()
	f.must(n.Deliver(t.Context()))
	server.mu.Unlock()
	contains(t, f.log.String(), "did not finish within")
	n.deliverers[0].timeout = time.Minute
	f.must(n.Deliver(t.Context()))
	f.equal(server.counts("slow", "next"), "1 slow", "1 next")
}

func TestAServiceGetsPageTextOnlyAsText(t *testing.T) {
	for name, want := range map[string]string{
		"matrix":     "<!channel> @\u200beveryone *now* →\n+ <@\u200bU1> [free](https://example.net) new\nhttps://example.org/a%7Cb",
		"mattermost": "˂!channel˃ ＠everyone ∗now∗ →\n＋ ˂＠U1˃ ［free］(https:∕∕example.net) new\nhttps://example.org/a%7Cb",
		"gotify":     "title:<!channel> @everyone *now* →",
	} {
		f, server := newFixture(t), standIns[name].start(t)
		n := f.notifier(only(server.target))
		f.add(pushy())
		f.must(n.Deliver(t.Context()))
		contains(t, strings.Join(server.messages, ""), want)
	}
}

func TestAServiceGetsADigest(t *testing.T) {
	server := standIns["signal"].start(t)
	server.target.Digest = "1d"
	if err := Test(t.Context(), only(server.target), "phone"); err != nil {
		t.Fatal(err)
	}
	contains(t, server.messages[0], "1 entry in 1 feed\npagefeed test: 44.90 → 38.50 https://example.org/")
}

func TestServiceMessagesKeepToTheirLimits(t *testing.T) {
	for _, text := range []string{strings.Repeat("*", 900), strings.Repeat("🙂", 900), strings.Repeat("://", 300), "a b"} {
		entries := make([]hashstore.Entry, 100)
		for i := range entries {
			entries[i] = hashstore.Entry{Feed: "kettle", Title: text, Link: "https://example.org/" + strings.Repeat("a", 300+i*20), HTML: strings.Repeat("<p>"+text, 50)}
		}
		for _, m := range []*message{newMessage("", entries[:1], nil, ""), newMessage("", entries[99:], nil, ""),
			newMessage("", entries, digest.Compose(digest.Material{Entries: entries}), "")} {
			for name, limit := range map[string]int{"pushover": 1024, "pagerduty": 1024, "discord": 2000, "telegram": 4096} {
				if body, _ := (&service{name: name, address: new(url.URL)}).compose(m); len(body) > limit || body == "" || !utf8.ValidString(body) {
					t.Errorf("%d bytes for %s: %q", len(body), name, body)
				}
			}
		}
	}
}

func TestServiceAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"hunter2secret":                                                  "must be a Shoutrrr address",
		"tgram://123:hunter2secret/1":                                    "must be a Shoutrrr address",
		"https://example.org/hunter2secret":                              "use webhook",
		"logger://":                                                      "none of bark,",
		"telegram://hunter2secret@telegram?chats=1":                      "invalid telegram token",
		"telegram://123:hunter2secret@telegram":                          "no channels defined",
		"telegram://123:hunter2secret@telegram?chat=1":                   `"chat"`,
		"telegram://123:hunter2secret@telegram?chats=1&ParseMode=HTML":   "remove it",
		"matrix://bot:hunter2secret@127.0.0.1:1/?rooms=a,,b":             "not a valid address for matrix",
		"matrix://bot:hunter2secret@127.0.0.1:1/?rooms=#a:example.org":   "",
		"telegram://123%3Ahunter2secret@telegram?chats=@shop&preview=no": "", // as ${BOT_TOKEN} is filled in
	} {
		if err := only(Target{Service: address}).Validate(); want != "" {
			contains(t, errorText(t, err), want)
			lacks(t, err.Error(), "hunter2")
		} else if err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
}

// Telegram's address is fixed in Shoutrrr, so this makes the two calls by which its client judges an answer.
func TestOnlyTelegramsOwnYesCountsAsDelivered(t *testing.T) {
	reply := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
	}
	for want, handler := range map[string]http.HandlerFunc{
		"":                  reply(200, `{"ok":true}`),
		"EOF":               hangUp,
		"502":               reply(502, "<html>Bad Gateway"),
		"invalid character": reply(200, "<html>Log in to this network"),
		"not from Telegram": reply(200, "{}"),
		"retry after 7":     reply(429, `{"ok":false,"description":"Too Many Requests: retry after 7"}`),
	} {
		server := httptest.NewServer(handler)
		var answer telegramAnswer
		err := jsonclient.Post(server.URL, struct{}{}, &answer)
		server.Close()
		if want == "" {
			if !answer.OK || err != nil {
				t.Errorf("a delivery gave %+v, %v", answer, err)
			}
			continue
		}
		err = telegram.GetErrorResponse(jsonclient.ErrorBody(err))
		contains(t, errorText(t, err), want)
		if f, _ := errors.AsType[*failure](new(service).explain(err)); (f.wait == 7*time.Second) != (want == "retry after 7") {
			t.Errorf("%v gave a wait of %s", err, f.wait)
		}
	}
}

func TestZulipBeingDownIsNoPanic(t *testing.T) {
	r := newReceiver(t)
	r.Close()
	err := Test(t.Context(), only(Target{Service: "zulip://bot%40example.org:key@" + r.Listener.Addr().String() + "?stream=news"}), "phone")
	contains(t, errorText(t, err), "that the service is up")
}
