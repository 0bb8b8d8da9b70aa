package editor

import (
	"strings"
	"testing"
)

func product(price string) string {
	return `<title>Kettle</title><h1>Kettle</h1><p class="price">` + price + `</p><button>Add to basket</button>`
}

func TestAProductStartsAsAPrice(t *testing.T) {
	s := newSite(t)
	address := s.put("/kettle", product("$44.90"))
	r := newRig(t, "")
	preview := r.open("/edit/add").press("Preview", "url", address, "more", "below=40").want(200, "#preview", "$44.90 is not below 40")
	if undone := preview.press("Preview", "mode", ""); strings.Contains(undone.text("#link"), "mode=") {
		t.Error("the suggestion cannot be undone")
	}
	saved := preview.press("Save")
	r.wantList("* [" + address + " Kettle below=40 mode=price]\n")
	saved.press("Check now")
	s.put("/kettle", product("$42.00"))
	checked := saved.press("Check now").want(200, "#outcome", "condition not met: $42.00 is not below 40").want(200, "svg.chart", "Now $42.00", "below 40")
	checked.follow("Download as CSV").want(200, "body", "44.90,USD,true", "42.00,USD,true")
}

func TestAPickedSalePriceIsOfferedThePriceMode(t *testing.T) {
	address := newSite(t).put("/kettle", product("<del>$50</del> <ins>$40</ins>"))
	followed := newRig(t, "").open("/edit/add").press("Preview", "url", address, "select", ".price ins").press("Follow the price")
	if link := followed.text("#link"); !strings.Contains(link, "mode=price") || strings.Contains(link, "select=") {
		t.Errorf("got %s", link)
	}
}
