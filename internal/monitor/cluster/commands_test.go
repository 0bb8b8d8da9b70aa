package cluster_test

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pagefeed/internal/testenv"
)

func TestEveryCommandWorksOnPostgreSQL(t *testing.T) {
	t.Parallel()
	r, w := newRigAlone(t), newWeb(t, 1, nil)
	page := w.hosts[0] + "/page"
	r.write("pagefeed.toml", "[notify.hook]", fmt.Sprintf("webhook = %q", w.hosts[0]+"/hook"))
	r.write("feeds.opml", `<opml version="2.0"><body><outline text="Imported" xmlUrl="`+w.hosts[0]+`/imported"/></body></opml>`)

	r.exits(0, "add", page, "Town", "Hall", "mode=text")
	r.exits(0, "import", "feeds.opml")
	r.exits(0, "lint")
	contains(t, r.exits(0, "preview", page), "edition 0")
	contains(t, r.exits(0, "check"), "2 started")
	contains(t, r.exits(0, "check", "--due"), "Nothing to check")
	w.edition.Add(1)
	contains(t, r.exits(0, "check", "town_hall", "--json"), `"outcome":"changed"`)
	contains(t, r.exits(0, "list"), "town_hall")
	contains(t, r.exits(0, "history", "town_hall"), "edition 1")
	contains(t, r.exits(0, "digest"), "edition 1")
	contains(t, r.exits(0, "export", "--base-url=http://feeds.invalid/"), "Town Hall")
	contains(t, r.exits(0, "notify", "test", "hook"), "Sent a sample")

	site := fmt.Sprint("127.0.0.1:", testenv.FreePort(t))
	run := r.run("run", "--listen", site)
	run.says("serving the feeds")
	ask := func(method, path string) string {
		response, err := http.DefaultClient.Do(must(http.NewRequest(method, "http://"+site+path, nil)))
		ok(t, err)
		defer response.Body.Close()
		body := string(must(io.ReadAll(response.Body)))
		r.keepsSecret(path, body)
		return body
	}
	feed := "/feeds/town_hall.xml?client=" + strings.TrimSpace(ask(http.MethodPost, "/clients"))
	contains(t, ask(http.MethodGet, feed), `term="changed"`)
	if again := ask(http.MethodGet, feed); strings.Contains(again, "<entry>") {
		t.Errorf("a client was given entries twice:\n%s", again)
	}
	contains(t, ask(http.MethodGet, "/metrics"), "pagefeed_")

	r.server.Crash(t)
	contains(t, ask(http.MethodGet, "/feeds/town_hall.xml"), `term="changed"`)
	for _, path := range []string{feed, "/metrics", "/healthz"} {
		ask(http.MethodGet, path)
	}
	for _, command := range []string{"check", "list", "worker", "run"} {
		contains(t, r.exits(1, command), "state postgres://127.0.0.1:")
	}
	r.server.Start(t)
	await(t, "the site to recover", func() bool { return strings.Contains(ask(http.MethodGet, feed), "<feed") })
	run.stop()

	wrong := strings.Replace(r.state, testenv.PostgresPassword, testenv.PostgresPassword+"-not", 1)
	contains(t, r.exits(1, "check", "--state", wrong), "password authentication failed")
	contains(t, r.exits(1, "run", "--state=memory:", "--checks=none"), "--checks needs --state postgres")

	r.exits(0, "remove", "town_hall")
	contains(t, r.exits(0, "purge", "town_hall"), "Purged 1 feed")
	if n := r.count(`SELECT count(*) FROM feeds`); n != 1 || r.read("public/feeds/town_hall.xml") != "" || r.read("pagefeed.db") != "" {
		t.Errorf("after the purge the state has %d feeds, or a file is left", n)
	}
}

func TestMigrateThereAndBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	w := newWeb(t, 2, func(out http.ResponseWriter, request *http.Request) bool {
		if request.URL.Path == "/gone" {
			http.NotFound(out, request)
		}
		return request.URL.Path == "/gone"
	})
	r.write("watchlist.txt", append(w.list(3), "== Städte ==", "["+w.hosts[0]+"/gone 東京]", "["+w.hosts[1]+"/k%00%ff Köln mode=text]")...)
	r.write("pagefeed.toml", `base-url = "http://feeds.invalid/"`, "fail-after = 1", `every = "1y"`)
	r.exits(0, "check", "--state=first.db")
	w.edition.Add(1)
	edition := r.exits(0, "digest", "--state=first.db", "--log-level=error")

	from, out := "first.db", "public"
	for i, to := range []string{r.state, "last.db"} {
		want := files(filepath.Join(r.home, out))
		contains(t, want["feeds/köln.xml"], `term="changed"`)
		r.exits(0, "migrate", "--state", from, "--to", to)
		// A new folder, so that every file is made from the copy alone.
		out = fmt.Sprint("copy", i)
		contains(t, r.exits(0, "check", "--due", "--state", to, "--out", out), "Nothing to check")
		if diff := cmp.Diff(want, files(filepath.Join(r.home, out))); diff != "" {
			t.Fatalf("copy %d publishes other files (-want +got):\n%s", i, diff)
		}
		if got := r.exits(0, "digest", "--state", to, "--out", out, "--log-level=error"); got != edition {
			t.Errorf("copy %d has another edition:\n%s\nwant\n%s", i, got, edition)
		}
		// The baselines came along.
		w.edition.Add(1)
		contains(t, r.exits(0, "check", "--state", to, "--out", out), "7 changed, 1 failed")
		from = to
	}

	entries := r.entries()
	for _, step := range [][2]string{{"first.db", r.state}, {r.state, "last.db"}, {r.state, r.state}} {
		contains(t, r.exits(1, "migrate", "--state", step[0], "--to", step[1]), "already holds feeds")
	}
	if r.entries() != entries {
		t.Error("a refused copy changed its target")
	}
}

func TestAPassOnTheOldStateTakesNothingBack(t *testing.T) {
	t.Parallel()
	r, w := newRig(t), newWeb(t, 1, nil)
	r.write("watchlist.txt", w.list(1)...)
	r.exits(0, "check", "--state=old.db")
	r.exits(0, "migrate", "--state=old.db", "--to", r.state)
	r.exits(0, "check", "--state=old.db") // so far the copy is only a backup

	w.edition.Add(1)
	time.Sleep(time.Second) // feeds tell the time in whole seconds
	r.exits(0, "check")
	contains(t, r.exits(1, "check", "--state=old.db"), "old.db was copied to PostgreSQL")
	contains(t, r.read("public/all.xml"), `term="changed"`)
}
