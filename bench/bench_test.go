package main

import (
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
)

func TestEachPassServesWhatItExpects(t *testing.T) {
	for i, p := range passes[1:] {
		changed := 0
		for page := range 100 {
			gained := page%10 < p.edited && page%10 >= passes[i].edited
			if gained != (p.outcome(page) == hashstore.OutcomeChanged) {
				t.Fatalf("%s: page %d is expected to be %s", p.name, page, p.outcome(page))
			}
			if gained {
				changed++
			}
		}
		if p.news && changed != 10 {
			t.Errorf("%s: %d pages in 100 change", p.name, changed)
		}
	}
}

func TestANonceGoesIntoTheBodyAndAnEditIntoItsText(t *testing.T) {
	page := cutUp([]byte(`<script>"<body>"</script><BODY class="a>b"><nav>The longest text is this one</nav><p>Text</p>`))
	if string(page.text) != "<nav>The longest text is this one</nav><p>Text" || string(page.rest) != "</p>" {
		t.Errorf("cut into %q", page)
	}
}

func TestOnlyAMissedTargetIsMarked(t *testing.T) {
	p := pass{speedup: 4}
	peer := []cost{{cpu: 8 * time.Second}}
	for _, c := range []struct {
		name   string
		rounds []cost
		missed int
	}{
		{"one slow round", []cost{{cpu: time.Minute}, {cpu: time.Second}, {cpu: 2 * time.Second}}, 0},
		{"two slow rounds", []cost{{cpu: 3 * time.Second}, {cpu: time.Second}, {cpu: 3 * time.Second}}, 1},
		{"one high peak", []cost{{cpu: time.Second}, {cpu: time.Second, memory: passMemory}, {cpu: time.Second}}, 1},
	} {
		if row := strings.Join(p.row(newTable(), c.rounds, peer, 500), "|"); strings.Count(row, "missed") != c.missed {
			t.Errorf("%s: %s", c.name, row)
		}
	}
}
