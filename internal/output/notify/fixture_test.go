package notify

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
)

// fixture is a state with the feeds kettle (in the group shopping) and papers, and the log of its notifiers.
type fixture struct {
	*testing.T
	store *hashstore.Store
	log   lockedText
}

const kettle, papers = 1, 2

func newFixture(t *testing.T) *fixture {
	store, err := hashstore.Open(t.Context(), "memory:")
	f := &fixture{T: t, store: store}
	f.must(err)
	t.Cleanup(func() { f.must(store.Close()) })
	f.must(store.Arrange(t.Context(), hashstore.Arrangement{
		Feeds: []hashstore.Feed{{ID: "k", Name: "kettle", Title: "Kettle"}, {ID: "p", Name: "papers", Title: "Papers"}},
		Watches: []hashstore.Watch{
			{ID: kettle, Listing: hashstore.Listing{FeedID: "k", Groups: []hashstore.Group{{Name: "shopping", Title: "Shopping"}}}},
			{ID: papers, Listing: hashstore.Listing{FeedID: "p"}},
		},
	}))
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// add logs entries. By default they are changes of the kettle, found now.
func (f *fixture) add(entries ...hashstore.Entry) {
	f.Helper()
	for _, e := range entries {
		if e.Category == "" {
			e.Category = hashstore.Changed
		}
		if e.Time.IsZero() {
			e.Time = time.Now()
		}
		watches, err := f.store.Watches(f.Context(), hashstore.WatchQuery{IDs: []int64{max(e.WatchID, kettle)}})
		f.must(err)
		_, err = f.store.Commit(f.Context(), hashstore.Batch{Results: []hashstore.Result{{Watch: watches[0], Entries: []hashstore.Entry{e}}}})
		f.must(err)
	}
}

func (f *fixture) change(titles ...string) {
	f.Helper()
	for _, title := range titles {
		f.add(hashstore.Entry{Title: title})
	}
}

func (f *fixture) notifier(config Config) *Notifier {
	f.Helper()
	n, err := New(f.Context(), Options{Store: f.store, Config: config, BaseURL: "https://feeds.example.org/", Log: zerolog.New(&f.log)})
	f.must(err)
	return n
}

// check does what one `pagefeed check` does, with the titles as its news.
func (f *fixture) check(config Config, titles ...string) {
	f.Helper()
	n := f.notifier(config)
	f.change(titles...)
	f.must(n.Deliver(f.Context()))
}

func (f *fixture) equal(got []string, want ...string) {
	f.Helper()
	if !slices.Equal(got, want) {
		f.Fatalf("got %q, want %q\nlog: %s", got, want, f.log.String())
	}
}

func only(target Target) Config { return Config{Targets: map[string]Target{"phone": target}} }

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in %s", part, text)
		}
	}
}

func errorText(t testing.TB, err error) string {
	t.Helper()
	if err == nil {
		t.Fatal("no error")
	}
	return err.Error()
}

type lockedText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *lockedText) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *lockedText) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// inbox is a target without a network, which synctest cannot wait for.
type inbox struct {
	mu       sync.Mutex
	answer   func(ctx context.Context, m *message) error
	tries    []time.Time
	ids      []string // of every try
	received []string // each message's titles, joined by +
}

var errDown = errors.New("down")

func (*inbox) secrets() []string     { return nil }
func (*inbox) timeoutAdvice() string { return "" }

func (in *inbox) send(ctx context.Context, m *message) error {
	in.mu.Lock()
	in.tries, in.ids = append(in.tries, time.Now()), append(in.ids, m.id)
	answer := in.answer
	in.mu.Unlock()
	if answer != nil {
		if err := answer(ctx, m); err != nil {
			return err
		}
	}
	var titles []string
	for _, entry := range m.entries {
		titles = append(titles, entry.Title)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.received = append(in.received, strings.Join(titles, "+"))
	return nil
}

func (in *inbox) failWith(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.answer = func(context.Context, *message) error { return err }
}

// take returns what has arrived since the last call.
func (in *inbox) take() []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	received := in.received
	in.received = nil
	return received
}

// into returns a notifier whose one target is the inbox.
func (f *fixture) into(in *inbox, target Target) *Notifier {
	f.Helper()
	target.Command = append(target.Command, "unused")
	n := f.notifier(only(target))
	n.deliverers[0].sender = in
	return n
}

// run keeps the notifier running until the test ends.
func (f *fixture) run(n *Notifier) {
	var running sync.WaitGroup
	running.Go(func() { n.Run(f.Context()) })
	f.Cleanup(running.Wait)
}
