package monitor

import (
	"encoding/json"
	"encoding/xml"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"pagefeed/watch"
)

// checkAnyPages takes a description and two versions of a page all the way to the published files.
func checkAnyPages(t *testing.T, description, before, after string) {
	simulate(t, func(r *rig) {
		lines := []string{"[@/a Auto]", "[@/a Exact mode=exact]", "[@/a Items item=li]"}
		if link, err := watch.Link(r.URL+"/a", strings.ReplaceAll(description, "@", "")); err == nil && !strings.Contains(link, "=") {
			lines = append(lines, link)
		}
		r.list(lines...)
		r.Publish.BaseURL = "https://feeds.example/"
		for _, body := range []string{before, after} {
			r.handle("/a", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) })
			r.pass()
		}
		if strings.Contains(r.log.String(), "panicked") {
			r.Fatal(r.log.String())
		}
		files := []string{"all.xml", "all.rss", "feeds.opml"}
		for _, path := range must(filepath.Glob(filepath.Join(r.Publish.Dir, "feeds", "*"))) {
			files = append(files, filepath.Join("feeds", filepath.Base(path)))
		}
		for _, name := range files {
			if err := xml.Unmarshal([]byte(r.file(name)), new(struct{})); err != nil {
				r.Errorf("%s: %v, for %q, %q, %q", name, err, description, before, after)
			}
		}
		r.want(json.Valid([]byte(r.file("status.json"))), true)
	})
}

func FuzzAnyPagesGiveWellFormedFeeds(f *testing.F) {
	f.Add("A & <b>", "<ul><li>one</ul>", "<ul><li>one<li><a href='\b'>]]>\uFFFE</a></ul>")
	f.Fuzz(checkAnyPages)
}

func TestAwkwardTextInEverySourceGivesWellFormedFeeds(t *testing.T) {
	pieces := strings.Split("word | |\x00|\b|\uFFFE|\uFFFF|\xff|\xed\xa0\x80|\u202e|&#8;|&#xD800;|&|<|]]>|<!--|<![CDATA[|\"|'|\\u0008|\\ud800|\n|</entry>|%", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for _, source := range []string{
		"<title>§</title><ul><li><a href='/§'>First §</a><img src='§' alt='§'><li>§</ul>",
		`<rss version="2.0"><channel><title>§</title><item><guid>§</guid><title>a§</title><link>https://a.example/§</link><author>§</author>` +
			`<description>§</description><enclosure url="https://a.example/§" type="§"/></item></channel></rss>`,
		`{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "a§", "title": "§", "content_html": "§"}]}`,
		`{"§": ["§"]}`, `<?xml version="1.0"?><x y="§">§</x>`, "Notes\n§\nhttps://a.example/§",
	} {
		for range 8 {
			fill := func(text string) string {
				for strings.Contains(text, "§") {
					text = strings.Replace(text, "§", pieces[random.IntN(len(pieces))]+pieces[random.IntN(len(pieces))], 1)
				}
				return text
			}
			checkAnyPages(t, fill("Hall §"), fill(source), fill(source))
		}
	}
}
