//go:build linux

package e2e

import (
	"os"
	"testing"
)

func TestChecksAtOnce(t *testing.T) {
	t.Parallel()
	b := newBoards(newHome(t))
	stop := b.subscribe()
	for round := range 12 * *times { // in the first, they also make the state at once
		if round > 0 {
			b.postOnAll()
		}
		rivals := []*process{b.start("check"), b.start("check"), b.start("check")}
		for _, p := range rivals {
			p.exits(0)
		}
		if round > 0 && !b.allPublished() {
			t.Fatalf("round %d left news unpublished", round)
		}
	}
	stop()
	b.wantEachNoticeOnce()
}

func TestCommandsBesideRun(t *testing.T) {
	t.Parallel()
	b := newBoards(newHome(t))
	stop := b.subscribe()
	run := b.startRun()
	b.check()
	for range 12 * *times {
		b.postOnAll()
		check := b.start("check")
		contains(t, b.succeeds("list").out.String(), "auto")
		b.succeeds("history", "auto")
		check.exits(0)
	}
	b.postOnAll()
	await(t, "every notice", b.allPublished)
	run.signal(os.Interrupt).exits(0)
	stop()
	b.wantEachNoticeOnce()
}
