//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

var keepRelease = flag.String("keep-release", "", "store what this build leaves behind under this name in testdata/releases")

const releases = "testdata/releases"

// A town is the site of the kept releases. It answers as their proxy, so that its address never changes.
// What it serves is part of the fixtures: add to it, but alter nothing.
type town struct{ *home }

func newTown(t *testing.T) town {
	h := newHome(t)
	h.env = []string{"HTTP_PROXY=" + h.URL, "TZ=UTC"}
	return town{h}
}

func (h town) show(notice string, price int, events ...string) {
	var list, items string
	for i, event := range slices.Backward(events) {
		list += fmt.Sprintf(`<li><a href="/events/%d">%s</a>`, i, event)
		items += fmt.Sprintf(`<item><guid>%d</guid><title>%s</title><enclosure url="/%[1]d.mp3" type="audio/mpeg" length="9"/></item>`, i, event)
	}
	h.page("/hall", notice)
	h.page("/kettle", fmt.Sprintf("<p class=price>%d.50 €", price))
	h.page("/teapot", fmt.Sprintf(`<h1>Teapot</h1><p class=price>$%d.90</p><button>Add to cart</button>`, price))
	h.page("/minutes", fmt.Sprintf("<p>The fee was set at %d pounds", price))
	h.page("/events", "<ul>"+list+"</ul>")
	h.serve("/radio", "application/rss+xml", rssHead+items+rssTail)
	h.serve("/api", "application/json", fmt.Sprintf(`{"price": %d}`, price))
}

var townEvents = []string{"Quiz night returns in May", "Stalls wanted for the spring fair", "The roof is mended at last", "Bellringers meet on Friday"}

const townList = `== Town ==
* [http://town.example/hall Hall]
* [http://town.example/events Events mode=items]
* [http://town.example/radio Radio every=6h]
* [http://town.example/ferry Ferry]
== Shopping ==
* [http://town.example/kettle Kettle select=".price"]
* [http://town.example/api Über 日本語 jq=.price]
* [http://town.example/teapot Teapot mode=price]
* [http://town.example/minutes Minutes private=yes]
`

// The target fails until there is a folder "sent".
const townSettings = `fail-after = 1

[notify.archive]
command = ["sh", "-c", "cat >> sent/news.jsonl"]
feeds = ["events"]
`

// storeRelease makes a folder with what this build stores of one of everything: entries of each
// kind, a renamed feed, a held change, an outage, an edition, a message that waits, versions,
// a price's readings and a private feed.
func storeRelease(t *testing.T, kept string) {
	h := newTown(t)
	h.write("pagefeed.toml", townSettings)
	h.write("watchlist.txt", strings.Replace(townList, "Kettle", "Old Kettle", 1))
	h.show("<p>Open on Mondays<p>Sold out", 44, townEvents[:3]...)
	h.page("/ferry", "<p>Sailing")
	h.check()
	h.write("watchlist.txt", townList)
	h.show("<p>Open on Fridays<p>Sold out", 38, townEvents...)
	h.pages.Delete("/ferry")
	h.succeeds("digest")
	h.show("<p>Open on Fridays", 38, townEvents...)
	h.check()

	h.write("addresses.json", h.succeeds("list", "--json").out.String())

	ok(t, os.Mkdir(kept, 0o755)) // a kept release is never replaced
	ok(t, os.MkdirAll(filepath.Join(kept, "public/feeds"), 0o755))
	for _, path := range append(must(filepath.Glob(h.path("public/feeds/*.xml"))), h.path("watchlist.txt"), h.path("pagefeed.toml"), h.path("pagefeed.db"), h.path("addresses.json")) {
		name := must(filepath.Rel(h.dir, path))
		ok(t, os.WriteFile(filepath.Join(kept, name), []byte(h.read(name)), 0o644))
	}
}

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "sh") // the kept settings run these
	testenv.Program(t, "cat")
	kept, next := must(filepath.Glob(releases+"/*")), filepath.Join(t.TempDir(), "next")
	if *keepRelease != "" {
		next = filepath.Join(releases, *keepRelease)
	} else if len(kept) == 0 {
		t.Fatal("no release is kept")
	}
	storeRelease(t, next)
	for _, release := range append(kept, next) {
		t.Run(filepath.Base(release), func(t *testing.T) {
			h := newTown(t)
			ok(t, os.CopyFS(h.dir, os.DirFS(release)))
			before := map[string]feed{}
			for _, file := range must(os.ReadDir(h.path("public/feeds"))) {
				name := strings.TrimSuffix(file.Name(), ".xml")
				before[name] = h.feed(name)
			}
			ok(t, os.RemoveAll(h.path("public"))) // or the entries could be read back from it
			ok(t, os.Mkdir(h.path("sent"), 0o755))
			contains(t, h.succeeds("lint").out.String(), " watches, 0 errors, 0 warnings")

			h.show("<p>Open on Fridays", 35, append(slices.Clip(townEvents), "A choir is being founded")...)
			h.page("/ferry", "<p>Sailing")
			h.check()
			h.check()
			h.wantWholeFiles()
			for name, news := range map[string]string{
				"hall": "changed", "events": "item", "radio": "item", "ferry": "recovered",
				"kettle": "changed", "old_kettle": "changed", "über_日本語": "changed",
			} {
				old, now := before[name], h.feed(name)
				h.wantEntries(name, old.categories()+" "+news)
				if now.ID != old.ID || !slices.Equal(now.Entries[:len(old.Entries)], old.Entries) {
					t.Errorf("%s was\n%+v\nand is\n%+v", name, old, now)
				}
			}
			contains(t, h.read("public/feeds/hall.xml"), "Sold out")
			contains(t, h.succeeds("show", "kettle").out.String(), "35.50")
			if filepath.Base(release) == "1" {
				contains(t, h.succeeds("show", "kettle", "--at", "1").out.String(), "38.50") // its baseline
			} else {
				h.wantFormat2()
			}
			contains(t, h.read("public/feeds/radio.xml"), "http://town.example/3.mp3")

			sent := slices.Collect(strings.Lines(h.read("sent/news.jsonl")))
			if len(sent) != 2 {
				t.Fatalf("the target got %q", sent)
			}
			contains(t, sent[0], "Bellringers")
			contains(t, sent[1], "choir")

			await(t, "a new edition", func() bool { return strings.Contains(h.succeeds("digest", "--period", "1s").out.String(), "choir") })
			time.Sleep(time.Second) // its period ends, which makes it the first of the previous ones
			contains(t, h.succeeds("digest", "--previous", "2").out.String(), "44.50 → 38.50")
		})
	}
}

// wantFormat2 checks what the second format added: versions, readings and private feeds.
func (h town) wantFormat2() {
	contains(h.t, h.succeeds("show", "kettle", "--at", "1").out.String(), "44.50")
	contains(h.t, h.succeeds("show", "kettle", "--at", "2").out.String(), "38.50")
	contains(h.t, h.read("public/feeds/teapot.csv"), "44.9", "38.9", "35.9")
	contains(h.t, h.read("public/feeds/teapot.xml"), "$38.90 → $35.90", "lowest so far")
	secret := regexp.MustCompile(`private/[^"]+`).FindString(h.read("addresses.json"))
	contains(h.t, h.read("public/"+secret), "44 → 38", "38 → 35")
}
