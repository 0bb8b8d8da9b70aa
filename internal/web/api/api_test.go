package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/internal/monitor"
	"pagefeed/internal/report"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web"
	"pagefeed/publish"
	"pagefeed/watch"
)

const token = "for-tests-only"

// rig is pagefeed as `run --listen` wires it, without the schedule, and a page to watch.
type rig struct {
	*testing.T
	api, path string
	page      string
	price     atomic.Value
	asked     atomic.Int64
}

func newRig(t *testing.T, list string, adjust ...func(*Options, *fetch.Options)) *rig {
	dir := t.TempDir()
	r := &rig{T: t, path: filepath.Join(dir, "watchlist.txt")}
	r.price.Store("44.90")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		r.asked.Add(1)
		fmt.Fprintf(w, `<!doctype html><title>Kettle</title><p>A kettle of steel.<p class="price">%s`, r.price.Load())
	}))
	t.Cleanup(site.Close)
	store, err := hashstore.Open(t.Context(), filepath.Join(dir, "state.db"))
	r.must(err)
	t.Cleanup(func() { r.must(store.Close()) })
	r.must(os.WriteFile(r.path, []byte(list), 0o644))

	o := Options{Token: token, Store: store, List: &edit.List{Source: watch.Source{Location: r.path}, Store: store}}
	fetching := fetch.Options{AllowPrivate: true}
	for _, each := range adjust {
		each(&o, &fetching)
	}
	client := fetch.New(fetching)
	t.Cleanup(client.Close)
	m := monitor.New(monitor.Options{
		Store: store, Source: o.List.Source, ReadList: o.List.Read, Client: client, KeepVersions: 10, Publish: publish.Options{Dir: filepath.Join(dir, "public")},
	})
	o.List.Reload, o.CheckNow = m.Reload, m.CheckNow
	o.Preview = func(ctx context.Context, w watch.Watch) (check.Preview, error) { return check.Look(ctx, client, w) }
	r.must(m.Reload(t.Context()))
	server := httptest.NewServer(web.Handler(web.Options{Store: store, Dir: m.Publish.Dir, API: New(o)}))
	t.Cleanup(server.Close)
	r.api, r.page = server.URL, site.URL+"/"
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) wantList(want string) {
	r.Helper()
	if got, err := os.ReadFile(r.path); err != nil || string(got) != want {
		r.Fatalf("the list is\n%s\nwant\n%s", got, want)
	}
}

// send makes a request such as "PATCH /watches/1 {...}" as curl would, in which PAGE is the page's address.
func (r *rig) send(authorization, line string) (status int, body string) {
	r.Helper()
	words := append(strings.SplitN(strings.ReplaceAll(line, "PAGE", r.page), " ", 3), "")
	request, err := http.NewRequest(words[0], r.api+root+strings.TrimPrefix(words[1], root), strings.NewReader(words[2]))
	r.must(err)
	request.Header = http.Header{"Authorization": {authorization}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	r.must(err)
	return response.StatusCode, string(data)
}

func (r *rig) want(wantStatus int, phrase, line string) string {
	r.Helper()
	status, body := r.send("Bearer "+token, line)
	if status != wantStatus || !strings.Contains(body, phrase) {
		r.Fatalf("%.200s gave %d %s\nwant %d and %q", line, status, body, wantStatus, phrase)
	}
	return body
}

func call[T any](r *rig, status int, format string, args ...any) (answer T) {
	r.Helper()
	r.must(json.Unmarshal([]byte(r.want(status, "", fmt.Sprintf(format, args...))), &answer))
	return answer
}

func TestTheLifeOfAWatch(t *testing.T) {
	const before, after = "Our list.  <!-- keep -->\r\n\r\n== Shopping every=2h ==\r\n*   [https://a.test   Other NOHTML]\r\n", "\r\n== Papers ==\r\nNone yet."
	r := newRig(t, before+after)
	const add = `POST /watches {"url": "PAGE", "description": "Kettle select=.price", "group": "shopping"}`
	w := call[ListedWatch](r, 201, add)
	r.wantList(before + "* [" + r.page + " Kettle select=.price]\r\n" + after)
	if again := call[ListedWatch](r, 200, add); again.ID != w.ID || w.Feed != "kettle" || w.Group != "Shopping" || w.Groups[0] != "shopping" {
		t.Errorf("added %+v, and then %+v", w, again)
	}
	at := fmt.Sprint("/watches/", w.ID)
	r.want(200, `"outcome":"started"`, "POST "+at+"/check")
	started := call[entryPage](r, 200, "GET /entries")
	r.price.Store("38.50")

	r.want(200, `"description":"Steel kettle select=.price"`, `PATCH `+at+` {"title": "Steel kettle", "url": "PAGE?new"}`)
	r.want(200, `"outcome":"changed"`, "POST "+at+"/check")
	news := call[entryPage](r, 200, "GET /entries?after=%d", started.Next).Entries
	if len(started.Entries) != 1 || len(news) != 1 || news[0].WatchID != w.ID || news[0].Feed != "steel_kettle" || !strings.Contains(news[0].Title, "44.90 → 38.50") {
		t.Errorf("the log has %+v, and then %+v", started, news)
	}
	versions := call[versionPage](r, 200, "GET %s/versions", at).Versions
	r.want(200, `"text":"44.90\n"`, "GET "+versions[0].TextURL)
	r.want(200, `"text":"- 44.90\n+ 38.50\n"`, "GET "+versions[1].DiffURL)
	r.want(404, "version 9 is not kept", "GET "+at+"/versions/9")
	r.want(422, "names no version", "GET "+at+"/diff?from=lately")

	r.want(200, fmt.Sprintf(`"id":%d`, w.ID), `PATCH `+at+` {"description": "Pot nolinks", "group": "Papers"}`)
	r.wantList(before + after + "\r\n* [" + r.page + "?new Pot nolinks]\r\n")
	r.want(200, `"groups":["shopping"]`, `PATCH `+at+` {"group": "Shopping"}`)
	r.want(204, "", "DELETE "+at)
	r.wantList(before + after + "\r\n")
	r.want(404, "not on the list", "GET "+at)
}

func TestAddingAListedLinkWithoutItsGroupAddsNothing(t *testing.T) {
	const list = "== Town every=6h ==\n* [https://a.test Pool nohtml]\n"
	r := newRig(t, list)
	r.want(200, `"group":"Town"`, `POST /watches {"url": "https://a.test", "title": "Pool", "description": "nohtml"}`)
	r.wantList(list)
}

func TestADescriptionReadsBack(t *testing.T) {
	r := newRig(t, `[https://a.test A &#93; &#110;ohtml size&#61;9 &amp;lt; when="a &#34; b" select="a[href]" mask="&amp;amp;"]`)
	w := call[watchPage](r, 200, "GET /watches").Watches[0]
	written, _ := os.ReadFile(r.path)
	description, _ := json.Marshal(w.Description)
	r.want(200, "", fmt.Sprintf(`PATCH /watches/%d {"description": %s}`, w.ID, description))
	r.wantList(string(written))
}

func TestListsArePaged(t *testing.T) {
	r := newRig(t, "[https://a.test A] [https://b.test B] [https://c.test C]")
	first := call[watchPage](r, 200, "GET /watches?limit=2")
	second := call[watchPage](r, 200, "GET /watches?limit=2&after=%d", first.Next)
	if len(first.Watches) != 2 || !first.More || len(second.Watches) != 1 || second.More || second.Watches[0].Feed != "c" {
		t.Errorf("got %+v and %+v", first, second)
	}
	r.want(200, `{"entries":[],"next":7,"more":false}`, "GET /entries?after=7")
}

func TestBadInputIsNamed(t *testing.T) {
	const list = "[https://a.test A]\n[https://b.test B]\n"
	r := newRig(t, list)
	at := fmt.Sprint("/watches/", call[watchPage](r, 200, "GET /watches").Watches[0].ID)
	for _, c := range []struct {
		status         int
		cause, request string
	}{
		{400, "body is required", `POST /watches`},
		{400, "unexpected end", `POST /watches {"url": `},
		{422, "url", `POST /watches {}`},
		{422, "expected string", `POST /watches {"url": 5}`},
		{422, "body.name", `POST /watches {"url": "https://c.test", "name": "C"}`},
		{422, "not a web address", `POST /watches {"url": "file:///etc/hosts"}`},
		{422, "did you mean select=", `POST /watches {"url": "https://c.test", "description": "selct=p"}`},
		{422, "every=", `PATCH ` + at + ` {"description": "A every=often"}`},
		{422, "not closed", `PATCH ` + at + ` {"description": "A when=\"x"}`},
		{422, "another watch", `PATCH ` + at + ` {"url": "https://b.test", "title": "B"}`},
		{413, "too large", `POST /watches {"url": "` + strings.Repeat("a", 1<<20) + `"}`},
		{422, "path.id", `GET /watches/a`},
		{404, "not on the list", `DELETE /watches/5`},
		{404, "not on the list", `PATCH /watches/0 {"url": "https://c.test"}`},
		{404, "no version", `GET ` + at + `/versions/1`},
		{422, "query.from", `GET ` + at + `/diff`},
		{422, "query.limit", `GET /entries?limit=5000`},
		{422, "query.feed", `GET /entries?feed=a`},
		{404, "openapi.json", `GET /feeds`},
		{405, "openapi.json", `PUT ` + at},
		{422, "query.after", `GET /entries?after=-1`},
	} {
		r.want(c.status, c.cause, c.request)
	}
	r.wantList(list)
}

func TestTextStaysText(t *testing.T) {
	r := newRig(t, "")
	w := call[ListedWatch](r, 201, `POST /watches {"url": "https://a.test/]", "description": "A]\n== B ==\n[https://b.test <!--", "group": "G == every=1s\n[https://c.test]"}`)
	if all := call[watchPage](r, 200, "GET /watches").Watches; len(all) != 1 || w.Title != "A] == B == [https://b.test <!--" || w.Group != "G == every=1s [https://c.test]" {
		t.Errorf("got %+v", all)
	}
}

func TestABadLineCanBeCorrected(t *testing.T) {
	r := newRig(t, "[https://a.test A]\n")
	at := fmt.Sprint("/watches/", call[watchPage](r, 200, "GET /watches").Watches[0].ID)
	r.must(os.WriteFile(r.path, []byte("[https://a.test A every=often]\n"), 0o644))
	r.want(201, "", `POST /watches {"url": "https://b.test"}`) // and so reloads
	r.want(200, `"problems":["every=`, "GET "+at)
	r.want(409, "has an error", "POST "+at+"/check")
	r.want(200, `"health":"waiting"`, `PATCH `+at+` {"description": "A every=2h"}`)
}

func TestTheTokenIsNeeded(t *testing.T) {
	on, off := newRig(t, ""), newRig(t, "", func(o *Options, _ *fetch.Options) { o.Token = "" })
	for _, authorization := range []string{"", "Bearer", "Bearer ", "Bearer wrong", "Basic " + token, token, "Bearer " + token + "x"} {
		for _, request := range []string{"GET /watches", "GET /openapi.json", `POST /watches {"url": "PAGE"}`} {
			if status, body := on.send(authorization, request); status != 401 {
				t.Errorf("%s with %q gave %d %s", request, authorization, status, body)
			}
			if status, body := off.send(authorization, request); status != 404 || !strings.Contains(body, "PAGEFEED_API_TOKEN") {
				t.Errorf("while it is off, %s with %q gave %d %s", request, authorization, status, body)
			}
		}
	}
	on.wantList("")
}

func TestPreview(t *testing.T) {
	r := newRig(t, "== Shop select=.price ==\n")
	if p := call[report.Preview](r, 200, `POST /preview {"url": "PAGE", "group": "Shop"}`); p.Title != "Kettle" || strings.Join(p.Lines, "|") != "44.90" {
		t.Errorf("got %+v", p)
	}
	r.want(422, "matches nothing", `POST /preview {"url": "PAGE", "description": "select=.gone"}`)
	r.wantList("== Shop select=.price ==\n")
}

func TestTheAddressGuardHolds(t *testing.T) {
	r := newRig(t, "", func(_ *Options, o *fetch.Options) { o.AllowPrivate = false })
	r.want(422, "--allow-private", `POST /preview {"url": "PAGE"}`)
	r.want(200, "--allow-private", fmt.Sprintf("POST /watches/%d/check", call[ListedWatch](r, 201, `POST /watches {"url": "PAGE"}`).ID))
	if n := r.asked.Load(); n > 0 {
		t.Errorf("a private address got %d requests", n)
	}
}

func TestAListOnTheWebIsReadOnly(t *testing.T) {
	r := newRig(t, "", func(o *Options, _ *fetch.Options) {
		o.List.Source = watch.Source{Location: "https://wiki.test/list.txt", Download: func(context.Context, string) (document.Page, error) {
			return document.Page{Body: []byte("[https://a.test A]")}, nil
		}}
	})
	at := fmt.Sprint("/watches/", call[watchPage](r, 200, "GET /watches").Watches[0].ID)
	for _, request := range []string{`POST /watches {"url": "PAGE"}`, "PATCH " + at + ` {"title": "B"}`, "DELETE " + at} {
		r.want(403, "edit it there", request)
	}
	r.want(200, "44.90", `POST /preview {"url": "PAGE"}`)
}

func TestTheDescriptionHasTheFieldsOfAnAnswer(t *testing.T) {
	r := newRig(t, "")
	described := call[struct {
		Paths      map[string]json.RawMessage
		Components struct {
			Schemas map[string]struct{ Properties map[string]json.RawMessage }
		}
	}](r, 200, "GET /openapi.json")
	w := call[ListedWatch](r, 201, `POST /watches {"url": "PAGE"}`)
	for field := range call[map[string]json.RawMessage](r, 200, "POST /watches/%d/check", w.ID) {
		if described.Components.Schemas["CheckedWatch"].Properties[field] == nil {
			t.Errorf("%s is not described", field)
		}
	}
	if described.Paths["/watches/{id}/versions"] == nil {
		t.Errorf("the paths are %s", described.Paths)
	}
}

func TestEditsAtOnceKeepEachWatch(t *testing.T) {
	const people, edits = 4, 5
	var list, want string
	for i := range people {
		list += fmt.Sprintf("== Group %d ==\n* [https://%[1]d.test Page %[1]d nohtml] <!-- %[1]d -->\n", i)
		want += fmt.Sprintf("== Group %d ==\n* [https://%[1]d.test/%d Page %[1]d %d nohtml] <!-- %[1]d -->\n", i, edits-1)
	}
	r := newRig(t, list)
	var all sync.WaitGroup
	for i, w := range call[watchPage](r, 200, "GET /watches").Watches {
		all.Go(func() {
			for n := range edits {
				request := fmt.Sprintf(`PATCH /watches/%d {"url": "https://%d.test/%d", "title": "Page %[2]d %d"}`, w.ID, i, n)
				if _, body := r.send("Bearer "+token, request); !strings.Contains(body, fmt.Sprintf(`"id":%d`, w.ID)) {
					t.Errorf("%s gave %s", request, body)
				}
			}
		})
	}
	all.Wait()
	r.wantList(want)
}
