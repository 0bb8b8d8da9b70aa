package monitor

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/reconcile"
)

// settings gives the monitor a section [auth.club], which sends a header under /members, or none for nil.
func (r *rig) settings(private *bool) {
	auth := map[string]fetch.Credentials{}
	if private != nil {
		auth["club"] = fetch.Credentials{URLs: []string{r.URL + "/members"}, Headers: map[string]string{"Member": "yes"}, Private: *private}
	}
	r.Options.Client = fetch.New(fetch.Options{AllowPrivate: true, Auth: auth})
	r.Cleanup(r.Options.Client.Close)
	r.restart()
}

// forMembers serves a page whose content only members get.
func (r *rig) forMembers(path, content string) {
	r.handle(path, func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Member") == "" {
			fmt.Fprint(w, page("Open to members on weekdays"))
			return
		}
		fmt.Fprint(w, page(content))
	})
}

// published returns the paths and contents of the files inside private/, or of those outside it.
func (r *rig) published(private bool) string {
	var all strings.Builder
	r.ok(fs.WalkDir(os.DirFS(r.Publish.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(path, "private/") == private {
			fmt.Fprintf(&all, "%s\n%s\n", path, r.file(path))
		}
		return err
	}))
	return all.String()
}

func (r *rig) wantHidden(words ...string) {
	r.Helper()
	public := strings.ToLower(r.published(false))
	for _, word := range words {
		if i := strings.Index(public, word); i >= 0 {
			r.Fatalf("%q is public: %s\nlog:\n%s", word, public[max(0, i-200):min(len(public), i+100)], r.log.String())
		}
	}
}

// privateFeed returns the only private feed, and checks that it alone has a folder.
func (r *rig) privateFeed() hashstore.Feed {
	r.Helper()
	feeds := slices.DeleteFunc(must(r.Store.AllFeeds(r.Context())), func(f hashstore.Feed) bool { return f.Secret == "" })
	r.want(len(feeds), 1)
	r.want(must(filepath.Glob(filepath.Join(r.Publish.Dir, "private", "*"))), []string{filepath.Join(r.Publish.Dir, "private", feeds[0].Secret)})
	return feeds[0]
}

func TestAFeedThatBecomesPrivateIsWithdrawnAndStaysSo(t *testing.T) {
	simulate(t, func(r *rig) {
		r.Publish.BaseURL = "https://feeds.example/"
		r.set("/shop", "Bread")
		r.set("/minutes", "The treasurer has resigned")
		r.list("[@/shop Shop]", "== Inner circle ==", "[@/minutes Committee]")
		r.pass()
		r.list("[@/shop Shop]", "== Inner circle ==", "[@/minutes Board]")
		r.pass()
		r.list("[@/shop Shop]", "== Inner circle ==", "[@/minutes Board private=yes]")
		r.want(r.pass(), "")
		feed := r.privateFeed()
		r.wantHidden("committee", "board", "minutes", "treasurer", "inner", feed.Secret)
		r.contains(r.file("private/"+feed.Secret+"/feed.xml"), "treasurer")
		r.contains(r.file("private/"+feed.Secret+"/index.html"), `href="../../private/`+feed.Secret+`/feed.rss"`)

		// The line is public again, and starts afresh.
		r.set("/minutes", "Nothing to report")
		r.list("[@/shop Shop]", "[@/minutes Board]")
		r.want(r.pass(), "board:started")
		r.contains(r.log.String(), "no longer private")
		time.Sleep(2 * day)
		r.want(r.pass(), "")
		r.wantHidden("treasurer", "no longer", feed.Secret)

		r.list("[@/shop Shop]", "[@/minutes Board private=yes]")
		r.pass()
		r.want(r.privateFeed().Secret, feed.Secret)
		r.wantHidden("board", "minutes", "nothing to report")
	})
}

func TestAPriceIsWithdrawnWithItsReadings(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/offer", `<script type="application/ld+json">{"@type":"Product","name":"Kettle","offers":{"price":"38.57","priceCurrency":"USD"}}</script>$38.57`)
		r.list("[@/offer Kettle mode=price]")
		r.pass()
		r.contains(r.file("feeds/kettle.csv"), "38.57")
		r.list("[@/offer Kettle mode=price private=yes]")
		r.pass()
		r.wantHidden("kettle", "38.57")
		r.contains(r.file("private/"+r.privateFeed().Secret+"/feed.csv"), "38.57")
		must(reconcile.NewAddress(r.Context(), r.Store, r.Publish, "kettle"))
		r.privateFeed()
	})
}

func TestNoEditMakesAForcedFeedPublic(t *testing.T) {
	for _, edited := range []string{
		"[@/members/a Board]", "[@/members/a Board auth=club private=no]", "[@/members/a Other]", "[@/members/b Board]",
		"[@/members/a Shop auth=club]", "[@/members/a Shop]", "[@/members/a Board auth=club mode=sideways]", "",
	} {
		simulate(t, func(r *rig) {
			r.settings(new(true))
			r.set("/shop", "Bread")
			r.forMembers("/members/a", "The treasurer has resigned")
			r.list("[@/shop Shop]", "[@/members/a Board auth=club]")
			r.want(r.pass(), "shop:started")
			secret := r.privateFeed().Secret
			r.list("[@/shop Shop]", edited)
			r.pass()
			time.Sleep(2 * day)
			r.want(r.pass(), "")
			r.want(r.privateFeed().Secret, secret)
			r.wantHidden("board", "other", "members", "treasurer")
			r.contains(r.file("feeds/shop.xml"), "Bread")
		})
	}
}

func TestOnlyTheSettingsFreeAForcedFeed(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings(new(false))
		r.forMembers("/members/a", "The hall is booked")
		r.list("[@/members/a Board auth=club]")
		r.pass()

		r.settings(new(true))
		r.handle("/list", http.NotFound)
		r.forMembers("/members/a", "The treasurer has resigned")
		r.pass() // on the last good list, which has it as public
		r.wantHidden("treasurer")
		r.list("[@/members/a Board auth=club]")
		r.pass()
		r.contains(r.published(true), "treasurer")

		r.settings(nil)
		r.pass()
		r.wantHidden("board", "members", "booked")

		r.settings(new(false))
		r.forMembers("/members/a", "The hall is free")
		r.want(r.pass(), "board:started")
		r.wantHidden("treasurer")
	})
}

func TestAPrivateLineCannotTakeAPublicName(t *testing.T) {
	for _, lines := range [][]string{
		{"[@/shop Shop]", "[@/minutes Shop private=yes]"},
		{"[@/minutes Shop private=yes]", "[@/shop Shop]"},
		{"[@/shop Bakery]", "[@/minutes Shop private=yes]"}, // a former name
		{"[@/minutes Shop private=yes]"},                    // of a feed that has left the list
	} {
		simulate(t, func(r *rig) {
			r.set("/shop", "Bread")
			r.set("/minutes", "The treasurer has resigned")
			r.list("[@/shop Shop]")
			r.pass()
			r.list()
			r.pass()
			r.list(lines...)
			r.want(r.pass(), "")
			r.contains(r.log.String(), "has the name of the public feed shop")
			r.contains(r.file("feeds/shop.xml"), "Bread")
			r.wantHidden("minutes", "treasurer")
			r.want(r.published(true), "")
		})
	}
}

func TestAPrivateFeedOutlastsALostStateAndCanMove(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings(new(true))
		r.forMembers("/members/a", "The treasurer has resigned")
		r.list("[@/members/a Board auth=club]")
		r.pass()
		before := r.privateFeed()
		for _, private := range []*bool{new(true), nil} { // the settings file may be lost too
			r.loseState()
			r.ok(r.publishChanges(r.Context())) // as `run` does while it has no list
			r.settings(private)
			r.pass()
			after := r.privateFeed()
			r.want([]string{after.ID, after.Name, after.Secret}, []string{before.ID, "board", before.Secret})
			r.wantHidden("board", "members", "treasurer")
		}
		moved := must(reconcile.NewAddress(r.Context(), r.Store, r.Publish, "Board"))
		r.want(r.privateFeed().Secret, moved.Secret)
		r.want(moved.Secret == before.Secret, false)
		r.contains(r.published(true), "treasurer")

		must(reconcile.Purge(r.Context(), r.Store, r.Publish, []string{"board"}, nil))
		r.want(r.published(true), "")
	})
}

func TestALostStateDoesNotFreeAForcedFeed(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings(new(true))
		r.forMembers("/members/a", "The treasurer has resigned")
		r.list("[@/members/a Board auth=club]")
		r.pass()
		r.list("[@/members/a Board]")
		r.pass()
		r.loseState()
		r.pass()
		r.wantHidden("board", "members", "treasurer")
		r.contains(r.log.String(), "when the state was lost")
	})
}

func TestNoRunOfEditsPublishesWhatWasReadInPrivate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 10 {
		simulate(t, func(r *rig) {
			r.settings(new(true))
			lines := make([]string, 4)
			for step := range 12 {
				for _, path := range []string{"/members/a", "/members/b", "/members/c"} {
					r.forMembers(path, "The treasurer has "+strings.Repeat("really ", step)+"resigned")
				}
				lines[random.IntN(len(lines))] = pick("", "[", "[", "[") + "@/members/" + pick("a ", "b ", "c ") + pick("One", "Two", "Three") +
					pick("", "", " auth=club", " private=yes") + pick("", "", " only=added", " mode=sideways") + "]"
				r.list(lines...)
				if random.IntN(8) == 0 {
					r.loseState()
				}
				r.pass() // the store refuses an edit that would make a private watch public
				r.wantHidden("treasurer")
				// The second reading of a list may still tidy up, but then it is at rest.
				r.ok(r.Reload(r.Context()))
				before := must(r.Store.AllFeeds(r.Context()))
				r.ok(r.Reload(r.Context()))
				r.want(must(r.Store.AllFeeds(r.Context())), before)
			}
		})
	}
}

func TestGroupsThatWereNeverWorkedOnAreNotPublished(t *testing.T) {
	simulate(t, func(r *rig) {
		r.Publish.BaseURL = "https://feeds.example/"
		r.set("/shop", "Bread")
		r.set("/minutes", "The treasurer has resigned")
		lines := []string{"== Public ==", "[@/shop Shop]", "== Inner circle ==", "[@/minutes Board]", "[@/rota Rota]"}
		r.list(lines...)
		r.Groups = []string{"public"}
		r.want(r.pass(), "shop:started")
		r.wantHidden("inner", "board", "minutes", "rota")
		r.list(lines[:4]...)
		r.pass()
		time.Sleep(2 * day)
		r.want(r.pass(), "")
		r.wantHidden("inner", "board", "minutes", "rota")

		r.Groups = []string{"inner_circle"}
		r.want(r.pass(), "board:started")
		r.Groups = []string{"public"}
		r.pass()
		r.contains(r.file("index.html"), "Board")
		r.contains(r.file("index.html"), "Shop")
	})
}

func TestAPublicStateRefusesAPrivateFeed(t *testing.T) {
	simulate(t, func(r *rig) {
		r.PublicState = true
		r.list("[@/minutes Board private=yes]")
		_, err := r.Pass(r.Context(), Selection{})
		r.contains(fmt.Sprint(err), "--public-state")
		r.want(len(must(r.Store.AllFeeds(r.Context()))), 0)
	})
}
