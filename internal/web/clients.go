package web

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
)

const (
	idLength   = 8
	maxClients = 1000
	// Anyone may ask for an id, so one that is never used soon makes room again.
	unusedLife = 24 * time.Hour
	idleLife   = 90 * 24 * time.Hour
	// deliveryTime bounds how long a stalled client holds its lock.
	deliveryTime = 30 * time.Second

	// A client has one cursor for its life, whose Data is set once it has been
	// used, and one for each feed that it reads. None of them holds pruning back.
	clientPrefix = "client:"
	placePrefix  = "client-feed:"
)

func expired(client hashstore.Cursor, now time.Time) bool {
	if len(client.Data) == 0 {
		return now.Sub(client.Used) > unusedLife
	}
	return now.Sub(client.Used) > idleLife
}

func (s server) newClient(w http.ResponseWriter, r *http.Request) {
	id, err := s.register(r.Context())
	switch {
	case err != nil:
		s.fail(w, r, err)
	case id == "":
		w.Header().Set("Retry-After", "3600")
		http.Error(w, fmt.Sprintf("there are already %d clients; try again when one has expired", maxClients), http.StatusTooManyRequests)
	default:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, id)
	}
}

// register clears expired clients away and returns a new id, or none if there is no room.
func (s server) register(ctx context.Context) (string, error) {
	release, err := s.Store.Lock(ctx, "clients")
	if err != nil {
		return "", err
	}
	defer release()
	clients, err := s.Store.Cursors(ctx, clientPrefix)
	if err != nil {
		return "", err
	}
	now, live := time.Now(), map[string]bool{}
	for _, client := range clients {
		id := strings.TrimPrefix(client.Name, clientPrefix)
		if !expired(client, now) {
			live[id] = true
			continue
		}
		for _, prefix := range []string{placePrefix, clientPrefix} {
			if err := s.Store.DeleteCursors(ctx, prefix+id); err != nil {
				return "", err
			}
		}
	}
	if len(live) >= maxClients {
		return "", nil
	}
	for {
		if id := strings.ToLower(rand.Text()[:idLength]); !live[id] {
			return id, s.Store.SetCursors(ctx, hashstore.Cursor{Name: clientPrefix + id, Used: now})
		}
	}
}

// clientFeed answers with the published feed's head and the entries that the client has not had.
func (s server) clientFeed(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Cache-Control", "no-store")
	id, stem := r.URL.Query().Get("client"), strings.TrimSuffix(name, path.Ext(name))
	client, found, err := s.Store.Cursor(r.Context(), clientPrefix+id)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	if !found || len(id) != idLength || expired(client, time.Now()) {
		http.Error(w, "no such client, or it has expired; POST /clients for a new id", http.StatusNotFound)
		return
	}
	feed, found := s.head(stem)
	if !found {
		http.NotFound(w, r)
		return
	}
	// A reader that follows self links would leave its id behind.
	feed.Self = ""
	if err := s.deliver(w, r, client, name, feed); err != nil {
		s.fail(w, r, err)
	}
}

func (s server) head(stem string) (feed feedfile.Feed, found bool) {
	file, _, err := s.open(stem + feedfile.AtomExt)
	if err != nil {
		return feed, false
	}
	defer file.Close() //nolint:errcheck // only read
	return feedfile.ParseHead(file)
}

// deliver moves the client's cursor only after the answer has gone out. It
// returns an error only before that, while the client can still be told.
func (s server) deliver(w http.ResponseWriter, r *http.Request, client hashstore.Cursor, name string, feed feedfile.Feed) error {
	ctx, id := r.Context(), strings.TrimPrefix(client.Name, clientPrefix)
	// Clients share a few locks, since each lock's name leaves a file behind.
	release, err := s.Store.Lock(ctx, "client-"+id[:1])
	if err != nil {
		return err
	}
	defer release()
	// By the feed's id, so that its two formats and its former names are one feed.
	place, _, err := s.Store.Cursor(ctx, placePrefix+id+":"+feed.ID)
	if err != nil {
		return err
	}
	query, err := s.queryFor(ctx, name, feed)
	if err != nil {
		return err
	}
	query.After, query.Limit = place.Seq, s.Entries
	if feed.Entries, err = s.Store.Entries(ctx, query); err != nil {
		return err
	}
	slices.Reverse(feed.Entries)
	encode := feed.Atom
	if path.Ext(name) == feedfile.RSSExt {
		encode = feed.RSS
	}
	body, err := encode()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mediaType(name))
	if r.Method == http.MethodHead || !send(w, body) {
		return nil
	}

	var moved []hashstore.Cursor
	now := time.Now()
	if len(feed.Entries) > 0 {
		place.Seq, place.Used = feed.Entries[0].Seq, now
		moved = append(moved, place)
	}
	// An empty poll costs a write only once an hour.
	if len(client.Data) == 0 || now.Sub(client.Used) > time.Hour {
		client.Used, client.Data = now, []byte("used")
		moved = append(moved, client)
	}
	if len(moved) > 0 {
		if err := s.Store.SetCursors(context.WithoutCancel(ctx), moved...); err != nil {
			s.Log.Error().Err(err).Msg("cannot record what a client has had, so it will get those entries again")
		}
	}
	return nil
}

func send(w http.ResponseWriter, body []byte) (sent bool) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(deliveryTime)) // where unsupported, the server's own applies
	_, err := w.Write(body)
	return err == nil && control.Flush() == nil
}

// queryFor picks the entries that belong in the named feed file.
func (s server) queryFor(ctx context.Context, name string, feed feedfile.Feed) (hashstore.EntryQuery, error) {
	folder, file := path.Split(name)
	switch folder {
	case "":
		return hashstore.EntryQuery{NewsOnly: true}, nil
	case "feeds/":
		return hashstore.EntryQuery{FeedID: feed.ID}, nil
	}
	query, group := hashstore.EntryQuery{Watches: []int64{}, NewsOnly: true}, strings.TrimSuffix(file, path.Ext(file))
	watches, err := s.Store.Watches(ctx, hashstore.WatchQuery{})
	for _, w := range watches {
		if slices.ContainsFunc(w.Listing.Groups, func(g hashstore.Group) bool { return g.Name == group }) {
			query.Watches = append(query.Watches, w.ID)
		}
	}
	return query, err
}
