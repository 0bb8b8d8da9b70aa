package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestLargePagesTakeTurns(t *testing.T) {
	const limit, size, pages = 8 << 20, 5 << 20, 6
	body := strings.Repeat("word ", size/5)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/small":
			_, _ = w.Write([]byte("word"))
			return
		case "/0":
			w.Header().Set("Content-Length", strconv.Itoa(size))
		}
		_, _ = w.Write([]byte(body))
	}))
	defer site.Close()
	client := New(Options{AllowPrivate: true, MaxSize: limit})
	defer client.Close()
	get := func(ctx context.Context, path string, share *Share) (int, error) {
		response, err := client.Get(ctx, Request{URL: site.URL + path, Share: share})
		if err != nil {
			return 0, err
		}
		return len(response.Body), nil
	}

	first, second := client.NewShare(), client.NewShare()
	for _, share := range []*Share{first, second} {
		if _, err := get(t.Context(), "/0", share); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := get(t.Context(), "/small", client.NewShare()); err != nil {
		t.Errorf("a small page, with the budget spent: %v", err)
	}
	if err := client.NewShare().grow(size, size); !errors.Is(err, errNoRoom) {
		t.Errorf("a third large page gave %v", err)
	}

	var held atomic.Int64
	var readers sync.WaitGroup
	for page := range pages {
		readers.Go(func() {
			share := client.NewShare()
			defer share.Release()
			got, err := get(t.Context(), "/"+strconv.Itoa(page%2), share)
			if total := held.Add(int64(got)); err != nil || got != size || total > limit+spareBudget {
				t.Errorf("got %d bytes and %v, with %d held", got, err, total)
			}
			held.Add(-int64(got))
		})
	}
	first.Release()
	second.Release()
	readers.Wait()
	if !client.budget.TryAcquire(limit + spareBudget) {
		t.Error("some of the budget was not given back")
	}
}
