package filter_test

import (
	"strings"
	"testing"

	"pagefeed/filter"
)

func TestAPageOfFramesNamesThem(t *testing.T) {
	page := filter.Page{URL: "https://example.org/club/", Body: []byte(`<html><frameset><frame src="menu.html"><frame src="/main.html"></frameset>`)}
	if _, err := filter.Extract(page, filter.Options{}); err == nil || !strings.Contains(err.Error(), "https://example.org/club/menu.html, https://example.org/main.html") {
		t.Errorf("got %v", err)
	}
	if _, err := filter.Extract(page, filter.Options{Mode: filter.ModeExact}); err != nil {
		t.Errorf("its markup cannot be watched: %v", err)
	}
}
