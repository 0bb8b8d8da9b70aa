package check

import (
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
)

func TestARecoverySaysHowLongAndWhy(t *testing.T) {
	since := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	w := hashstore.Watch{Listing: hashstore.Listing{Title: "Ferry"}, Status: hashstore.Status{FailingSince: since, Error: "502 <Bad Gateway>"}}
	entry := recoveredEntry(&w, since.Add(3*time.Hour))
	if entry.Title != "Ferry: is back after 3 hours" || !strings.Contains(entry.HTML, "1 March 2026, 09:00") || !strings.Contains(entry.HTML, "502 &lt;Bad Gateway&gt;") {
		t.Errorf("got %q and %q", entry.Title, entry.HTML)
	}
}
