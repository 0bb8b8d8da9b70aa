package editor

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func longList(watches int) string {
	var list strings.Builder
	for i := range watches {
		if i%100 == 0 {
			fmt.Fprintf(&list, "== Shelf %c ==\n", 'A'+i/100%26)
		}
		fmt.Fprintf(&list, "* [https://example.org/%d Page %05d select=main]\n", i, i)
	}
	return list.String()
}

func TestSearchAndPaging(t *testing.T) {
	r := newRig(t, longList(120))
	second := r.open("/edit/").want(200, "main", "120 watches, page 1 of 3").follow("Next").want(200, "tbody", "Page 00050", "Page 00099")
	if rows := second.Find("tbody tr").Length(); rows != rowsPerPage {
		t.Errorf("a page has %d rows", rows)
	}
	r.open("/edit/?page=99").want(200, "main", "page 3 of 3", "Page 00119")
	r.open("/edit/?q=SHELF+b+0011").want(200, "main", "10 of 120 watches")
	r.open("/edit/?q=page+000").follow("Next").want(200, "main", "100 of 120 watches, page 2 of 2")
	r.open("/edit/?q=absent").want(200, "main", "No watch matches")
}

func TestHealthAndCheckNow(t *testing.T) {
	s := newSite(t)
	r := newRig(t, fmt.Sprintf("[%s Kettle]\n[%s/missing Toaster]\n", s.put("/", shop("44.90", "")), s.URL))
	kettle := r.open("/edit/?q=kettle").want(200, "tbody", "not checked yet", "due now", "0 changes").
		press("Check now").want(200, "main", "Last check: started", "ok", "1 of 2")
	s.put("/", shop("38.50", ""))
	if kettle.press("Check now").want(200, "tbody", "Last check: changed", "1 change in 30 days").Find(".bars").AttrOr("d", "") == "" {
		t.Error("the plot has no bar")
	}
	r.open("/edit/?q=toaster").press("Check now")
	r.open("/edit/?failing=on").want(200, "main", "check failed", "404", "1 of 2")

	r.write("[" + s.URL + "/ Kettle every=never]\n")
	must(t, r.monitor.Reload(t.Context()))
	r.open("/edit/").want(200, "tbody", "bad line", "Line 1: every=").follow("Kettle").want(200, "#health", "Line 1: every=").press("Save", "every", "2h").want(200, "main", "Saved.", "Checking…")
}

func TestPlot(t *testing.T) {
	now := time.Now()
	old := now.Add(-29*24*time.Hour - time.Hour)
	if got, want := plot([]time.Time{old, now, now, now.Add(time.Hour)}, now), "M2 20v-8M118 20v-12"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
