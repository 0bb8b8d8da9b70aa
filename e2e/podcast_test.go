//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"pagefeed/internal/testenv"
)

func TestAHugePodcastFeed(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	h := capped(t)
	h.list("[@/podcast Podcast]")
	notes := strings.Repeat(`<p>We talk of bells, <a href="/roofs">roofs</a> and the fête.</p>`, 150)
	for _, newest := range []int{10_000, 10_001} { // of 10 kB each
		h.handle("/podcast", func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, rssHead)
			for n := newest; n > 0 && r.Context().Err() == nil; n-- {
				fmt.Fprintf(w, `<item><guid>%d</guid><title>Episode %[1]d</title><enclosure url="/%[1]d.mp3" type="audio/mpeg" length="1"/>`+
					"<description><![CDATA[%s]]></description></item>", n, notes)
			}
			fmt.Fprint(w, rssTail)
		})
		p := h.start("check", "--strict", "--timeout", "1h")
		peak := p.peakMemory()
		if t.Logf("%d MB", peak); peak == 0 || peak > 150 {
			t.Errorf("the check took %d MB", peak)
		}
		p.exits(0)
	}
	entries := h.feed("podcast").Entries
	if len(entries) != 52 || entries[51].Title != "Episode 10001" {
		t.Fatalf("%d entries, want a start, a backlog of 50 and the new episode", len(entries))
	}
	contains(t, h.read("public/feeds/podcast.rss"), h.URL+"/10001.mp3", "the fête")
}
