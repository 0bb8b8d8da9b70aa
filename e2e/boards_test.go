//go:build linux

package e2e

import (
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// boards are pages of each kind that gain notices. Every notice has a word of
// its own, so it can be counted in the feeds however the checks fall.
type boards struct {
	*home
	random  *rand.Rand
	mu      sync.Mutex
	notices map[string][]string // by feed, oldest first
}

var boardNames = []string{"auto", "text", "items", "rss", "json"}

// firstNotices are there from the start, and so are no news.
const firstNotices = 4

func newBoards(h *home) *boards {
	b := &boards{home: h, random: seeded(), notices: map[string][]string{}}
	h.write("pagefeed.toml", "entries = 100000\nkeep = 100000\nbase-url = \"https://feeds.example/\"\n")
	h.list("== Boards ==", "[@/auto Auto]", "[@/text Text mode=text]", "[@/items Items item=li]", "[@/rss RSS]", "[@/json JSON]")
	for _, name := range boardNames {
		for range firstNotices {
			b.post(name)
		}
		h.handle("/"+name, func(w http.ResponseWriter, r *http.Request) {
			body := b.render(name)
			tag := fmt.Sprintf(`"%d"`, crc32.ChecksumIEEE([]byte(body)))
			if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			_, _ = io.WriteString(w, body) // pagefeed may have been killed
		})
	}
	return b
}

func (b *boards) post(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	word := "notice"
	for range 4 {
		word += string("bdfgklmnprst"[b.random.IntN(12)]) + string("aeiou"[b.random.IntN(5)])
	}
	b.notices[name] = append(b.notices[name], word)
}

func (b *boards) postOnAll() {
	for _, name := range boardNames {
		b.post(name)
	}
}

func (b *boards) render(name string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	each := func(format string) string {
		var text strings.Builder
		for _, word := range b.notices[name] {
			fmt.Fprintf(&text, format, word)
		}
		return text.String()
	}
	switch name {
	case "items":
		return page("<ul>" + each(`<li><a href="/%s">%[1]s</a>`))
	case "rss":
		return `<rss version="2.0"><channel><title>Hall</title>` + each("<item><title>%s</title><guid>%[1]s</guid></item>") + "</channel></rss>"
	case "json":
		return "{" + each(`"%s":"open",`) + `"hall":"green"}`
	}
	return page(each("<p>Read the %s today.</p>"))
}

var (
	noticeWord = regexp.MustCompile(`notice[a-z]{8}`)
	addedLine  = regexp.MustCompile(`(?s)<p[^>]*>(?:<[^>]+>)*\+.*?</p>`)
)

// mentions counts for each notice the entries that report it as new.
func (b *boards) mentions(name string) map[string]int {
	counts := map[string]int{}
	for _, e := range b.feed(name).Entries {
		news := e.Title
		if e.Category.Term != "item" {
			news = strings.Join(addedLine.FindAllString(e.Content, -1), "")
		}
		for _, word := range noticeWord.FindAllString(news, -1) {
			counts[word]++
		}
	}
	return counts
}

func (b *boards) allPublished() bool {
	for name, notices := range b.notices {
		if b.mentions(name)[notices[len(notices)-1]] == 0 {
			return false
		}
	}
	return true
}

func (b *boards) wantEachNoticeOnce() {
	b.t.Helper()
	for name, notices := range b.notices {
		counts := b.mentions(name)
		for i, word := range notices {
			if counts[word] > 1 || counts[word] == 0 && i >= firstNotices {
				b.t.Errorf("%s: %s, number %d of %d, is published %d times", name, word, i+1, len(notices), counts[word])
			}
		}
		if got := b.feed(name).categories(); strings.Count(got, "started") != 1 || strings.Contains(got, "failing") {
			b.t.Errorf("%s has the entries %s", name, got)
		}
	}
	b.wantWholeFiles()
}
