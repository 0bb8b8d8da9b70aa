//go:build linux

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

// A killer picks moments over the whole life of a command, on a machine of any
// speed: its reach grows while it hits, and shrinks when the command ends first.
type killer struct {
	random *rand.Rand
	reach  time.Duration
	kills  int
}

func (k *killer) strike(p *process) {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(time.Duration(k.random.Float64() * float64(k.reach))):
		_ = p.Process.Kill() // it may just have ended
	}
	if <-p.ended; p.ProcessState.Exited() {
		p.exits(0)
		k.reach -= k.reach / 8
	} else {
		k.kills++
		k.reach += k.reach / 32
	}
}

// newKiller starts from the time of a first pass.
func newKiller(h *home) *killer {
	began := time.Now()
	h.check()
	return &killer{random: seeded(), reach: time.Since(began)}
}

var entryID = regexp.MustCompile(`urn:uuid:[-0-9a-f]{36}`)

// subscribe reads public/ over and over until stop is called. No file may break
// off, and no feed may take back an id that it has shown.
func (h *home) subscribe() (stop func()) {
	ctx, cancel := context.WithCancel(h.t.Context())
	var reader sync.WaitGroup
	reader.Go(func() {
		var before map[string][]byte
		for ; ctx.Err() == nil && !h.t.Failed(); time.Sleep(2 * time.Millisecond) {
			files, _ := h.published()
			for name, data := range files {
				if err := complete(name, data); err != nil {
					h.t.Error(err)
				}
				if !strings.HasSuffix(name, ".xml") || bytes.Equal(data, before[name]) {
					continue
				}
				for _, id := range entryID.FindAll(before[name], 3) { // the feed's own, and its newest entries'
					if !bytes.Contains(data, id) {
						h.t.Errorf("%s has lost %s", name, id)
					}
				}
			}
			before = files
		}
	})
	stop = func() { cancel(); reader.Wait() }
	h.t.Cleanup(stop)
	return stop
}

func TestKilledAtRandomMoments(t *testing.T) {
	b := newBoards(newHome(t))
	k := newKiller(b.home)
	stop := b.subscribe()
	unfinished := 0
	for k.kills < testenv.Rounds(15, 200)**times && !t.Failed() {
		b.post(boardNames[k.random.IntN(len(boardNames))])
		k.strike(b.start("check"))
		_, temporary := b.published()
		if unfinished += len(temporary); len(temporary) > runtime.GOMAXPROCS(0) { // one for each writer
			t.Fatalf("temporary files pile up: %s", temporary)
		}
	}
	b.check()
	stop()
	b.wantEachNoticeOnce()
	t.Logf("%d kills, after %d of which a file was half written", k.kills, unfinished)
}

func TestKilledWhileRunning(t *testing.T) {
	t.Parallel()
	b := newBoards(newHome(t))
	b.check()
	stop := b.subscribe()
	random := seeded()
	for range testenv.Rounds(2, 8) * *times {
		b.postOnAll()
		p := b.startRun()
		time.Sleep(time.Duration(random.Float64() * float64(1500*time.Millisecond)))
		p.signal(os.Kill).exits(-1)
	}
	p := b.startRun()
	await(t, "every notice", b.allPublished)
	p.signal(os.Kill).exits(-1)
	b.check()
	stop()
	b.wantEachNoticeOnce()
}

// A state that was being made, or read back from public/, must not pass for a damaged one.
func TestKilledInTheFirstPass(t *testing.T) {
	b := newBoards(newHome(t))
	k := newKiller(b.home)
	for round := 0; k.kills < testenv.Rounds(4, 30)**times; round++ {
		b.loseState()
		if round%2 == 0 {
			ok(t, os.RemoveAll(b.path("public")))
		}
		k.strike(b.start("check"))
		shown := b.feed("auto")
		b.check()
		if after := b.feed("auto"); shown.ID != "" && after.ID != shown.ID || len(after.Entries) < max(1, len(shown.Entries)) {
			t.Fatalf("a feed went from %+v to %+v", shown, after)
		}
		if round%2 == 0 {
			b.wantEachNoticeOnce()
		}
	}
}

// A kill between a delivery and its record can only repeat that one message.
func TestKilledWhileNotifying(t *testing.T) {
	b := newBoards(newHome(t))
	b.write("pagefeed.toml", b.read("pagefeed.toml")+"[notify.hook]\nwebhook = \""+b.URL+"/hook\"\n")
	var mu sync.Mutex
	var received []string
	b.handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		var message struct{ ID string }
		if json.NewDecoder(r.Body).Decode(&message) == nil {
			mu.Lock()
			defer mu.Unlock()
			received = append(received, message.ID)
		}
	})
	k := newKiller(b.home)
	for k.kills < testenv.Rounds(5, 40)**times {
		b.post("auto")
		k.strike(b.start("check"))
	}
	b.check()
	var want []string
	for _, e := range b.feed("auto").Entries[1:] {
		want = append(want, e.ID)
	}
	mu.Lock()
	defer mu.Unlock()
	if got := slices.Compact(received); !slices.Equal(got, want) {
		t.Errorf("the webhook got\n%s\nwant\n%s", got, want)
	}
}
