package diff

import (
	"fmt"
	"strings"
	"testing"
)

func TestTables(t *testing.T) {
	const league = `<table><tr><th>Pos<th>Team<th>Drawn<th>Lost<th>Points`
	const header = "<table>\n<tr><th>Pos</th><th>Team</th><th>Drawn</th><th>Lost</th><th>Points</th></tr>\n"
	change := func(was, is string) string { return fmt.Sprintf("<del>%s</del> → <ins>%s</ins>", was, is) }
	for name, c := range map[string]struct{ markup, title, html string }{
		"three cells": {
			league + `<tr><td>1<td>City<td>1<td>0<td>25<tr><td>2<td>United<td>{2|3}<td>{3|2}<td>{17|18}`,
			"United: Drawn 2 → 3, Lost 3 → 2, Points 17 → 18",
			fmt.Sprintf("<p>United: Drawn %[1]s, Lost %[2]s, Points %[3]s</p>\n"+header+"<tr><td>2</td><td>United</td><td>%[1]s</td><td>%[2]s</td><td>%[3]s</td></tr>\n</table>\n",
				change("2", "3"), change("3", "2"), change("17", "18")),
		},
		"rows change places": {
			league + `{<tr><td>1<td>City<td>1<td>0<td>25<tr><td>2<td>United<td>1<td>0<td>24|<tr><td>1<td>United<td>1<td>0<td>27<tr><td>2<td>City<td>1<td>1<td>25}`,
			"United: Pos 2 → 1, Points 24 → 27 (and 1 more change)", "<p>City: Pos " + change("1", "2") + ", Lost " + change("0", "1") + "</p>",
		},
		"a new row": {
			league + `<tr><td>1<td>City<td>1<td>0<td>25{|<tr><td>2<td>Rovers<td><td>0<td>3}`,
			"+ 2 | Rovers | | 0 | 3", header + "<tr><td>+ <ins>2</ins></td><td><ins>Rovers</ins></td><td></td>",
		},
		"a cell is filled and one emptied": {
			league + `<tr><td>1<td>City<td>{|4}<td>{4|}<td>25`,
			"City: Drawn + 4, Lost − 4", "<td>+ <ins>4</ins></td><td>− <del>4</del></td>",
		},
		"a new column": {
			`<table><tr><th>Plan{|<th>Seats}<th>Price<tr><td>Team{|<td>5}<td>5<tr><td>Free{|<td>1}<td>0`,
			"+ Seats (Plan | Seats | Price) (and 2 more changes)", "<p>Team: Seats + <ins>5</ins></p>",
		},
		"a word in a long cell": {
			`<table><tr><th>Clause<th>Text<tr><td>Refunds<td>` + strings.Repeat(filler, 9) + `Ask within {thirty|seven} days.`,
			"Refunds: Text thirty → seven", "<p>Refunds: Text This sentence is here … Ask within <del>thirty</del> days. → This sentence is here … Ask within <ins>seven</ins> days.</p>",
		},
		"a word joins a long cell": {
			`<table><tr><th>Clause<th>Text<tr><td>Refunds<td>` + strings.Repeat(filler, 9) + `Ask within thirty {|working }days.`,
			"Refunds: Text + working", "<td>This sentence is here … Ask within thirty <ins>working</ins> days.</td>",
		},
		"a price is struck out": {
			`<table><tr><th>Plan<th>Price<tr><td>Team<td>{$45|<s>$45</s> $39}`,
			"Team: Price $45 → $39", "<del>$45</del> → <ins><s>$45</s></ins> <ins>$39</ins>",
		},
		"only a link": {
			`<table><tr><th>Plan<th>File<tr><td>Team<td><a href={a|b}.pdf>Terms</a>`, "a.pdf → b.pdf", "[link: b.pdf]",
		},
	} {
		if got := describe(t, c.markup); got.Title != c.title || !strings.Contains(got.HTML, c.html) {
			t.Errorf("%s: got %q and\n%s\nwant %q and\n%s", name, got.Title, got.HTML, c.title, c.html)
		}
	}
}
