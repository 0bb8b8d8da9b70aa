package editor

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserPicksAListsItemsAndTheirParts(t *testing.T) {
	job := func(name string) string {
		return `<div class="job"><h3><a href="/firm">Example Works</a></h3><b class="role">` + name +
			`</b> <a class="apply" href="/` + name + `">Apply</a> <p><i>3 May 2024</i> <i>9 June 2024</i></p></div>`
	}
	address := newSite(t).put("/jobs", "<!doctype html><title>Jobs</title><h1>Jobs</h1>"+job("Baker")+job("Driver"))
	r, b := newRig(t, "<!-- ours -->\n"), newBrowser(t)
	b.load(200, chromedp.Navigate(r.URL+"/edit/add"))
	b.load(200, chromedp.SendKeys(chromedp.CSS("[name=url]"), address+kb.Enter))

	b.load(200, button("pick"))
	b.point(".role")
	b.do(click("#wider"))
	b.await(`copy.contentDocument.querySelector(".job[data-picked]")`)
	b.load(200, button("item"))
	for _, part := range [][2]string{{"title", ".role"}, {"link", ".apply"}, {"date", "i + i"}} {
		b.load(200, button("pick"))
		b.point(part[1])
		b.load(200, button(part[0]))
	}
	b.want(`document.querySelector('#preview a[href$="/Driver"]').textContent`, "Driver")
	b.load(200, button("save"))
	r.wantList("<!-- ours -->\n* [" + address + ` Jobs item=.job title=.role link=".job > a" date="p > i:nth-of-type(2)" mode=items]` + "\n")
}
