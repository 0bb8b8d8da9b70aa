package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/html"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/document"
)

// A pass is how the pages behave during one check of them all.
type pass struct {
	name    string
	speedup float64 // the target

	first, validators, nonces bool

	edited int  // how many of each ten pages have gained a paragraph by now
	news   bool // the last of them in this pass
}

var passes = []pass{
	{name: "The first pass", speedup: 1.1, first: true, validators: true},
	{name: "Every page answers 304", speedup: 14, validators: true},
	{name: "The same bytes, no validators", speedup: 14},
	{name: "One page in ten has changed", speedup: 5, edited: 1, news: true},
	{name: "A new nonce in each response", speedup: 8, nonces: true, edited: 1},
	{name: "New nonces, and one page in ten has changed", speedup: 4, nonces: true, edited: 2, news: true},
}

const passMemory = 120e6

func (p pass) outcome(page int) hashstore.Outcome {
	switch {
	case p.first:
		return hashstore.OutcomeStarted
	case p.news && page%10 == p.edited-1:
		return hashstore.OutcomeChanged
	}
	return hashstore.OutcomeUnchanged
}

func announcement(page int) string {
	return fmt.Sprintf("The reading room closes early on Friday while shelf %d is being repaired.", page)
}

// livePage is a real page, cut where a nonce and an edit can go.
type livePage struct{ head, text, rest []byte }

// cutUp cuts after the body's start tag, and after the longest text of the main region, since a new
// paragraph anywhere else would be held for a while. What a page lacks is taken to be at its end.
func cutUp(source []byte) livePage {
	type text struct{ end, length int }
	var texts []text
	at, body := 0, len(source)
	for tokens := html.NewTokenizer(bytes.NewReader(source)); tokens.Next() != html.ErrorToken; {
		at += len(tokens.Raw())
		if at > body && tokens.Raw()[0] != '<' {
			texts = append(texts, text{end: at, length: len(bytes.TrimSpace(tokens.Raw()))})
		} else if name, _ := tokens.TagName(); string(name) == "body" {
			body = min(body, at)
		}
	}
	slices.SortStableFunc(texts, func(a, b text) int { return b.length - a.length })
	for _, t := range texts {
		if page := (livePage{source[:body], source[body:t.end], source[t.end:]}); page.showsEdit() {
			return page
		}
	}
	return livePage{head: source[:body], text: source[body:]}
}

func (l livePage) showsEdit() bool {
	doc, err := filter.Extract(filter.Page{ContentType: htmlType, Body: l.with("", "<p>"+announcement(0)+"</p>")}, filter.Options{})
	return err == nil && slices.ContainsFunc(doc.Blocks, func(b filter.Block) bool { return b.Text == announcement(0) && b.Region == document.Main })
}

func (l livePage) with(nonce, edit string) []byte {
	inserted := fmt.Appendf(nil, `<script nonce="%s">start()</script><input type="hidden" name="token" value="%[1]s">`, nonce)
	return slices.Concat(l.head, inserted, l.text, []byte(edit), l.rest)
}

// passRig is the pages of the passes, and their server.
type passRig struct {
	*farm
	pages []livePage
}

func (b *bench) passes(ctx context.Context) (*table, error) {
	sources, err := readPages(ctx, b.folder, b.pages)
	if err != nil {
		return nil, err
	}
	rig, size := passRig{}, 0
	for _, source := range sources {
		rig.pages, size = append(rig.pages, cutUp(source)), size+len(source)
	}
	if rig.farm, err = newFarm(b.pages, maxHosts); err != nil {
		return nil, err
	}
	defer rig.close()

	costs := make([][2][]cost, len(passes)) // by pass, monitor and round
	for round := range b.rounds {
		monitors, err := b.newMonitors(rig.urls)
		if err != nil {
			return nil, err
		}
		progress("passes: round %d of %d", round+1, b.rounds)
		for i, p := range passes {
			for j, m := range monitors {
				c, err := rig.run(ctx, p, m)
				if err != nil {
					return nil, fmt.Errorf("%s, %s: %w", p.name, m, err)
				}
				costs[i][j] = append(costs[i][j], c)
			}
		}
	}
	t := newTable("Pass", "pagefeed, CPU a page", "urlwatch", "Times less", "Target", "pagefeed, memory", "urlwatch")
	for i, p := range passes {
		t.add(p.row(t, costs[i][0], costs[i][1], b.pages)...)
	}
	t.note = fmt.Sprintf("%d pages of %d KB on average, on %d hosts.", b.pages, size/b.pages/1000, min(b.pages, maxHosts))
	return t, nil
}

func (p pass) row(t *table, ourRounds, peerRounds []cost, pages int) []string {
	ours := typical(ourRounds)
	cpu, memory := millis(ours.cpu/time.Duration(pages)), target(megabytes(ours.memory), ours.memory < passMemory)
	if peerRounds == nil {
		return []string{p.name, cpu, absent, absent, absent, memory, absent}
	}
	peer := typical(peerRounds)
	times, wanted := t.speedup(ours.cpu, peer.cpu, p.speedup)
	return []string{p.name, cpu, millis(peer.cpu / time.Duration(pages)), times, wanted, memory, megabytes(peer.memory)}
}

// run makes one pass, and fails unless the monitor asked for every page and reported just what happened.
func (r passRig) run(ctx context.Context, p pass, m monitor) (cost, error) {
	const etag = `"1"`
	var bodies atomic.Int64
	r.serve(func(w http.ResponseWriter, request *http.Request, page int) {
		if p.validators {
			w.Header().Set("ETag", etag)
			if request.Header.Get("If-None-Match") == etag {
				w.WriteHeader(http.StatusNotModified)
				return
			}
		}
		bodies.Add(1)
		r.sendPage(w, p, page)
	})
	found, c, err := m.check(ctx)
	if err != nil {
		return c, err
	}
	if err := r.expectVisits(); err != nil {
		return c, err
	}
	if p.validators && !p.first && bodies.Load() > 0 {
		return c, fmt.Errorf("%d requests were not conditional", bodies.Load())
	}
	for page := range r.pages {
		if p.outcome(page) != hashstore.OutcomeChanged {
			continue
		}
		if err := expectNews(m, page); err != nil {
			return c, err
		}
	}
	return c, found.expect(r.urls, p.outcome)
}

func (r passRig) sendPage(w http.ResponseWriter, p pass, page int) {
	nonce, edit := "FIXED", ""
	if p.nonces {
		nonce = rand.Text()
	}
	if page%10 < p.edited {
		edit = "<p>" + announcement(page) + "</p>"
	}
	send(w, htmlType, r.pages[page].with(nonce, edit))
}

func expectNews(m monitor, page int) error {
	news, err := m.news(page)
	if err == nil && !strings.Contains(news, announcement(page)) {
		err = fmt.Errorf("the change of page %d was not reported", page)
	}
	return err
}
