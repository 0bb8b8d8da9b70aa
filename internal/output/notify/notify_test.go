package notify

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pagefeed/hashstore"
)

// inBubble runs a test on a fake clock that starts on a Monday at 06:00 local time.
func inBubble(t *testing.T, test func(*fixture, *inbox)) {
	synctest.Test(t, func(t *testing.T) {
		advance(time.Until(time.Date(2000, time.January, 3, 6, 0, 0, 0, time.Local)))
		test(newFixture(t), new(inbox))
	})
}

func advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestOnlyNewsFoundAfterTheTargetIsSent(t *testing.T) {
	f, in := newFixture(t), new(inbox)
	f.change("before the target")
	n := f.into(in, Target{})
	readBack := hashstore.Entry{Title: "from an earlier state", WatchID: kettle, Category: hashstore.Changed}
	f.must(f.store.Arrange(t.Context(), hashstore.Arrangement{Entries: []hashstore.Entry{readBack}}))
	f.add(
		hashstore.Entry{Title: "started", Category: hashstore.Started},
		hashstore.Entry{Title: "backlog", Category: hashstore.Item, Backlog: true},
		hashstore.Entry{Title: "item", Category: hashstore.Item, Published: time.Now().AddDate(-1, 0, 0)},
		hashstore.Entry{Title: "failing", Category: hashstore.Failing},
	)
	f.must(n.Deliver(t.Context()))
	f.must(f.into(in, Target{}).Deliver(t.Context()))
	f.equal(in.take(), "item", "failing")
}

func TestRouting(t *testing.T) {
	for _, c := range []struct {
		name   string
		target Target
		want   []string
	}{
		{"everything", Target{}, []string{"kettle", "paper"}},
		{"a group as its heading spells it", Target{Groups: []string{"Shopping"}}, []string{"kettle"}},
		{"a feed", Target{Feeds: []string{"papers"}}, []string{"paper"}},
		{"a group and a feed", Target{Groups: []string{"shopping"}, Feeds: []string{"papers"}}, []string{"kettle", "paper"}},
		{"nothing", Target{Feeds: []string{"other"}}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, in := newFixture(t), new(inbox)
			n := f.into(in, c.target)
			f.add(hashstore.Entry{Title: "kettle"}, hashstore.Entry{Title: "paper", WatchID: papers})
			f.must(n.Deliver(t.Context()))
			f.equal(in.take(), c.want...)
			if cursor, _, _ := f.store.Cursor(t.Context(), "notify/phone"); cursor.Seq != 2 {
				t.Errorf("the cursor is at %d, and holds back entries that it does not want", cursor.Seq)
			}
		})
	}
}

func TestATargetFollowsARenamedFeed(t *testing.T) {
	f, in := newFixture(t), new(inbox)
	n := f.into(in, Target{Feeds: []string{"Kettle"}})
	f.change("before")
	f.must(f.store.Arrange(t.Context(), hashstore.Arrangement{
		Feeds: []hashstore.Feed{{ID: "k", Name: "kettle_price", Title: "Kettle price", FormerNames: []string{"kettle"}}},
	}))
	f.add(hashstore.Entry{Title: "after"}, hashstore.Entry{Title: "paper", WatchID: papers})
	f.must(n.Deliver(t.Context()))
	f.equal(in.take(), "before", "after")
}

func TestNotifiersOnOneStateSendEachEntryOnce(t *testing.T) {
	f, in := newFixture(t), new(inbox)
	notifiers := []*Notifier{f.into(in, Target{}), f.into(in, Target{}), f.into(in, Target{})}
	f.change("a", "b", "c")
	var rounds sync.WaitGroup
	for _, n := range notifiers {
		rounds.Go(func() {
			if err := n.Deliver(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	rounds.Wait()
	f.equal(in.take(), "a", "b", "c")
}

func TestRunSendsWhenWokenAndPollsBesides(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		n := f.into(in, Target{})
		f.run(n)
		advance(0)
		f.change("ours")
		n.Wake()
		n.Wake()
		advance(0)
		f.equal(in.take(), "ours")
		f.change("from another process")
		advance(pollEvery)
		f.equal(in.take(), "from another process")
	})
}

func TestBackOffGrowsToAnHourAndSurvivesARestart(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		in.failWith(errDown)
		f.into(in, Target{})
		f.change("a", "b")
		for range 4 * 60 * 2 {
			f.must(f.into(in, Target{}).Deliver(f.Context()))
			advance(30 * time.Second)
		}
		var gaps []string
		for i := 1; i < len(in.tries); i++ {
			gaps = append(gaps, in.tries[i].Sub(in.tries[i-1]).String())
		}
		f.equal(gaps, "30s", "30s", "30s", "1m0s", "2m0s", "4m0s", "8m0s", "16m0s", "32m0s", "1h0m0s", "1h0m0s")

		in.failWith(nil)
		f.run(f.into(in, Target{}))
		advance(time.Hour)
		f.equal(in.take(), "a", "b")
	})
}

func TestAnEditOfTheTargetEndsItsWait(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		n := f.into(in, Target{})
		in.failWith(&failure{cause: "slow down", wait: time.Hour})
		f.change("a")
		f.must(n.Deliver(f.Context()))
		in.failWith(nil)
		advance(59 * time.Minute)
		f.must(n.Deliver(f.Context()))
		f.equal(in.take())
		f.must(f.into(in, Target{Command: []string{"mended"}}).Deliver(f.Context()))
		f.equal(in.take(), "a")
	})
}

func TestAShortRateLimitIsSatOut(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		in.answer = func(context.Context, *message) error {
			if len(in.tries) == 2 {
				return &failure{cause: "slow down", wait: 2 * time.Second}
			}
			return nil
		}
		n := f.into(in, Target{})
		f.change("a", "b", "c")
		f.must(n.Deliver(f.Context()))
		f.equal(in.take(), "a", "b", "c")
		f.equal([]string{in.tries[2].Sub(in.tries[1]).String()}, "2s")
	})
}

func TestAHangingTargetDelaysNoOther(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		n := f.notifier(Config{Targets: map[string]Target{"dead": {Command: []string{"x"}}, "live": {Command: []string{"x"}}}})
		n.deliverers[0].sender = &inbox{answer: func(ctx context.Context, _ *message) error { <-ctx.Done(); return ctx.Err() }}
		n.deliverers[1].sender = in
		f.run(n)
		for _, title := range []string{"a", "b"} {
			f.change(title)
			n.Wake()
			advance(0)
			f.equal(in.take(), title)
		}
		advance(defaultTimeout)
		contains(t, f.log.String(), `"target":"dead"`, "did not finish within 30s")
	})
}

func TestAMessageCutShortByShutdownGoesAfterTheRestart(t *testing.T) {
	f, in := newFixture(t), new(inbox)
	ctx, stop := context.WithCancel(t.Context())
	in.answer = func(context.Context, *message) error { stop(); return ctx.Err() }
	n := f.into(in, Target{})
	f.change("a")
	contains(t, errorText(t, n.Deliver(ctx)), "canceled")
	in.failWith(nil)
	f.must(f.into(in, Target{}).Deliver(t.Context()))
	f.equal(in.take(), "a")
	f.equal(in.ids[1:], in.ids[0])
}

func TestEntriesWaitForTheTargetsHours(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		f.run(f.into(in, Target{During: "mon 22:00-02:00"}))
		f.change("by day")
		advance(16*time.Hour - time.Minute)
		f.equal(in.take())
		advance(time.Minute)
		f.equal(in.take(), "by day")
		advance(3 * time.Hour)
		f.change("past midnight")
		advance(time.Hour)
		f.change("too late")
		advance(time.Hour)
		f.equal(in.take(), "past midnight")
	})
}

func TestADigestGoesOnceAPeriodAndNeverEmpty(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		n := f.into(in, Target{Digest: "1d", During: "07:00-23:00"})
		pass := func(hours int) {
			for range hours {
				advance(time.Hour)
				f.must(n.Deliver(f.Context()))
			}
		}
		f.change("a", "b")
		pass(24) // Tuesday 06:00
		f.equal(in.take())
		pass(1)
		f.equal(in.take(), "a+b")
		f.change("c")
		pass(23)
		f.equal(in.take())
		pass(72)
		f.equal(in.take(), "c")
	})
}

func TestARetriedDigestIsTheSameMessage(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		n := f.into(in, Target{Digest: "1h"})
		in.failWith(errDown)
		f.change("a", "b")
		advance(time.Hour)
		f.must(n.Deliver(f.Context()))
		in.failWith(nil)
		f.change("c")
		f.must(n.Deliver(f.Context()))
		f.equal(in.take(), "a+b")
		f.equal(in.ids[1:], in.ids[0])
		advance(time.Hour)
		f.must(n.Deliver(f.Context()))
		f.equal(in.take(), "c")
	})
}

func TestAHugeDigestIsSplit(t *testing.T) {
	inBubble(t, func(f *fixture, in *inbox) {
		n := f.into(in, Target{Digest: "1h"})
		f.add(make([]hashstore.Entry, maxDigestSize+2)...)
		advance(time.Hour)
		f.must(n.Deliver(f.Context()))
		f.equal(in.take(), strings.Repeat("+", maxDigestSize-1), "+")
	})
}

func TestATargetThatRefusesEverythingLosesNothing(t *testing.T) {
	refuse := func(t *testing.T) (*fixture, *inbox, *Notifier) {
		f, in := newFixture(t), new(inbox)
		n := f.into(in, Target{})
		in.failWith(&failure{cause: "no", refused: true})
		f.change("a", "spam", "b")
		f.must(n.Deliver(t.Context()))
		in.answer = func(_ context.Context, m *message) error {
			if m.entries[0].Title == "spam" {
				return &failure{cause: "no", refused: true}
			}
			return nil
		}
		return f, in, n
	}
	t.Run("mended at the other end", func(t *testing.T) {
		f, in, n := refuse(t)
		for _, title := range []string{"c", "d"} {
			f.change(title)
			f.must(n.Deliver(t.Context()))
		}
		f.equal(in.take(), "c", "a", "b", "d")
		f.equal([]string{fmt.Sprint(len(in.tries), " tries")}, "8 tries")
	})
	t.Run("mended in the settings", func(t *testing.T) {
		f, in, _ := refuse(t)
		f.must(f.into(in, Target{Format: "json"}).Deliver(t.Context()))
		f.equal(in.take(), "a", "b")
	})
}

func TestATargetThatLeavesTheSettings(t *testing.T) {
	for _, c := range []struct {
		name string
		away time.Duration
		want []string
	}{
		{"for a moment goes on where it stopped", time.Hour, []string{"meanwhile", "after"}},
		{"for days starts afresh", maxAbsence + time.Hour, []string{"after"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			inBubble(t, func(f *fixture, in *inbox) {
				f.into(in, Target{})
				f.check(Config{}, "meanwhile")
				if cursor, _, _ := f.store.Cursor(f.Context(), "notify/phone"); cursor.Holds {
					f.Error("its cursor still holds entries back")
				}
				advance(c.away)
				n := f.into(in, Target{})
				f.change("after")
				f.must(n.Deliver(f.Context()))
				f.equal(in.take(), c.want...)
			})
		})
	}
}
