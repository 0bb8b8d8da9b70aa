//go:build linux

package e2e

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"pagefeed/internal/testenv"
)

// pdf returns a page that shows text. pdftotext does without the table of offsets.
func pdf(text, producer string) string {
	content := "BT /F 12 Tf 72 720 Td (" + text + ") Tj ET"
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
5 0 obj <</Producer(%s)>> endobj
trailer <</Size 6/Root 1 0 R/Info 5 0 R>>
%%%%EOF
`, len(content), content, producer)
}

func TestEveryKindOfSourceInOneCheck(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "pdftotext")
	testenv.Program(t, "chromium")
	h := newHome(t)
	h.list("[@/page Page]", "[@/list List mode=items]", "[@/feed Feed]", "[@/api API jq=.events]", "[@/pdf PDF]", "[@/app App render=browser wait=.events]")
	events := []string{"Quiz night returns in May", "Stalls wanted for the spring fair", "The roof is mended at last"}
	// The token stands wherever that kind of source can differ without news.
	pass := func(token, outcome string) {
		t.Helper()
		var list, items string
		for i, event := range slices.Backward(events) {
			list += fmt.Sprintf(`<li><a href="/%d">%s</a>`, i, event)
			items += fmt.Sprintf("<item><guid>%d</guid><title>%s</title></item>", i, event)
		}
		h.page("/page", "<input type=hidden value="+token+"><p>"+strings.Join(events, "<p>"))
		h.page("/list", "<script>/*"+token+"*/</script><ul>"+list+"</ul>")
		h.serve("/feed", "text/html", rssHead+"<generator>"+token+"</generator>"+items+rssTail)
		h.serve("/api", "application/json", string(must(json.Marshal(map[string]any{"events": events, "request": token}))))
		h.serve("/pdf", "application/pdf", pdf(events[len(events)-1], token))
		h.page("/app", `<div id=app data-token=`+token+`></div><script>fetch("/api").then(r => r.json()).then(data => {
			app.innerHTML = "<p>" + data.events.join("<p>"); app.className = "events" })</script>`)
		results := h.check("--timeout", "2m")
		for _, name := range []string{"page", "list", "feed", "api", "pdf", "app"} {
			if results[name].Outcome != outcome {
				t.Fatalf("%s: %v, want %s", name, results[name], outcome)
			}
		}
	}
	pass("one", "started")
	pass("two", "unchanged")
	events = append(events, "Bellringers meet on Friday")
	pass("three", "changed")

	var all feed
	ok(t, xml.Unmarshal([]byte(h.read("public/all.xml")), &all))
	if len(all.Entries) != 6 {
		t.Errorf("all.xml has the entries %s", all.categories())
	}
	for _, e := range all.Entries {
		contains(t, e.Title+e.Content, "Bellringers")
	}
	h.wantWholeFiles()
}

func TestTheDemoServesNewsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	demo := h.start("demo", "--listen", "127.0.0.1:0")
	var address string
	await(t, "its address", func() bool {
		address = regexp.MustCompile(`http://[^/\s]+`).FindString(demo.out.String())
		return address != ""
	})
	await(t, "a change, a price, an item and noise on its first page", func() bool {
		response, err := http.Get(address)
		ok(t, err)
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			t.Fatalf("the first page answered %s", response.Status)
		}
		page := must(goquery.NewDocumentFromReader(response.Body))
		return !slices.ContainsFunc([]string{"#change ins", "#price h3", "#price svg", "#list h3", "#noise .badge"}, func(shown string) bool { return page.Find(shown).Length() == 0 })
	})
	for name, news := range map[string]string{"kettle": "started changed", "library": "started changed", "town_news": "item", "bird_log": "item"} {
		await(t, "news of "+name, func() bool {
			response, err := http.Get(address + "/feeds/" + name + ".xml")
			ok(t, err)
			defer response.Body.Close()
			var f feed
			if response.StatusCode == http.StatusOK {
				ok(t, xml.NewDecoder(response.Body).Decode(&f))
			}
			slices.Reverse(f.Entries)
			return strings.Contains(f.categories(), news)
		})
	}
	demo.signal(os.Interrupt).exits(0)
	if left := must(os.ReadDir(h.dir)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// The grammar's reference cases run where they are checked out beside the repository.
func TestReferenceListsThroughTheProgram(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("../../shared/cases/watchlist.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("../shared/cases/watchlist.json is not there")
	}
	type row struct {
		Feed, URL    string
		Tags, Groups []string // in a case, nil for any
	}
	var cases []struct {
		About, Text string
		Watches     []row
	}
	if err := errors.Join(err, json.Unmarshal(data, &cases)); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	h := newHome(t)
	for _, c := range cases {
		h.write("watchlist.txt", c.Text)
		output := h.succeeds("list", "--json").out.String()
		if !slices.EqualFunc(slices.Collect(strings.Lines(output)), c.Watches, func(line string, want row) bool {
			var got row
			ok(t, json.Unmarshal([]byte(line), &got))
			return got.Feed == want.Feed && got.URL == want.URL &&
				(want.Tags == nil || slices.Equal(got.Tags, want.Tags)) && (want.Groups == nil || slices.Equal(got.Groups, want.Groups))
		}) {
			t.Errorf("%s: got\n%swant %+v", c.About, output, c.Watches)
		}
	}
}
