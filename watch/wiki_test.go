package watch_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/watch"
)

const wikiList = "<!-- ours -->\n# [https://a.test A]\n"

// serveWiki answers as MediaWiki does, in each of its styles of address.
func serveWiki(w http.ResponseWriter, r *http.Request) {
	title := r.URL.Query().Get("title")
	for _, prefix := range []string{"/wiki/", "/w/index.php/", "/"} {
		if rest, ok := strings.CutPrefix(r.URL.Path, prefix); ok {
			title = cmp.Or(title, rest)
		}
	}
	source, exists := map[string]string{
		"List":             wikiList,
		"Team:Our_list/Q?": wikiList,
		"Blank":            "",
		"Old":              "#redirect [[Team:Our list/Q?#Top]]\n[[Category:Moved]]",
		"Alt/Seite":        "#WEITERLEITUNG [[Old]]",
		"Loop":             "#REDIRECT [[Loop]]",
	}[title]
	switch {
	case title == "list.txt" && r.URL.RawQuery == "sig=1":
		fmt.Fprint(w, wikiList) // sniffed as HTML, for its comment
	case title == "Fragment":
		fmt.Fprint(w, "<div>Please log in</div>")
	case title == "Private" || exists && r.URL.Query().Get("action") != "raw":
		fmt.Fprint(w, "<!DOCTYPE html>\n<title>Log in</title>[https://help.test Help]")
	case exists:
		w.Header().Set("Content-Type", "text/x-wiki; charset=UTF-8")
		fmt.Fprint(w, source)
	default:
		http.NotFound(w, r)
	}
}

func TestWiki(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serveWiki))
	defer server.Close()
	download := func(_ context.Context, url string) (filter.Page, error) {
		response, err := server.Client().Get(url)
		if err != nil {
			return filter.Page{}, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return filter.Page{}, errors.New(response.Status)
		}
		body, err := io.ReadAll(response.Body)
		return filter.Page{ContentType: response.Header.Get("Content-Type"), Body: body, Cut: strings.Contains(url, "cut=1")}, err
	}
	for _, c := range []struct{ name, path, want, wantErr string }{
		{"article", "/wiki/List#Top", wikiList, ""},
		{"script", "/w/index.php?title=List&action=edit", wikiList, ""},
		{"script with a path", "/w/index.php/List", wikiList, ""},
		{"article at the root", "/List", wikiList, ""},
		{"raw text", "/list.txt?sig=1", wikiList, ""},
		{"blank", "/wiki/Blank", "", ""},
		{"redirects", "/wiki/Alt/Seite", wikiList, ""},
		{"redirect by script", "/w/index.php?title=Old", wikiList, ""},
		{"redirect at the root", "/Old", wikiList, ""},
		{"redirect loop", "/wiki/Loop", "", "loop"},
		{"login page", "/wiki/Private", "", "login page"},
		{"login page without a doctype", "/Fragment", "", "login page"},
		{"missing", "/wiki/Gone", "", "404"},
		{"cut short", "/wiki/List?cut=1", "", "--max-size"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := watch.Source{Location: server.URL + c.path, Download: download}.Text(t.Context())
			if got != c.want || (err == nil) != (c.wantErr == "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
				t.Errorf("got %q, %v; want %q, %q", got, err, c.want, c.wantErr)
			}
		})
	}
}
