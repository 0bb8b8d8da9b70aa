package editor

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"pagefeed/hashstore"
	"pagefeed/internal/monitor"
)

func TestTheTimelineOpensComparesAndDownloads(t *testing.T) {
	site := newSite(t)
	page := func(day string) string {
		return `<!doctype html><meta http-equiv=refresh content="900;url=/away"><link rel=stylesheet href=/a.css><script src=/a.js></script>` +
			`<p onclick="go()">The hall is open on ` + day + `.<p>Bring &lt;b&gt;cups<img src=/a.png><iframe src=/frame></iframe>`
	}
	r := newRig(t, "* ["+site.put("/hall", page("Mondays"))+" Hall]\n")
	options := r.monitor.Options
	options.KeepVersions = 10
	archiving := monitor.New(options)
	watches, err := options.Store.Watches(t.Context(), hashstore.WatchQuery{})
	must(t, err)
	id := fmt.Sprint("?id=", watches[0].ID)
	for _, day := range []string{"Mondays", "Tuesdays", "Fridays"} {
		site.put("/hall", page(day))
		_, err := archiving.CheckNow(t.Context(), watches[0].ID)
		must(t, err)
	}
	asked := len(site.requests())

	timeline := r.open("/edit/watch"+id).follow("Versions").want(http.StatusOK, ".timeline", "Tuesdays → Fridays", "The first version")
	timeline.follow("Mondays → Tuesdays").want(http.StatusOK, ".changed .old del", "Mondays").
		follow("Inline").want(http.StatusOK, ".compare.inline .new ins", "Tuesdays")
	first := r.open("/edit/version"+id+"&at=1").want(http.StatusOK, ".text", "open on Mondays", "Bring <b>cups")
	first.follow("What changed since").want(http.StatusOK, ".changed", "Mondays", "Fridays")
	r.open("/edit/compare"+id+"&from=3&to=1").want(http.StatusOK, "h1", "1 → 3")
	r.open("/edit/version"+id+"&at=2001-01-01").want(http.StatusNotFound, ".notice", "too early")

	get := func(path string) (http.Header, string) {
		response, err := r.client.Get(r.URL + path)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return response.Header, string(body)
	}
	if header, body := get("/edit/version-file" + id + "&at=1"); body != page("Mondays") || header.Get("Content-Disposition") != "attachment; filename=hall-1.html" {
		t.Errorf("the download is %q, with %v", body, header)
	}
	header, body := get("/edit/version-file" + id + "&at=1&page")
	if !strings.HasPrefix(header.Get("Content-Security-Policy"), "sandbox; default-src 'none'") || !strings.Contains(body, "Mondays") {
		t.Errorf("the page is %q, with %v", body, header)
	}
	for _, active := range []string{"/a.", "/away", "/frame", "go()", "<script"} {
		if strings.Contains(body, active) {
			t.Errorf("the page still has %q: %s", active, body)
		}
	}
	if len(site.requests()) != asked {
		t.Error("looking at versions made requests to the site")
	}
}
