package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mmcdole/gofeed"

	"pagefeed/hashstore"
	"pagefeed/internal/state/values"
)

func (s *site) newClient() string {
	s.t.Helper()
	id := s.ask("POST", "/clients").Body.String()
	if !regexp.MustCompile(`^[a-z0-9]{8}$`).MatchString(id) {
		s.t.Fatalf("%q is not a client id", id)
	}
	return id
}

func titles(t *testing.T, body io.Reader) (titles []string) {
	t.Helper()
	feed, err := gofeed.NewParser().Parse(body)
	if err != nil {
		t.Error(err)
		return nil
	}
	for _, item := range feed.Items {
		titles = append(titles, item.Title)
	}
	return titles
}

func (s *site) take(feed, id string) string {
	s.t.Helper()
	return strings.Join(titles(s.t, s.ask("GET", feed+"?client="+id).Body), " ")
}

func TestAClientGetsEachEntryOnce(t *testing.T) {
	s := newSite(t)
	s.log(1, hashstore.Changed, "a", "b", "c", "d")
	s.log(2, hashstore.Changed, "x")
	id := s.newClient()
	same(t, "the oldest first", s.take("/feeds/kettle.xml", id), "b a start")
	same(t, "the rest, in the other format at a former name", s.take("/feeds/pot.rss", id), "d c")
	same(t, "no more in Atom", s.take("/feeds/kettle.xml", id), "")
	same(t, "no more in RSS", s.take("/feeds/kettle.rss", id), "")
	same(t, "another feed", s.take("/feeds/caf%C3%A9.xml", id), "x")
	same(t, "all", s.take("/all.xml", id)+", "+s.take("/all.xml", id), "c b a, x d")
	same(t, "a group", s.take("/groups/shopping.xml", id)+", "+s.take("/groups/shopping.xml", id), "c b a, d")
	same(t, "another client", s.take("/feeds/kettle.xml", s.newClient()), "b a start")

	must(t, s.Store.Close())
	s.open()
	s.log(1, hashstore.Changed, "e")
	same(t, "after a restart", s.take("/feeds/kettle.xml", id), "e")
}

func TestClientFeedsAreNotCached(t *testing.T) {
	s := newSite(t)
	target := "/feeds/kettle.xml?client=" + s.newClient()
	same(t, "status of HEAD", s.ask("HEAD", target).Code, http.StatusOK)
	answer := s.ask("GET", target, "If-None-Match", "*", "Range", "bytes=0-9")
	same(t, "headers", []string{answer.Header().Get("Cache-Control"), answer.Header().Get("ETag"), answer.Header().Get("Content-Type")},
		[]string{"no-store", "", "application/atom+xml; charset=utf-8"})
	same(t, "entries", titles(t, answer.Body), []string{"start"})
}

func TestUnknownClientOrFeed(t *testing.T) {
	s := newSite(t)
	id := s.newClient()
	for _, target := range []string{"/all.xml?client=", "/all.xml?client=unknown1", "/all.xml?client=" + id[:7], "/all.xml?client=%00" + id, "/feeds/none.xml?client=" + id} {
		same(t, "status of "+target, s.ask("GET", target).Code, http.StatusNotFound)
	}
}

type goneAway struct{ *httptest.ResponseRecorder }

func (goneAway) Write([]byte) (int, error) { return 0, errors.New("broken pipe") }

func TestAnUnsentAnswerTakesNothing(t *testing.T) {
	s := newSite(t)
	id := s.newClient()
	for _, encoding := range []string{"identity", "gzip"} {
		request := httptest.NewRequest(http.MethodGet, "/feeds/kettle.xml?client="+id, nil)
		request.Header.Set("Accept-Encoding", encoding)
		Handler(s.Options).ServeHTTP(goneAway{httptest.NewRecorder()}, request)
	}
	same(t, "entries", s.take("/feeds/kettle.xml", id), "start")
}

func TestRequestsAtOnceShareTheEntriesOut(t *testing.T) {
	s := newSite(t)
	s.log(1, hashstore.Changed, "a", "b", "c", "d", "e", "f", "g")
	server := httptest.NewServer(Handler(s.Options))
	defer server.Close()
	target := server.URL + "/feeds/kettle.xml?client=" + s.newClient()
	got := make([][]string, 5)
	var requests sync.WaitGroup
	for i := range got {
		requests.Go(func() {
			response, err := server.Client().Get(target)
			if err != nil {
				t.Error(err)
				return
			}
			defer response.Body.Close()
			got[i] = titles(t, response.Body)
		})
	}
	requests.Wait()
	same(t, "entries", strings.Join(slices.Sorted(slices.Values(slices.Concat(got...))), " "), "a b c d e f g start")
}

func TestClientsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		unused, idle, regular := s.newClient(), s.newClient(), s.newClient()
		status := func(id string) int { return s.ask("GET", "/feeds/kettle.xml?client="+id).Code }
		status(idle)
		status(regular)
		time.Sleep(unusedLife + time.Hour)
		same(t, "after a day", []int{status(unused), status(regular)}, []int{404, 200})
		time.Sleep(idleLife - time.Hour)
		same(t, "after three months", []int{status(idle), status(regular)}, []int{404, 200})

		s.newClient()
		cursors, err := s.Store.Cursors(t.Context(), "client")
		must(t, err)
		clients, err := values.List(t.Context(), s.Store, clientPrefix)
		must(t, err)
		same(t, "the regular's cursor, and the clients left", []int{len(cursors), len(clients)}, []int{1, 2})
	})
}

func TestClientsAreCapped(t *testing.T) {
	s := newSite(t)
	var clients []values.Value
	for i := range maxClients - 1 {
		clients = append(clients, values.Value{Key: fmt.Sprintf("%s%08d", clientPrefix, i), Updated: time.Now()})
	}
	must(t, values.Set(t.Context(), s.Store, clients...))
	s.newClient()
	same(t, "status when full", s.ask("POST", "/clients").Code, http.StatusTooManyRequests)
	clients[0].Updated = time.Now().Add(-2 * unusedLife)
	must(t, values.Set(t.Context(), s.Store, clients[0]))
	s.newClient()
}
