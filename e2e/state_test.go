//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pagefeed/internal/state/database"
)

const sqlitePage = 4096

// withHistory returns boards that have had news.
func withHistory(t *testing.T) *boards {
	b := newBoards(newHome(t))
	b.check()
	b.postOnAll()
	b.check()
	return b
}

func (h *home) loseState() {
	for _, path := range must(filepath.Glob(h.path("pagefeed.db*"))) {
		ok(h.t, os.RemoveAll(path))
	}
}

// wantRefusal runs each command that uses the state. None may alter it, or what is published.
func (h *home) wantRefusal(reason string) {
	h.t.Helper()
	state := h.read("pagefeed.db")
	files, _ := h.published()
	for _, command := range []string{"check", "run", "list", "history auto", "digest", "purge auto", "migrate --to copy.db"} {
		p := h.start(strings.Fields(command)...)
		contains(h.t, p.exits(1).log.String(), "pagefeed.db", reason)
	}
	if after, _ := h.published(); !maps.EqualFunc(files, after, bytes.Equal) || h.read("pagefeed.db") != state {
		h.t.Error("a refused command wrote")
	}
}

// wantContinuation checks that each feed has its id, and starts with the entries that it had.
func (h *home) wantContinuation(before map[string]feed) {
	h.t.Helper()
	for name, old := range before {
		if f := h.feed(name); f.ID != old.ID || len(f.Entries) < len(old.Entries) || !slices.Equal(f.Entries[:len(old.Entries)], old.Entries) {
			h.t.Fatalf("%s went from\n%+v\nto\n%+v", name, old, f)
		}
	}
}

func (b *boards) feeds() map[string]feed {
	feeds := map[string]feed{}
	for _, name := range boardNames {
		feeds[name] = b.feed(name)
	}
	return feeds
}

func TestADamagedStateIsRefused(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(state string) string{
		"empty":               func(string) string { return "" },
		"one byte":            func(s string) string { return s[:1] },
		"short of some bytes": func(s string) string { return s[:len(s)-1000] },
		"half a header":       func(s string) string { return s[:50] },
		"one page":            func(s string) string { return s[:sqlitePage] },
		"half":                func(s string) string { return s[:len(s)/2] },
		"zeros":               func(s string) string { return strings.Repeat("\x00", len(s)) },
		"text":                func(string) string { return strings.Repeat("not a state\n", 500) },
	} {
		t.Run(name, func(t *testing.T) {
			b := withHistory(t)
			before := b.feeds()
			b.write("pagefeed.db", spoil(b.read("pagefeed.db")))
			b.postOnAll()
			b.wantRefusal("restore it from a backup, or move it away")

			ok(t, os.Rename(b.path("pagefeed.db"), b.path("damaged.db")))
			b.check()
			b.wantContinuation(before)
		})
	}
}

// Damage inside the file shows only when that part is read. Until then all must go on as it should.
func TestADamagedPageOfTheStateLosesNothing(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	state, before := b.read("pagefeed.db"), b.feeds()
	files, _ := b.published()
	b.postOnAll()
	for start := 0; start < len(state); start += sqlitePage {
		b.loseState()
		b.write("pagefeed.db", state[:start]+strings.Repeat("\x00", sqlitePage)+state[start+sqlitePage:])
		for name, data := range files {
			b.write("public/"+name, string(data))
		}
		p := b.start("check")
		if <-p.ended; p.ProcessState.Success() {
			b.wantEachNoticeOnce()
		} else {
			contains(t, p.exits(1).log.String(), "restore it from a backup")
		}
		b.wantContinuation(before)
	}
}

func TestAStateOfANewerVersionIsRefused(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	db := must(database.Open(t.Context(), b.path("pagefeed.db")))
	must(db.Exec(`INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, TRUE)`))
	ok(t, db.Close())
	b.wantRefusal("upgrade pagefeed")
}

func TestALostStateKeepsWhatWasPublished(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	before := b.feeds()
	var messages atomic.Int32
	b.handle("/hook", func(http.ResponseWriter, *http.Request) { messages.Add(1) })
	b.write("pagefeed.toml", b.read("pagefeed.toml")+fmt.Sprintf("[notify.hook]\nwebhook = %q\n", b.URL+"/hook"))
	for range 2 {
		b.loseState()
		contains(t, b.succeeds("check").log.String(), "may have been missed")
		b.wantContinuation(before)
	}
	b.postOnAll()
	b.check()
	b.wantContinuation(before)
	for name, notices := range b.notices {
		counts := b.mentions(name)
		for _, word := range notices[firstNotices:] {
			if counts[word] != 1 {
				t.Errorf("%s: %s is published %d times", name, word, counts[word])
			}
		}
	}
	if n := int(messages.Load()); n != len(boardNames) {
		t.Errorf("%d messages, want one for each new notice", n)
	}
}

func TestALostOutIsMadeAgain(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	before := b.feeds()
	ok(t, os.RemoveAll(b.path("public")))
	b.check()
	b.wantContinuation(before)
	b.wantEachNoticeOnce()
}

// The steps are those of docs/state.md.
func TestBackUpBesideRunAndRestore(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	run := b.startRun()
	b.postOnAll()
	await(t, "every notice", b.allPublished)
	before := b.feeds()
	b.succeeds("migrate", "--to", "backup.db")
	b.postOnAll()
	await(t, "every notice", b.allPublished)
	run.signal(os.Kill).exits(-1)

	b.loseState()
	b.write("pagefeed.db", b.read("backup.db"))
	b.check()
	b.wantContinuation(before)
	b.wantEachNoticeOnce()
}
