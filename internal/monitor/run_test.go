package monitor

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pagefeed/hashstore"
)

func (r *rig) start() {
	ctx, stop := context.WithCancel(r.Context())
	stopped := make(chan error)
	go func() { stopped <- r.Monitor.Run(ctx) }()
	r.Cleanup(func() {
		stop()
		r.ok(<-stopped)
	})
	r.wait(time.Second)
}

func (r *rig) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestRunSpreadsChecksOverTheInterval(t *testing.T) {
	simulate(t, func(r *rig) {
		const pages = 24
		var lines []string
		for i := range pages {
			r.set(fmt.Sprint("/", i), "Open")
			lines = append(lines, fmt.Sprintf("[@/%d Page %[1]d]", i))
		}
		r.list(lines...)
		r.start()
		r.want(strings.Count(r.news(), "started"), pages)
		r.wait(2 * time.Hour)
		r.seen()

		var hour []string
		for range 12 {
			r.wait(5 * time.Minute)
			burst := strings.Fields(r.seen())
			if len(burst) > pages*2/3 {
				r.Errorf("%d checks in five minutes", len(burst))
			}
			hour = append(hour, burst...)
		}
		slices.Sort(hour)
		r.want([]int{len(hour), len(slices.Compact(hour))}, []int{pages, pages})
	})
}

func TestRunFollowsAWikiListAndPublishes(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open on Mondays")
		r.list("[@/a Hall every=10m]")
		r.start()
		r.set("/a", "Open on Fridays")
		r.list("[@/a Hall every=10m]", "[@/a Shop]")
		r.wait(12 * time.Minute)
		r.contains(r.file("feeds/hall.xml"), "Fridays")
		r.wait(49 * time.Minute)
		r.want(r.news(), "hall:started hall:changed shop:started")
	})
}

func TestRunLooksAgainSoonAtAHeldChange(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Tickets for the play</p><p>Sold out")
		r.list("[@/a Hall every=1d]")
		r.start()
		r.set("/a", "Tickets for the play")
		_, err := r.CheckNow(r.Context(), r.watches()[0].ID)
		r.ok(err)
		r.wait(4 * r.MinEvery)
		r.want(r.news(), "hall:started hall:changed")
	})
}

func TestRunKeepsToTheHoursOfEachSchedule(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open")
		r.list(`== Day during="09:00-11:00" every=30m ==`, "[@/a Hall]", `== Night during="23:00-01:00" every=1h ==`, "[@/a Hall]")
		now := time.Now()
		time.Sleep(time.Until(time.Date(now.Year(), now.Month(), now.Day()+1, 2, 0, 0, 0, time.Local)))
		r.start()
		for _, span := range []struct{ hours, least, most int }{{7, 0, 0}, {2, 4, 5}, {12, 0, 0}, {2, 2, 3}} {
			r.wait(time.Duration(span.hours)*time.Hour - 2*time.Second)
			if n := len(strings.Fields(r.seen())); n < span.least || n > span.most {
				r.Errorf("%d checks in the %d hours to %s", n, span.hours, time.Now())
			}
			r.wait(2 * time.Second)
		}
	})
}

func TestDueAfterNineTenths(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open")
		r.set("/b", "Open")
		r.list("[@/a Hall]", "[@/b Shop every=2h]")
		r.pass()
		r.seen()
		for _, step := range []struct {
			wait time.Duration
			want string
		}{{53 * time.Minute, ""}, {time.Minute, "/a?"}, {time.Minute, ""}} {
			time.Sleep(step.wait)
			r.passOver(Selection{Due: true})
			r.want(r.seen(), step.want)
		}
		r.list("[@/a Hall]", "[@/b Shop every=2h nolinks]")
		r.passOver(Selection{Due: true})
		r.want(r.seen(), "/b")
	})
}

func TestAClockSetBackDelaysNoCheck(t *testing.T) {
	for name, check := range map[string]func(*rig){
		"check --due": func(r *rig) { must(r.Pass(r.Context(), Selection{Due: true})) },
		"run":         (*rig).start,
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.set("/a", "Open on Mondays")
				r.list("[@/a Hall]")
				r.pass()
				w, future := r.watches()[0], time.Now().AddDate(10, 0, 0)
				seen := bytes.Replace(w.Status.Seen, []byte(`"downloaded":"2000`), []byte(`"downloaded":"2010`), 1)
				r.contains(string(seen), `"downloaded":"2010`)
				w.Status.Checked, w.Status.Seen, w.Due = future, seen, future
				must(r.Store.Commit(r.Context(), hashstore.Batch{Results: []hashstore.Result{{Watch: w}}}))
				r.set("/a", "Open on Fridays")
				check(r)
				r.want(r.news(), "hall:changed")
			})
		})
	}
}
