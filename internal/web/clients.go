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

	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/values"
)

const (
	idLength   = 8
	maxClients = 1000
	// Anyone may ask for an id, so one that is never used soon makes room again.
	unusedLife = 24 * time.Hour
	idleLife   = 90 * 24 * time.Hour
	// deliveryTime bounds how long a stalled client holds its lock.
	deliveryTime = 30 * time.Second

	// A client has a stored value, whose Data is set once it has been used,
	// and a cursor for each feed that it reads. These cursors do not stop pruning.
	clientPrefix = "client:"
	placePrefix  = "client-feed:"
)

func expired(client values.Value, now time.Time) bool {
	if len(client.Data) == 0 {
		return now.Sub(client.Updated) > unusedLife
	}
	return now.Sub(client.Updated) > idleLife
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
	clients, err := values.List(ctx, s.Store, clientPrefix)
	if err != nil {
		return "", err
	}
	now, live := time.Now(), map[string]bool{}
	for _, client := range clients {
		id := strings.TrimPrefix(client.Key, clientPrefix)
		if !expired(client, now) {
			live[id] = true
			continue
		}
		if err := s.Store.DeleteCursors(ctx, placePrefix+id); err != nil {
			return "", err
		}
		if err := values.Delete(ctx, s.Store, client.Key); err != nil {
			return "", err
		}
	}
	if len(live) >= maxClients {
		return "", nil
	}
	for {
		if id := strings.ToLower(rand.Text()[:idLength]); !live[id] {
			return id, values.Set(ctx, s.Store, values.Value{Key: clientPrefix + id, Updated: now})
		}
	}
}

// clientFeed answers with the entries of a feed that the client has not had.
func (s server) clientFeed(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Cache-Control", "no-store")
	id, stem := r.URL.Query().Get("client"), strings.TrimSuffix(name, path.Ext(name))
	client, found, err := values.Get(r.Context(), s.Store, clientPrefix+id)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	if !found || len(id) != idLength || expired(client, time.Now()) {
		http.Error(w, "no such client, or it has expired; POST /clients for a new id", http.StatusNotFound)
		return
	}
	channel, found, err := catalog.Find(r.Context(), s.Store, stem)
	if found {
		err = s.deliver(w, r, client, name, channel)
	}
	if err != nil {
		s.fail(w, r, err)
	} else if !found {
		http.NotFound(w, r)
	}
}

// deliver moves the client's cursor only after the answer has gone out. It
// returns an error only before that, while the client can still be told.
func (s server) deliver(w http.ResponseWriter, r *http.Request, client values.Value, name string, channel catalog.Channel) error {
	ctx, id := r.Context(), strings.TrimPrefix(client.Key, clientPrefix)
	// Clients share a few locks, since each lock's name leaves a file behind.
	release, err := s.Store.Lock(ctx, "client-"+id[:1])
	if err != nil {
		return err
	}
	defer release()
	// By the feed's id, so that its two formats and its former names are one feed.
	place, _, err := s.Store.Cursor(ctx, placePrefix+id+":"+channel.ID)
	if err != nil {
		return err
	}
	channel.Query.After, channel.Query.Limit = place.Seq, s.Entries
	entries, err := s.Store.Entries(ctx, channel.Query)
	if err != nil {
		return err
	}
	entries = feedfile.Fit(entries)
	slices.Reverse(entries)
	feed := feedfile.New(channel, s.BaseURL, entries)
	feed.Self = "" // a reader that follows self links would lose its id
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

	ctx, now := context.WithoutCancel(ctx), time.Now()
	if len(entries) > 0 {
		place.Seq, place.Used = entries[0].Seq, now
		err = s.Store.SetCursors(ctx, place)
	}
	// An empty poll costs a write only once an hour.
	if err == nil && (len(client.Data) == 0 || now.Sub(client.Updated) > time.Hour) {
		err = values.Set(ctx, s.Store, values.Value{Key: client.Key, Data: []byte("used"), Updated: now})
	}
	if err != nil {
		s.Log.Error().Err(err).Msg("cannot record what a client has had, so it will get those entries again")
	}
	return nil
}

func send(w http.ResponseWriter, body []byte) (sent bool) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(deliveryTime)) // where unsupported, the server's own applies
	_, err := w.Write(body)
	return err == nil && control.Flush() == nil
}
