//go:build linux

package e2e

import (
	"fmt"
	"testing"

	"pagefeed/internal/testenv"
)

func TestAListOnAPrivateWiki(t *testing.T) {
	h, wiki := newHome(t), testenv.MediaWiki(t)
	wiki.Edit(t, "Team/List", "{{/News}}")
	wiki.Edit(t, "Team/List/News", "* [https://a.test Our news]")
	wiki.Edit(t, "Team/Old list", "#REDIRECT [[Team/List]]")
	list := wiki.URL + "/private/index.php/Team/Old_list"
	contains(t, h.fails("list", "--watchlist", list), "login page", "[auth]")

	h.write("pagefeed.toml", fmt.Sprintf("[auth.wiki]\nurls = [%q]\n[auth.wiki.login]\nurl = %q\nfields = { wpName = %q, wpPassword = %q }\n",
		wiki.URL+"/private/", wiki.LoginPage(), testenv.WikiUser, testenv.WikiPassword))
	contains(t, h.succeeds("list", "--watchlist", list).out.String(), "our_news")
}

// The first release named this group "teampapersour_papers", and this feed "by_annann_lee".
func TestNamesCorrectedForMarkupKeepTheirAddresses(t *testing.T) {
	h := newHome(t)
	h.page("/a", "Open on Mondays")
	h.write("pagefeed.toml", `[notify.old]
		groups = ["teampapersour_papers"]
		command = ["sh", "-c", "cat >> heard"]`)
	h.list("== teampapersour papers ==", "[@/a By AnnAnn Lee]")
	h.check()
	h.page("/a", "Open on Fridays")
	h.list("== [[Team:Papers|Our papers]] ==", "[@/a By [[Ann|Ann Lee]]]")
	h.succeeds("lint")
	h.check()
	for _, file := range []string{"feeds/by_ann_lee", "feeds/by_annann_lee", "groups/our_papers", "groups/teampapersour_papers"} {
		contains(t, h.read("public/"+file+".xml"), "Fridays")
	}
	contains(t, h.read("heard"), "Fridays")
}
