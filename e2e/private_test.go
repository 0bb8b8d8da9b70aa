//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

const clubSettings = `base-url = "https://feeds.example/"
[notify.everyone]
command = ["sh", "-c", "cat >> everyone.txt"]
[notify.board]
command = ["sh", "-c", "cat >> board.txt"]
private = true

[auth.club]
urls = ["@/members/"]
private = true
[auth.club.login]
url = "@/login"
fields = { user = "ann", password = "${CLUB_PASSWORD}" }
`

// openClub gives the home's site a login, and returns the function that sets the members' page.
func (h *home) openClub() (setMinutes func(string)) {
	h.handle("/login", func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("password") != "sesame" {
			fmt.Fprint(w, "<!doctype html><form method=post><input name=user><input name=password type=password></form>")
			return
		}
		w.Header().Set("Set-Cookie", "session=open")
		http.Redirect(w, r, "/members/minutes", http.StatusSeeOther)
	})
	return func(text string) {
		h.handle("/members/minutes", func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") != "session=open" {
				http.Redirect(w, r, "/login", http.StatusFound)
				return
			}
			fmt.Fprint(w, page("<p>"+text))
		})
	}
}

func TestAPrivateFeedShowsNowhereElse(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.env = []string{"CLUB_PASSWORD=sesame", "PAGEFEED_EDIT_PASSWORD=only for editors", "PAGEFEED_API_TOKEN=only-for-programs-that-know-it"}
	setMinutes := h.openClub()
	settings := strings.ReplaceAll(clubSettings, "@", h.URL)
	h.list("== Village ==", "[@/shop Shop]", "[@/members/minutes Cabinet auth=club]", "== Conclave ==", "[@/ledger Coffers private=yes above=1]")
	h.write("pagefeed.toml", strings.Replace(settings, "private = true\n[auth", "[auth", 1))
	contains(t, h.succeeds("lint").out.String(), "what auth=club opens is published for everyone")
	h.write("pagefeed.toml", settings)
	contains(t, h.succeeds("lint").out.String(), "0 errors, 0 warnings")
	contains(t, h.fails("check", "--public-state"), "[auth.club] cannot have a login")

	var log string
	for round, news := range []string{"The treasurer is well", "The treasurer has resigned"} {
		setMinutes(news)
		h.page("/shop", "<p>Bread"+strings.Repeat("<p>Fresh eggs have come in", round))
		h.page("/ledger", fmt.Sprint("<p>Doubloons in hand: ", 40+round))
		log += h.succeeds("check", "--log-level", "debug").log.String()
	}
	contains(t, h.read("board.txt"), "resigned", "eggs")
	contains(t, h.read("everyone.txt"), "eggs")

	hidden := []string{"cabinet", "minutes", "treasurer", "conclave", "coffers", "ledger", "doubloons", "private/"}
	var addresses []string
	for line := range strings.Lines(h.succeeds("list", "--json").out.String()) {
		var row struct{ Address string }
		ok(t, json.Unmarshal([]byte(line), &row))
		if secret := regexp.MustCompile(`^private/(\w{26})/feed.xml$`).FindStringSubmatch(row.Address); secret != nil {
			hidden, addresses = append(hidden, secret[1]), append(addresses, row.Address)
		}
	}
	if len(addresses) != 2 {
		t.Fatalf("list gives the private addresses %q", addresses)
	}
	search := func(place, text string) {
		t.Helper()
		for _, word := range hidden {
			if strings.Contains(strings.ToLower(text), word) {
				t.Errorf("%s has %q", place, word)
			}
		}
	}
	search("the public target", h.read("everyone.txt"))
	search("the digest", h.succeeds("digest").out.String())
	if strings.Contains(log+h.read("pagefeed.db"), "sesame") {
		t.Error("the password is in the log or the state")
	}

	run := h.start("run", "--listen", "127.0.0.1:0")
	var server string
	await(t, "the server", func() bool {
		server = regexp.MustCompile(`http://127[\d.:]+/`).FindString(run.log.String())
		return server != ""
	})
	ask := func(method, route string) string {
		answer, err := http.DefaultClient.Do(must(http.NewRequest(method, server+route, nil)))
		ok(t, err)
		defer answer.Body.Close()
		return string(must(io.ReadAll(answer.Body)))
	}
	client := "?client=" + ask(http.MethodPost, "clients")
	routes := []string{
		"", "healthz", "metrics", "feeds.opml", "private/", "private", "all.xml" + client, "groups/village.xml" + client,
		"feeds/cabinet.xml", "feeds/cabinet.xml" + client, "groups/conclave.xml" + client, "history/cabinet.html",
		"edit", "edit/", "edit/text", "api/v1/watches", "api/v1/entries", "api/v1/openapi.json",
	}
	ok(t, fs.WalkDir(os.DirFS(h.path("public")), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == "private" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			search(path, path+h.read("public/"+path))
			routes = append(routes, path)
		}
		return err
	}))
	for _, route := range routes {
		search("/"+route, ask(http.MethodGet, route))
	}
	contains(t, ask(http.MethodGet, addresses[0]), "resigned")
	contains(t, ask(http.MethodGet, "all.xml?client="+ask(http.MethodPost, "clients")), "eggs")
	run.signal(os.Interrupt).exits(0)

	moved := strings.TrimSpace(h.succeeds("new-address", "Cabinet").out.String())
	contains(t, h.read("public/"+strings.TrimPrefix(moved, "https://feeds.example/")), "resigned")
	if _, err := os.Stat(h.path("public/" + addresses[0])); err == nil {
		t.Error("the old address is still there")
	}
}
