package monitor

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"pagefeed/hashstore"
)

// negotiated serves JSON, but a page to whoever asks for HTML.
func negotiated(day string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Accept"), "text/html") {
			fmt.Fprint(w, page("Browse the API: "+day))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"open": %q}`, day)
	}
}

func TestAWatchOfTheFirstReleaseGoesOnAskingForAnyType(t *testing.T) {
	simulate(t, func(r *rig) {
		r.handle("/api", func(w http.ResponseWriter, request *http.Request) {
			request.Header.Set("Accept", "*/*")
			negotiated("Monday")(w, request)
		})
		r.list("[@/api Old]")
		r.pass()
		w := r.watches()[0]
		w.Status.Seen = regexp.MustCompile(`"accept":"[^"]*",`).ReplaceAll(w.Status.Seen, nil)
		must(r.Store.Commit(r.Context(), hashstore.Batch{Results: []hashstore.Result{{Watch: w}}}))

		r.handle("/api", negotiated("Monday"))
		r.list("[@/api Old]", "[@/api New nohtml]")
		r.want(r.pass(), "new:started")
		r.contains(r.newest().HTML, "Browse the API")
		r.want(r.pass(), "")

		r.handle("/api", negotiated("Friday"))
		r.list("[@/api Old mask=none]")
		r.want(r.pass(), "old:changed")
		r.contains(r.newest().HTML, "open")

		r.handle("/other", negotiated("Sunday"))
		r.list("[@/other Old]")
		r.pass()
		r.contains(r.newest().HTML, "Browse the API")
	})
}

func TestAQueryThatSuitsPagesAndJSONAsksForAnyType(t *testing.T) {
	simulate(t, func(r *rig) {
		r.handle("/api", negotiated("Monday"))
		r.list("[@/api Hall select=script jq=.open]")
		r.want(r.pass(), "hall:started")
	})
}
