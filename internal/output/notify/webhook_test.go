package notify

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"pagefeed/hashstore"
	"pagefeed/internal/output/digest"
)

// receiver is an HTTP server that keeps what it accepts.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	status   int // of its next answer only
	requests []*http.Request
	bodies   []string
}

func newReceiver(t *testing.T) *receiver {
	r := new(receiver)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.status != 0 {
			w.Header().Set("Location", "/moved")
			http.Error(w, "cannot POST "+request.RequestURI+" as "+request.Header.Get("Authorization"), r.status)
			r.status = 0
			return
		}
		r.requests, r.bodies = append(r.requests, request), append(r.bodies, string(body))
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) failOnce(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}

func decode[T any](t *testing.T, body string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		t.Fatalf("%v in %s", err, body)
	}
	return value
}

// post delivers one entry in a format, and returns the request that it made.
func post(t *testing.T, format string, entry hashstore.Entry) (*http.Request, string) {
	f, r := newFixture(t), newReceiver(t)
	n := f.notifier(only(Target{Webhook: r.URL + "/hook?thread_id=7", Format: format, Headers: map[string]string{"authorization": "Bearer abc"}}))
	f.add(entry)
	f.must(n.Deliver(t.Context()))
	if len(r.bodies) != 1 {
		t.Fatalf("got %q\nlog: %s", r.bodies, f.log.String())
	}
	return r.requests[0], r.bodies[0]
}

// pushy is an entry whose page tries to mention everyone and to write markup.
func pushy() hashstore.Entry {
	return hashstore.Entry{
		Title: "<!channel> @everyone *now* →",
		Link:  "https://example.org/a|b",
		HTML:  `<p>+ &lt;@U1&gt; [free](https://example.net) <ins><a href="https://example.org/new">new</a></ins></p>`,
	}
}

func TestJSONWebhook(t *testing.T) {
	request, body := post(t, "", hashstore.Entry{ID: "urn:x", Title: "Kettle: 38.50", Link: "https://example.org/", HTML: "<p>+ 38.50</p>"})
	contains(t, body, `{"id":"urn:x","category":"changed","feed":"kettle","feed_title":"Kettle","groups":["shopping"],`+
		`"title":"Kettle: 38.50","link":"https://example.org/","time":"`, `"text":"+ 38.50"`)
	contains(t, fmt.Sprint(request.Method, request.Header), "POST", "Content-Type:[application/json]", "Authorization:[Bearer abc]", "Idempotency-Key:[")
}

func TestSlackGetsPageTextOnlyAsText(t *testing.T) {
	_, body := post(t, "slack", pushy())
	want := `{"text":"&lt;!channel&gt; @everyone *now* →","mrkdwn":false,"unfurl_links":false,"unfurl_media":false,
		"blocks":[{"type":"rich_text","elements":[{"type":"rich_text_section","elements":[
		{"type":"link","text":"<!channel> @everyone *now* →","url":"https://example.org/a%7Cb","style":{"bold":true}},
		{"type":"text","text":"\n"},
		{"type":"text","text":"+ <@U1> [free](https://example.net) "},
		{"type":"link","text":"new","url":"https://example.org/new","style":{"bold":true}}]}]}]}`
	if fmt.Sprint(decode[any](t, body)) != fmt.Sprint(decode[any](t, want)) {
		t.Errorf("got %s", body)
	}
}

type discordMessage struct {
	Embeds []struct{ Title, URL, Description string }
}

func TestDiscordGetsPageTextOnlyAsText(t *testing.T) {
	request, body := post(t, "discord", pushy())
	contains(t, request.URL.RawQuery, "wait=true", "thread_id=7")
	contains(t, body, `"allowed_mentions":{"parse":[]}`)
	embed := decode[discordMessage](t, body).Embeds[0]
	contains(t, embed.Title, `\<!channel\> \@everyone \*now\* →`)
	contains(t, embed.Description, `\+ \<\@U1\> \[free\](https\://example.net) [**new**](https://example.org/new)`)
}

func TestNtfy(t *testing.T) {
	request, body := post(t, "ntfy", pushy())
	title, err := new(mime.WordDecoder).DecodeHeader(request.Header.Get("Title"))
	if err != nil || title != pushy().Title || request.Header.Get("Click") != "https://example.org/a%7Cb" || body != "+ <@U1> [free](https://example.net) new" {
		t.Errorf("got %q with %v", body, request.Header)
	}
}

func TestChatMessagesKeepToTheServicesLimits(t *testing.T) {
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	for name, text := range map[string]string{"markup": strings.Repeat("*", 900), "emoji": strings.Repeat("🙂", 900), "words": "a b"} {
		link := "https://example.org/" + strings.Repeat("a", 3000)
		entry := hashstore.Entry{Feed: "kettle", Title: text, Link: link, HTML: strings.Repeat(`<p><a href="`+link+`">`+text+"</a></p>", 50)}
		var many []hashstore.Entry
		for range maxDigestSize {
			many = append(many, hashstore.Entry{Feed: "kettle", Title: text, Link: "https://example.org/"})
		}
		for kind, m := range map[string]*message{
			"an entry": newMessage("", []hashstore.Entry{entry}, nil, ""),
			"a digest": newMessage("", many, digest.Compose(digest.Material{Entries: many}), ""),
		} {
			t.Run(kind+" of "+name, func(t *testing.T) {
				discord, _ := discordBody(m)
				embed := decode[discordMessage](t, string(discord)).Embeds[0]
				if units(embed.Title) > 256 || units(embed.Description) > 4096 || len(embed.URL) > 2048 {
					t.Errorf("too long for Discord: %s", discord)
				}
				if ntfy := ntfyBody(m); len(ntfy) >= 4096 {
					t.Errorf("%d bytes for ntfy", len(ntfy))
				}
				if slack, _ := slackBody(m); len(slack) > 13000 {
					t.Errorf("%d bytes for Slack", len(slack))
				}
				contains(t, embed.Description, "… and ")
			})
		}
	}
}

func TestWebhookAnswers(t *testing.T) {
	for status, want := range map[int][]string{
		http.StatusBadRequest:            {"b"},
		http.StatusRequestEntityTooLarge: {"b"},
		http.StatusFound:                 {"a", "b"},
		http.StatusUnauthorized:          {"a", "b"},
		http.StatusNotFound:              {"a", "b"},
		http.StatusGone:                  {"a", "b"},
	} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			f, r := newFixture(t), newReceiver(t)
			config := only(Target{Webhook: r.URL + "/api/pathtoken?key=querytoken", Headers: map[string]string{"Authorization": "Bearer headertoken"}})
			r.failOnce(status)
			f.check(config, "a", "b")
			f.check(config)
			var titles []string
			for _, body := range r.bodies {
				titles = append(titles, decode[EntryJSON](t, body).Title)
			}
			f.equal(titles, want...)
			contains(t, f.log.String(), fmt.Sprint("answered ", status))
			lacks(t, f.log.String(), "pathtoken", "querytoken", "headertoken")
		})
	}
}

func TestADeadWebhookIsExplainedWithoutItsAddress(t *testing.T) {
	r := newReceiver(t)
	r.Close()
	text := errorText(t, Test(t.Context(), only(Target{Webhook: strings.Replace(r.URL, "//", "//me:pw@", 1) + "/abc"}), "phone"))
	contains(t, text, "the sample did not reach phone", "that the receiver is up")
	lacks(t, text, "pw", "abc")
}

func TestADigestAsJSON(t *testing.T) {
	r := newReceiver(t)
	if err := Test(t.Context(), only(Target{Webhook: r.URL, Digest: "1d"}), "phone"); err != nil {
		t.Fatal(err)
	}
	contains(t, r.bodies[0], `1 entry in 1 feed","entries":[{"id":"urn:uuid:`, `"failing":[]`)
}

func TestRetryAfter(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-1": 0, "NaN": 0, "2": 2 * time.Second, "0.25": 250 * time.Millisecond, "1e99": maxRetryAfter,
		"Sat, 01 Jan 2000 00:00:00 GMT": 0, "Fri, 01 Jan 2500 00:00:00 GMT": maxRetryAfter,
	} {
		if got := retryAfter(header); got != want {
			t.Errorf("%q gave %s, want %s", header, got, want)
		}
	}
}

func TestAnOccasionalFailureIsRetriedWithinTheDelivery(t *testing.T) {
	f, requests, delivered := newFixture(t), 0, 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch requests++; requests % 20 {
		case 0:
			w.WriteHeader(http.StatusBadGateway)
		case 10:
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			delivered++
		}
	}))
	f.check(only(Target{Webhook: server.URL}), slices.Repeat([]string{"a"}, 40)...)
	if server.Close(); delivered != 40 {
		t.Errorf("delivered %d of 40", delivered)
	}
}

func TestDiscordAddressesGetTheCurrentAPI(t *testing.T) {
	for _, host := range []string{"discord.com", "ptb.discord.com", "canary.discord.com", "discordapp.com"} {
		for path, want := range map[string]string{"/api": "/api/v10", "/api/v6": "/api/v10", "/api/v9": "/api/v9"} {
			s, err := newWebhook(Target{Webhook: "https://" + host + path + "/webhooks/1/token"}, SMTP{})
			if w := s.(*webhook); err != nil || w.format != "discord" || w.url.String() != "https://"+host+want+"/webhooks/1/token?wait=true" {
				t.Errorf("%s%s gave %s in the format %s", host, path, w.url, w.format)
			}
		}
	}
}

func TestDiscordGetsOnlyLinksThatItTakes(t *testing.T) {
	_, body := post(t, "discord", hashstore.Entry{Title: "a", Link: "http://intranet:8080/a", HTML: `<p><a href="https://example.org/">[PDF] R&amp;D *new*</a>`})
	embed := decode[discordMessage](t, body).Embeds[0]
	if embed.URL != "" || embed.Description != "http\\://intranet:8080/a\n[［PDF］ R&D ∗new∗](https://example.org/)" {
		t.Errorf("got %+v", embed)
	}
}
