package monitor

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/testenv"
	"pagefeed/internal/watchlist/reconcile"
)

func TestEachTurnOfAPageIsItsOwnEntry(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Closed")
		r.list("[@/a Hall]")
		r.pass()
		ids := map[string]bool{}
		for _, state := range []string{"Open", "Closed", "Open", "Closed"} {
			r.set("/a", state)
			r.want(r.pass(), "hall:changed")
			r.contains(r.newest().Title, "→ "+state)
			ids[r.newest().ID] = true
		}
		r.want(len(ids), 4)
	})
}

func TestOneDownloadServesLinesWithDifferentOptions(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "<a href=v1.pdf>Report</a>")
		r.list("[@/a Links mode=text]", "[@/a Words mode=text nohtml]")
		r.pass()
		r.set("/a", "<a href=v2.pdf>Report</a>")
		r.want(r.pass(), "links:changed")
		r.want(r.seen(), "/a /a?")

		r.list("[@/a Links mode=text]", "[@/a Words mode=text nohtml]", "[@/a New]")
		r.want(r.pass(), "new:started")
		r.want(r.seen(), "/a")
	})
}

func TestAServerThatAlwaysSays304IsAskedOutrightEachDay(t *testing.T) {
	simulate(t, func(r *rig) {
		r.handle("/a", tagged("stuck", "Open on Mondays"))
		r.list("[@/a Hall]")
		r.pass()
		r.handle("/a", tagged("stuck", "Open on Fridays"))
		news := ""
		for range 24 {
			time.Sleep(time.Hour)
			news += r.pass()
		}
		r.want(news, "hall:changed")
		r.want(strings.Count(r.seen(), "?"), 23)
	})
}

func TestTheBodyCountsAndNotTheETag(t *testing.T) {
	simulate(t, func(r *rig) {
		r.handle("/a", tagged("1", "Open on Mondays"))
		r.list("[@/a Hall]")
		r.pass()
		r.handle("/a", tagged("2", "Open on Mondays"))
		r.want(r.pass(), "")
		r.contains(string(r.watches()[0].Status.Seen), `"etag":"\"2\""`)

		r.handle("/a", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("ETag", `"2"`)
			fmt.Fprint(w, page("Open on Fridays"))
		})
		r.want(r.pass(), "hall:changed")
	})
}

func TestALastingRemovalIsReportedThroughA304(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Tickets for the play</p><p>Sold out")
		r.list("[@/a Hall]")
		r.pass()
		r.set("/a", "Tickets for the play")
		news := r.pass()
		r.seen()
		for range 3 {
			time.Sleep(time.Hour)
			news += r.pass()
		}
		r.want(news, "hall:changed")
		r.contains(r.newest().HTML, "Sold out")
		r.contains(r.seen(), "/a? ")
	})
}

func TestARandomAdvertIsNoiseAndAnEditBesideItIsNot(t *testing.T) {
	simulate(t, func(r *rig) {
		var responses atomic.Int64
		serve := func(day string) {
			r.handle("/a", func(w http.ResponseWriter, _ *http.Request) {
				wares := strings.Fields("boots cheese lamps kites soap maps rugs")
				n := int(responses.Add(1))
				fmt.Fprint(w, page("Open on "+day+"</p><div>Buy "+wares[n%7]+" and "+wares[n/7%7]+"</div>"))
			})
		}
		serve("Mondays")
		r.list("[@/a Hall]")
		r.pass()
		for range 50 {
			time.Sleep(time.Hour)
			r.want(r.pass(), "")
		}
		r.contains(r.file("history/hall.html"), "Buy ")
		serve("Fridays")
		r.want(r.pass(), "hall:changed")
		r.want(strings.Contains(r.newest().HTML, "Buy "), false)
	})
}

func TestANoticeThatStaysWhereAdvertsWereIsReportedThroughA304(t *testing.T) {
	simulate(t, func(r *rig) {
		var responses atomic.Int64
		r.handle("/a", func(w http.ResponseWriter, _ *http.Request) {
			wares := strings.Fields("boots cheese lamps kites soap maps rugs")
			fmt.Fprint(w, page("Open on Mondays</p><div>"+wares[responses.Add(1)%7]+"</div>"))
		})
		r.list("[@/a Hall]")
		for range 4 {
			r.pass()
		}
		r.set("/a", "Open on Mondays</p><div>Closed by flooding</div>")
		news := ""
		for range 10 {
			time.Sleep(time.Hour)
			news += r.pass()
		}
		r.want(news, "hall:changed")
		r.contains(r.newest().HTML, "flooding")
	})
}

func TestAnOutageHasOneEntryAtEachEnd(t *testing.T) {
	for name, outage := range map[string]http.HandlerFunc{
		"502":        status(http.StatusBadGateway),
		"empty page": status(http.StatusOK, "ETag", `"blank"`),
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.set("/a", "Open on Mondays")
				r.list("[@/a Hall]")
				r.pass()
				before := r.watches()[0].Status.Seen
				r.handle("/a", outage)
				var news []string
				for range 6 {
					time.Sleep(12 * time.Hour)
					news = append(news, r.pass())
				}
				r.want(news, []string{"", "", "hall:failing", "", "", ""})
				r.want(r.watches()[0].Status.Seen, before)

				r.set("/a", "Open on Fridays")
				r.want(r.pass(), "hall:recovered hall:changed")
			})
		})
	}
}

func TestAFeedExistsEvenIfItsFirstCheckFails(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list("[@/missing Hall]")
		r.want(r.pass(), "")
		r.contains(r.file("feeds/hall.xml"), r.feeds()[0].ID)
	})
}

func TestOurOwnOutageBlamesNoPage(t *testing.T) {
	dead := fmt.Sprintf("[http://127.0.0.1:%d/ One] [http://127.0.0.1:%d/ Two]", testenv.FreePort(t), testenv.FreePort(t))
	simulate(t, func(r *rig) {
		r.list(dead)
		for range 7 {
			time.Sleep(time.Hour)
			r.log.Reset()
			r.want(r.pass(), "")
			r.want(strings.Count(r.log.String(), "\n"), 1)
			r.contains(r.log.String(), "network")
		}
		r.set("/a", "Open")
		r.list(dead, "[@/a Hall]")
		r.want(r.pass(), "hall:started")
		r.want(r.pass(), "one:failing two:failing")
	})
}

func TestRetryAfterRestsTheWholeHostOverARestart(t *testing.T) {
	simulate(t, func(r *rig) {
		r.PerHost = 1
		r.restart()
		r.handle("/a", status(http.StatusTooManyRequests, "Retry-After", "7200"))
		r.set("/b", "Open")
		r.list("[@/a Hall]", "[@/b Shop]")
		summary := must(r.Pass(r.Context(), Selection{}))
		r.want(summary.String(), "2 checks: 1 failed, 1 skipped")

		r.set("/a", "Open")
		r.restart()
		time.Sleep(time.Hour)
		r.want(r.pass(), "")
		r.want(r.seen(), "/a")
		time.Sleep(time.Hour)
		r.want(r.pass(), "hall:started shop:started")
	})
}

func TestAWatchIsGivenUpAndRevived(t *testing.T) {
	for name, revive := range map[string]func(*rig) string{
		"by name":    func(r *rig) string { return r.passOver(Selection{Feeds: []string{"hall"}}) },
		"by an edit": func(r *rig) string { r.list("[@/a Hall nolinks]"); return r.pass() },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.GiveUpAfter, r.FailAfter = 7*day, 1
				r.restart()
				r.list("[@/a Hall]")
				r.want(r.pass(), "hall:failing")
				time.Sleep(6 * day)
				r.want(r.pass(), "")
				time.Sleep(day)
				r.want(r.pass(), "hall:ended")

				r.set("/a", "Open")
				r.seen()
				r.want(r.pass()+r.seen(), "")
				r.want(revive(r), "hall:recovered hall:started")
			})
		})
	}
}

func TestTwoChecksOfOneVersionReportOnce(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open on Mondays")
		r.list("[@/a Hall]")
		r.pass()
		r.set("/a", "Open on Fridays")
		read := r.watches()
		r.want(r.pass(), "hall:changed")
		var late Report
		r.ok(r.Check(r.Context(), reconcile.ParseAll(read), func(report Report) { late = report }))
		r.want(late.Outcome, hashstore.OutcomeSkipped)
		r.want(r.news(), "")
	})
}
