package editor

import (
	"context"
	"net/url"
	"os"
	"strings"
	"testing"

	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/watch"
)

func TestAddAPage(t *testing.T) {
	s := newSite(t)
	address := s.put("/kettle", shop("44.90", "Ships today"))
	r := newRig(t, "Our list.\n\n== Shopping ignore=.note ==\n<!-- keep this -->\n")

	preview := r.open("/edit").follow("Add a page").press("Preview", "url", address, "group", "Shopping").
		want(200, "#compared", "44.90").want(200, "#left-out", "Kitchen").want(200, "#preview", s.URL+"/offers.xml")
	if compared := preview.text("#compared"); strings.Contains(compared, "Ships today") || strings.Contains(compared, "Kitchen") {
		t.Errorf("the heading's ignore= or the navigation is compared: %s", compared)
	}
	saved := preview.press("Save").want(200, "main", "Saved.", "not checked yet")
	list := "Our list.\n\n== Shopping ignore=.note ==\n<!-- keep this -->\n* [" + address + " Steel kettle]\n"
	r.wantList(list)
	if got := saved.Find("#feed").AttrOr("value", ""); got != r.URL+"/feeds/steel_kettle.xml" {
		t.Errorf("the feed's address is %q", got)
	}
	saved.press("Check now").want(200, "#outcome", "started")

	preview.press("Preview").want(200, "#preview", "already on the list, at line 5").press("Save").want(200, "main", "Saved.")
	r.wantList(list)
}

func TestPreviewOfItemsAndOfAnOfferedFeed(t *testing.T) {
	s := newSite(t)
	s.put("/offers.xml", `<feed xmlns="http://www.w3.org/2005/Atom"><title>Offers</title><entry><id>1</id><title>Toasters halved</title></entry></feed>`)
	add := newRig(t, "").open("/edit/add")
	preview := add.press("Preview", "url", s.put("/kettle", shop("1", "")), "more", "item=.review").want(200, "#items", "Boils quickly", "A little loud")
	feed := preview.press("Watch that instead").want(200, "#items", "Toasters halved")
	feed.press("Pick a part…").want(422, "[role=alert]", "Only HTML pages")
	add.press("Preview", "url", s.URL+"/kettle", "select", ".gone").want(200, "[role=alert]", "A check would fail", "matches nothing")
	add.press("Preview", "url", s.URL+"/missing").want(200, "[role=alert]", "404")
}

func TestOnlyAGuardedPostDownloads(t *testing.T) {
	s := newSite(t)
	address := s.put("/", shop("1", ""))
	guarded := fetch.New(fetch.Options{})
	defer guarded.Close()
	r := newRig(t, "", func(o *Options) {
		o.Preview = func(ctx context.Context, w watch.Watch) (check.Preview, error) {
			return check.Look(ctx, guarded, w)
		}
	})
	add := r.open("/edit/add?do=preview&more=auth%3Dintranet&title=A+page&url=" + url.QueryEscape(address))
	if add.value("url") != address || add.value("title") != "A page" || add.value("more") != "" {
		t.Errorf("the bookmarklet's form has %q, %q and %q", add.value("url"), add.value("title"), add.value("more"))
	}
	add.press("Preview").want(200, "[role=alert]", "--allow-private")
	add.press("Pick a part…").want(422, "[role=alert]", "--allow-private")
	if n := len(s.requests()); n > 0 {
		t.Errorf("a private address got %d requests", n)
	}
}

func TestBadFieldsAreNamedAndKept(t *testing.T) {
	r := newRig(t, "")
	for _, c := range []struct{ name, field, value, want string }{
		{"scheme", "url", "ftp://example.org/", "not a web address"},
		{"selector", "select", "div[", "not a CSS selector"},
		{"interval", "every", "often", "every="},
		{"unknown option", "more", "selct=p", "not an option"},
		{"stray word", "more", "nolinks please", `"please" is neither`},
		{"open quote", "more", `when="in stock`, "when="},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := r.open("/edit/add?url=example.org").press("Save", c.field, c.value).want(422, "[role=alert]", c.want)
			if got.value(c.field) != c.value {
				t.Errorf("the field came back as %q", got.value(c.field))
			}
		})
	}
	r.wantList("")
}

func TestANameStaysText(t *testing.T) {
	const name = `<b>A]</b> nolinks [https://example.net/ auth=x] <!--`
	r := newRig(t, "")
	saved := r.open("/edit/add").press("Save", "url", "example.org/a b", "title", name, "select", `a[href$=".pdf"]`, "group", "x == every=1s").want(200, "h1", name)
	list := watch.Parse(r.list(), watch.ParseOptions{})
	if len(list.Watches) != 1 || list.Watches[0].URL != "https://example.org/a%20b" || list.Watches[0].Schedules[0].Every != 0 {
		t.Fatalf("the list is %s", r.list())
	}
	if saved.value("title") != name || saved.value("select") != `a[href$=".pdf"]` || saved.value("more") != "" {
		t.Errorf("the form has %q, %q and %q", saved.value("title"), saved.value("select"), saved.value("more"))
	}
	saved.follow("Watches").want(200, ".name", name)
}

func TestEditOneWatch(t *testing.T) {
	around := func(link string) string {
		return "Prose.\r\n== Papers every=6h ignore=.ad ==\r\n*   " + link + "  <!-- why -->\r\n* [https://example.org/b Other]\r\n"
	}
	written := `[https://example.org/a NOHTML  Lab when="a b" select=main]`
	r := newRig(t, around(written))
	form := r.open("/edit/").follow("Lab").press("Save").want(200, "main", "Saved.")
	r.wantList(around(written))
	form = form.press("Save", "title", "Lab news", "ignore", ".x\n\n.y z").want(200, "h1", "Lab news")
	r.wantList(around(`[https://example.org/a Lab news nohtml when="a b" select=main ignore=.x ignore=".y z"]`))
	form.press("Remove…").press("Remove it").want(200, "main", "off the list", "1 watch")
	if list := r.list(); strings.Contains(list, "Lab") || !strings.Contains(list, "<!-- why -->") {
		t.Errorf("the list is %s", list)
	}
	r.open(form.url.RequestURI()).want(404, "main", "not on the list")
}

func TestAWatchOfSeveralLinks(t *testing.T) {
	r := newRig(t, "== Day every=1h ==\n[https://example.org/a Same]\n[https://example.org/b Mixed]\n"+
		"== Night every=6h ==\nhttps://example.org/c Bare\n[https://example.org/a Same]\n[https://example.org/b Mixed every=2h]\n")
	r.open("/edit/").follow("Mixed").want(200, "main", "also written as").press("Save", "more", "nolinks", "every", "3h").want(200, "main", "Saved.")
	r.open("/edit/").follow("Same").press("Save", "select", "main").want(200, "main", "Saved.")
	r.open("/edit/").follow("Bare").press("Save", "mode", "text").want(200, "main", "Saved.")
	r.wantList("== Day every=1h ==\n[https://example.org/a Same select=main]\n[https://example.org/b Mixed nolinks every=3h]\n" +
		"== Night every=6h ==\n[https://example.org/c Bare mode=text]\n[https://example.org/a Same select=main]\n[https://example.org/b Mixed every=2h nolinks]\n")
}

func TestTwoPeopleEditOneWatch(t *testing.T) {
	r := newRig(t, "[https://example.org/a Lab]\n")
	form := r.open("/edit/").follow("Lab")
	r.write("Prose\n[https://example.org/a Lab every=2h]\n")
	form.press("Remove…").press("Remove it").want(409, "#conflict", "every=2h")
	form = form.press("Save", "every", "3h").want(409, "#conflict", "every=2h", "You both changed: every=")
	r.wantList("Prose\n[https://example.org/a Lab every=2h]\n")

	r.write("More prose\n[https://example.org/a Lab select=main every=2h]\n")
	form = form.press("Save").want(200, "main", "Saved.")
	r.wantList("More prose\n[https://example.org/a Lab select=main every=3h]\n")

	r.write("")
	form.press("Save", "title", "Mine").want(409, "#conflict", "removed").press("Save").want(200, "h1", "Mine")
	r.wantList("* [https://example.org/a Mine select=main every=3h]\n")
}

func TestReadOnlyLists(t *testing.T) {
	const list = "[https://example.org/a Lab]\n"
	r := newRig(t, "", func(o *Options) {
		o.List.Source = watch.Source{Location: "https://wiki.example.org/list.txt", Download: func(_ context.Context, address string) (document.Page, error) {
			return document.Page{URL: address, ContentType: "text/plain", Body: []byte(list)}, nil
		}}
	})
	for _, screen := range []shown{r.open("/edit/"), r.open("/edit/text"), r.open("/edit/").follow("Try a page"), r.open("/edit/").follow("Lab")} {
		if screen.want(200, "#read-only", "on the web").Find("[value=save], [value=remove]").Length() > 0 {
			t.Errorf("%s offers to save", screen.url)
		}
		screen.want(200, `#read-only a[href="https://wiki.example.org/list.txt"]`, "Open the list")
	}
	for _, location := range []string{"https://wiki.example.org/list?token=hunter2", "https://me:hunter2@wiki.example.org/list", "list.txt"} {
		if page := (&editor{Options: Options{List: &edit.List{Source: watch.Source{Location: location}}}}).listPage(); page != "" {
			t.Errorf("the editor links to %s", page)
		}
	}
}

func TestAListThatCannotBeWrittenKeepsWhatWasTyped(t *testing.T) {
	r := newRig(t, "")
	text, add := r.open("/edit/text"), r.open("/edit/add")
	must(t, os.Remove(r.options.List.Source.Location))
	must(t, os.Mkdir(r.options.List.Source.Location, 0o755))
	text.press("Save", "text", "Typed").want(422, "#read-only", "Cannot write").want(422, "textarea", "Typed")
	if got := add.press("Save", "url", "example.org").want(422, "[role=alert]", "Cannot write").value("url"); got != "example.org" {
		t.Errorf("the address came back as %q", got)
	}
}
