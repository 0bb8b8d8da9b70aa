//go:build linux

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// frontPage has a lead story, which the finder of release 1 did not see, above a list of cards.
func frontPage(lead string, others ...string) string {
	link := func(title string) string {
		return fmt.Sprintf(`<a href="/news/%s">%s</a>`, strings.ToLower(strings.ReplaceAll(title, " ", "-")), title)
	}
	markup := `<!doctype html><title>Town</title><main><section><img src="lead.jpg"><h1>` + link(lead) + `</h1><p>Our main story.</p></section><ul>`
	for _, title := range others {
		markup += "<li><h3>" + link(title) + "</h3><p>From our reporter.</p>"
	}
	return markup + "</ul></main>"
}

// The fixture is what release 1 stored of frontPage(oldLead, townEvents...), with a first entry and one for each card.
func TestUpgradeReportsNothingThatWasOnTheList(t *testing.T) {
	t.Parallel()
	const oldLead, choir = "The bridge will be rebuilt", "A choir is being founded"
	for name, c := range map[string]struct{ page, news string }{
		"the same page":       {frontPage(oldLead, townEvents...), ""},
		"a new card":          {frontPage(oldLead, append([]string{choir}, townEvents...)...), choir},
		"the lead moves down": {frontPage(choir, append([]string{oldLead}, townEvents...)...), choir},
	} {
		t.Run(name, func(t *testing.T) {
			h := newTown(t)
			ok(t, os.CopyFS(h.dir, os.DirFS("testdata/front-page")))
			h.serve("/front", "text/html", c.page)
			contains(t, h.succeeds("preview", "http://town.example/front", "mode=items").out.String(), oldLead)
			h.check()
			h.check()
			var news []string
			for _, e := range h.feed("front").Entries[1+len(townEvents):] {
				news = append(news, e.Title)
			}
			if got := strings.Join(news, ", "); got != c.news {
				t.Errorf("the news is %q, want %q", got, c.news)
			}
		})
	}
}
