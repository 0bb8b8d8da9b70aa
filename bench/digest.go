package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"
)

const (
	feedDelay     = 100 * time.Millisecond
	feedItems     = 20
	digestTime    = 5 * time.Second
	digestSpeedup = 5
)

// digest times the morning's reading: each program knows the feeds from the day
// before, and each feed has gained one item since.
func (b *bench) digest(ctx context.Context) (*table, error) {
	f, err := newFarm(b.pages, maxHosts)
	if err != nil {
		return nil, err
	}
	defer f.close()
	var ourRounds, peerRounds []cost
	for round := range b.rounds {
		progress("digest: round %d of %d", round+1, b.rounds)
		c, err := b.pagefeedDigest(ctx, f)
		if err != nil {
			return nil, err
		}
		ourRounds = append(ourRounds, c)
		if b.alone {
			continue
		}
		if c, err = b.newsboatReload(ctx, f); err != nil {
			return nil, err
		}
		peerRounds = append(peerRounds, c)
	}
	ours := typical(ourRounds)
	t := newTable("Program", "Ready after", "CPU", "Memory")
	t.add("`pagefeed digest`", target(seconds(ours.elapsed), ours.elapsed < digestTime), seconds(ours.cpu), megabytes(ours.memory))
	t.note = fmt.Sprintf("%d feeds of %d items.", b.pages, feedItems)
	if !b.alone {
		peer := typical(peerRounds)
		t.add("newsboat, 10 threads", seconds(peer.elapsed), seconds(peer.cpu), megabytes(peer.memory))
		speedup := ratio(peer.elapsed, ours.elapsed)
		t.note += fmt.Sprintf(" The digest is ready %.1f times sooner (%s).", speedup, target(fmt.Sprint("target: ", digestSpeedup), speedup >= digestSpeedup))
	}
	return t, nil
}

func (b *bench) pagefeedDigest(ctx context.Context, f *farm) (cost, error) {
	p, err := b.newPagefeed(f.urls)
	if err != nil {
		return cost{}, err
	}
	f.serve(slowFeeds(feedItems))
	if _, _, err := p.check(ctx); err != nil {
		return cost{}, err
	}
	f.serve(slowFeeds(feedItems + 1))
	edition, c, err := p.measure(ctx, p.binary, "digest", "--allow-private")
	if err != nil {
		return c, err
	}
	for feed := range f.urls {
		if title := itemTitle(feed, feedItems+1); !strings.Contains(edition, title) {
			return c, fmt.Errorf("the digest lacks %q", title)
		}
	}
	return c, nil
}

func (b *bench) newsboatReload(ctx context.Context, f *farm) (c cost, err error) {
	h, err := b.newHome("urls", strings.Join(f.urls, "\n")+"\n")
	if err != nil {
		return c, err
	}
	if err := os.WriteFile(h.path("config"), []byte("reload-threads 10\n"), 0o600); err != nil {
		return c, err
	}
	for _, newest := range []int{feedItems, feedItems + 1} {
		f.serve(slowFeeds(newest))
		var unread string
		if unread, c, err = h.measure(ctx, "newsboat", "-u", "urls", "-C", "config", "-c", "cache.db", "-x", "reload", "print-unread"); err != nil {
			return c, err
		}
		if want := fmt.Sprint(newest*len(f.urls), " unread"); !strings.HasPrefix(unread, want) {
			return c, fmt.Errorf("newsboat says %q, not %q", unread, want)
		}
	}
	return c, nil
}

func itemTitle(feed, item int) string { return fmt.Sprintf("Notice %d from branch %d.", item, feed) }

// slowFeeds serves feeds of one item every three days, of which item feedItems+1 is today's.
func slowFeeds(newest int) pageHandler {
	today := time.Now().UTC().Truncate(24 * time.Hour)
	summary := strings.Repeat("The reading room has new shelves, longer hours and a quieter corner for maps. ", 6)
	return func(w http.ResponseWriter, r *http.Request, feed int) {
		time.Sleep(feedDelay)
		site := "http://" + r.Host + r.URL.Path
		body := fmt.Appendf(nil, `<?xml version="1.0"?><rss version="2.0"><channel><title>Branch %d</title><link>%s</link><description>Notices</description>`, feed, site)
		for item := newest; item > newest-feedItems; item-- {
			body = fmt.Appendf(body, `<item><title>%s</title><link>%s%d</link><guid>%[2]s%[3]d</guid><pubDate>%s</pubDate><description>&lt;p&gt;%s&lt;/p&gt;</description></item>`,
				itemTitle(feed, item), site, item, today.AddDate(0, 0, 3*(item-feedItems-1)).Format(time.RFC1123Z), summary)
		}
		send(w, "application/rss+xml", append(body, "</channel></rss>"...))
	}
}
