package monitor

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
)

const perks = `<div class="perks"><div class="card"><h3>Free lunch</h3><p>Everyone here has lunch for free from the first day.</p></div>
<div class="card"><h3>Long holidays</h3><p>Everyone here has long holidays from the first day.</p></div>
<div class="card"><h3>A good pension</h3><p>Everyone here has a good pension from the first day.</p></div></div>`

// jobs lists the jobs with these numbers, and links to a next page if one is given.
func jobs(next string, numbers ...int) string {
	markup := `<title>Jobs</title><ul class="jobs">`
	for _, n := range numbers {
		markup += fmt.Sprintf(`<li><a href="/job/%d">Job %[1]d</a>, full time, in the village, from the year 2000</li>`, n)
	}
	if markup += "</ul>"; next != "" {
		markup += `<a href="` + next + `">Next</a>`
	}
	return markup + perks
}

// items checks everything, and returns the titles of the new items, those of backlog in brackets.
func (r *rig) items() string {
	r.Helper()
	after := r.taken
	r.pass()
	var titles []string
	for _, e := range must(r.Store.Entries(r.Context(), hashstore.EntryQuery{After: after})) {
		title := strings.TrimPrefix(strings.Split(e.Title, ",")[0], "Job ")
		if e.Backlog {
			title = "(" + title + ")"
		}
		if e.Category == hashstore.Item {
			titles = append(titles, title)
		}
	}
	return strings.Join(titles, " ")
}

func TestWatchKeepsToItsList(t *testing.T) {
	for _, option := range []string{"mode=items", `item=".jobs li"`} {
		simulate(t, func(r *rig) {
			r.list("[@/jobs Jobs " + option + "]")
			for _, step := range []struct{ page, want string }{
				{jobs("", 4, 3, 2, 1), "(1) (2) (3) (4)"},
				{jobs(""), ""},
				{jobs("", 5), "5"},
				{jobs("", 6), "6"},
				{"<title>Jobs (0)</title>No openings.", ""},
				{jobs("", 8, 7, 6, 1), "7 8"},
			} {
				r.set("/jobs", step.page)
				r.want(r.items(), step.want)
				r.want(r.watches()[0].Status.Error, "")
			}
			r.set("/jobs", "<title>Maintenance</title>Back soon.")
			r.pass()
			r.contains(r.watches()[0].Status.Error, "no list of items")
		})
	}
}

func TestListThatWasEmptyAtFirstIsFound(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list("[@/jobs Jobs mode=items]")
		r.set("/jobs", jobs(""))
		r.pass()
		r.set("/jobs", jobs("", 4, 3, 2, 1))
		r.want(r.items(), "1 2 3 4")
	})
}

func TestFirstItemsOfAPageThatHadNoListAreNews(t *testing.T) {
	for name, c := range map[string]struct {
		emptyChecks   int
		options, want string
	}{
		"after some checks":  {2, "", "1 2 3"},
		"after one check":    {1, "", "(1) (2) (3)"},
		"after a new option": {2, " item=li", "(1) (2) (3)"},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.list("[@/jobs Jobs mode=items]")
				r.set("/jobs", "<title>Jobs</title><p>We have no openings.")
				for range c.emptyChecks {
					r.pass()
				}
				r.list("[@/jobs Jobs mode=items" + c.options + "]")
				r.set("/jobs", jobs("", 3, 2, 1))
				r.want(r.items(), c.want)
			})
		})
	}
}

func TestRedesignedListIsFollowedOrFails(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list("[@/jobs Found mode=items]", `[@/jobs Named item=".jobs li"]`)
		r.set("/jobs", jobs("", 4, 3, 2, 1))
		r.pass()
		r.set("/jobs", strings.Replace(jobs("", 5, 4, 3, 2), `"jobs"`, `"openings"`, 1))
		r.want(r.pass(), "found:item")
		r.contains(r.watches()[1].Status.Error, "matches no item")
	})
}

func TestFurtherPagesAreReadUntilAKnownItem(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list("[@/1 Jobs mode=items]")
		r.set("/1", jobs("/2", 13, 12, 11, 10))
		r.pass()
		r.set("/1", jobs("/2", 14, 13, 12, 11))
		r.want(r.items()+r.seen(), "14/1 /1?")

		// Job 14 is pinned to the top, and jobs 9 and 8 are older than the watch.
		r.set("/1", jobs("/2", 14, 22, 21, 20))
		r.set("/2", jobs("/3", 14, 19, 18, 17))
		r.handle("/3", status(http.StatusInternalServerError))
		r.want(r.items(), "17 18 19 20 21 22")
		r.want(r.watches()[0].Status.Error, "")

		r.set("/3", jobs("/4", 16, 15, 11, 9, 8))
		r.seen()
		r.want(r.items(), "15 16")
		r.want(r.seen(), "/1 /2 /3")
		r.want(r.items()+r.seen(), "/1?")
	})
}

func TestCatchingUpEndsAtTheTenthPage(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list("[@/0 Jobs mode=items]")
		r.set("/0", jobs("", 4, 3, 2, 1))
		r.pass()
		for n := range 12 {
			top := 200 - 4*n
			r.set(fmt.Sprint("/", n), jobs(fmt.Sprint("/", n+1), top, top-1, top-2, top-3))
		}
		r.want(len(strings.Fields(r.items())), 40)
	})
}

func TestPagesOption(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/1", jobs("/2", 19, 18, 17, 16))
		r.set("/2", jobs("/3", 15, 14))
		r.set("/3", jobs("/1", 12, 11))
		r.list("[@/1 Jobs mode=items pages=2]")
		r.want(r.items(), "(14) (15) (16) (17) (18) (19)")
		r.set("/2", jobs("/3", 15, 20, 14))
		r.want(r.items(), "20")
		r.list("[@/1 Jobs mode=items pages=5]")
		r.want(r.items(), "(11) (12)")
		r.seen()
		r.set("/3", jobs("/1", 12, 21, 11))
		r.want(r.items()+r.seen(), "21/1 /2 /3")
	})
}

func TestItemThatRollsToAnotherWatchIsOnceInItsFeed(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list("[@/1 Jobs mode=items]", "[@/2 Jobs mode=items]")
		r.set("/1", jobs("", 7, 6, 5, 4))
		r.set("/2", jobs("", 4, 3, 2, 1))
		r.want(len(strings.Fields(r.items())), 7)
		r.set("/1", jobs("", 9, 8, 7, 6))
		r.set("/2", jobs("", 5, 4, 3, 2))
		r.want(r.items(), "8 9")
	})
}

func TestFullText(t *testing.T) {
	simulate(t, func(r *rig) {
		text := strings.Repeat("<p>The work begins at dawn, and ends when the bread is sold, which is mostly at noon.</p>", 9)
		r.set("/job/1", `<nav><a href="/">Start page</a></nav><article>`+text+`<p class="ad">Buy flour</p><p onclick="x()"><a href="more">More on bread</a> is here.</article>`)
		r.set("/jobs", jobs("", 2, 1))
		r.list(`[@/jobs Jobs item=".jobs li" ignore=.ad full=yes]`)
		r.want(r.items(), "(1) (2)")
		entries := must(r.Store.Entries(r.Context(), hashstore.EntryQuery{NewestFirst: true}))
		r.contains(entries[0].HTML, "full time")
		r.contains(entries[1].HTML, "begins at dawn")
		r.contains(entries[1].HTML, r.URL+"/job/more")
		for _, left := range []string{"Start page", "Buy flour", "onclick"} {
			r.want(strings.Contains(entries[1].HTML, left), false)
		}
		r.seen()
		r.handle("/job/4", status(http.StatusTooManyRequests, "Retry-After", "600"))
		r.set("/jobs", jobs("", 4, 3, 2, 1))
		r.want(r.items()+r.seen(), "3 4/jobs? /job/4")
	})
}

func TestNewsDatedLongAgoIsPublishedUnderToday(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list("[@/papers Papers item=li]")
		r.set("/papers", "<li>On maps, 3 March 1999")
		r.pass()
		r.want(r.newest().Published.UTC(), time.Date(1999, 3, 3, 0, 0, 0, 0, time.UTC))
		r.set("/papers", "<li>On rivers, 5 April 1999<li>On maps, 3 March 1999")
		r.pass()
		r.want(r.newest().Published.IsZero(), true)
		r.contains(r.newest().HTML, "Dated 5 April 1999.")
	})
}
