package merge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pagefeed/internal/testenv"
	"pagefeed/watch"
)

// text spells out a list from short words: A is a heading and AA a subheading, a is a link,
// a:x is that link with an option, and what has other characters stands as it is.
func text(words string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(words) {
		name, option, _ := strings.Cut(word, ":")
		if option != "" {
			option = " select=" + option
		}
		switch marks := strings.Repeat("=", len(name)+1); {
		case len(name) == 1 && name[0] >= 'a' && name[0] <= 'z':
			fmt.Fprintf(&out, "* [https://%s.test %[1]s%s]\n", name, option)
		case len(name) <= 2 && name[0] >= 'A' && name[0] <= 'Z':
			fmt.Fprintf(&out, "\n%s %s%s %[1]s\n", marks, name, option)
		default:
			out.WriteString(word + "\n")
		}
	}
	return out.String()
}

func settleAll(text string, side func(Clash) string) string {
	for _, c := range slices.Backward(Clashes(text)) {
		text = c.Settle(text, side(c))
	}
	return text
}

func keepTheirs(c Clash) string { return c.Theirs }
func keepYours(c Clash) string  { return c.Yours }

func TestTexts(t *testing.T) {
	// want is the result, or for a clash the results of keeping theirs and of keeping yours.
	for _, c := range []struct{ name, base, theirs, yours, want string }{
		{"different lines", "a b c", "a:t b c", "a b c:y", "a:t b c:y"},
		{"both append", "a", "a t", "a y", "a t y"},
		{"an empty list", "", "t", "y", "t y"},
		{"the same edit", "a b c", "a:x c", "a:x c y", "a:x c y"},
		{"they remove what you keep", "a b c", "a c", "a b c y", "a c y"},
		{"you sort", "c a b", "c a t b", "a b c", "a t b c"},
		{"they append a heading", "A a", "A a B:x t", "A a y", "A a y B:x t"},
		{"you append a heading", "A a", "A a t", "A a B y", "A a t B y"},
		{"you append a subheading", "A a", "A a B t", "A a CC y", "A a CC y B t"},
		{"both append one heading", "a", "a B t", "a B y", "a B t y"},
		{"they edit your heading", "A a B b", "A a B:x b", "A a B y b", "A a B:x y b"},
		{"they rename your heading", "A a B b", "A a C b", "A a B b y", "A a C b y"},
		{"they move your section", "A a B b", "B b A a", "A a y B b", "B b A a y"},
		{"one link under two headings", "A a B a", "A B a", "A a B a:y", "A B a:y"},
		{"both add a table's row", "{| |- a |}", "{| |- a |- t |}", "{| |- a |- y |}", "{| |- a |- t |- y |}"},

		{"the same line", "a b c", "a b:t c", "a b:y c y", "a b:t c y / a b:y c y"},
		{"both rewrite a line", "a b c", "a t c", "a y c", "a t c / a y c"},
		{"the same prose", "one a", "two a", "three a", "two a / three a"},
		{"the same heading", "A a", "A:t a", "A:y a y", "A:t a y / A:y a y"},
		{"they remove what you edit", "a b c", "a c", "a b:y c", "a c / a b:y c"},
		{"they move what you edit", "A a b B c", "A a B c b", "A a b:y B c", "A a B c b / A a B c b:y"},
		{"both move", "A a b B c C d", "A a B c b C d", "A a B c C d b", "A a B c b C d / A a B c C d b"},
		{"they remove your section", "A a B b", "A a", "A a B b y", "A a / A a B y"},
		{"they remove where you move", "A a c B b", "A a c", "A c B b a", "A a c / A c B a"},
		{"they comment out your section", "A a B b C c", "A a <!-- B b --> C c", "A a B b y C c", "A a <!-- B b --> C c / A a <!-- B b --> B y C c"},
		{"they leave a comment open", "A a", "A a <!--", "A a B y", "A a <!-- / A a B y"},
	} {
		t.Run(c.name, func(t *testing.T) {
			merged := Texts(text(c.base), text(c.theirs), text(c.yours))
			got := []string{merged}
			if len(Clashes(merged)) > 0 {
				got = []string{settleAll(merged, keepTheirs), settleAll(merged, keepYours)}
			}
			var want []string
			for words := range strings.SplitSeq(c.want, " / ") {
				want = append(want, text(words))
			}
			if !slices.Equal(got, want) {
				t.Errorf("got:\n%s\nwant %s", merged, c.want)
			}
		})
	}
}

func TestAMarkerLeftOverIsAClash(t *testing.T) {
	const left = "a\n" + yoursMarker + "\nb\n"
	if c := Clashes(left); len(c) != 1 || !c[0].Partial || c[0].Line != 2 || c[0].Settle(left, "") != "a\nb\n" {
		t.Errorf("got %+v", c)
	}
}

// A person edits a list in which every heading and link has a number of its own.
type person struct {
	*rand.Rand
	lines []string
	last  *int
}

func (p *person) number() int { *p.last++; return *p.last }

func (p *person) newLink() string { return fmt.Sprintf("* [https://%d.test Page %[1]d]\n", p.number()) }

func (p *person) newHeading() string {
	return fmt.Sprintf("%s Group %d %[1]s\n", []string{"==", "==", "==="}[p.IntN(3)], p.number())
}

func (p *person) edit() {
	at := p.IntN(len(p.lines) + 1)
	insert := func(lines ...string) { p.lines = slices.Insert(p.lines, p.IntN(len(p.lines)+1), lines...) }
	if at == len(p.lines) {
		p.lines = append(p.lines, []string{p.newLink(), p.newHeading() + p.newLink()}[p.IntN(2)])
		return
	}
	line, end := p.lines[at], at+1
	for line[0] == '=' && end < len(p.lines) && p.lines[end][0] != '=' {
		end++
	}
	section := slices.Clone(p.lines[at:end])
	switch p.IntN(9) {
	case 0, 1:
		insert(p.newLink())
	case 2:
		insert(p.newHeading(), p.newLink())
	case 3:
		p.lines[at] = strings.Replace(line, " Page", fmt.Sprintf(" ignore=.x%d Page", p.number()), 1)
	case 4: // a new title, or a new option
		p.lines[at] = strings.Replace(line, " Group", []string{" Our Group", " nohtml Group"}[p.IntN(2)], 1)
	case 5:
		p.lines = slices.Delete(p.lines, at, []int{at + 1, end}[p.IntN(2)])
	case 6:
		p.lines = slices.Delete(p.lines, at, end)
		insert(section...)
	case 7:
		if all := strings.Join(section, ""); !strings.Contains(all, "<!--") {
			p.lines = slices.Replace(p.lines, at, end, "<!--\n"+all+"-->\n")
		}
	case 8:
		insert([]string{"\n", fmt.Sprintf("Note %d\n", p.number())}[p.IntN(2)])
	}
}

// listed is what a text says of a link.
type listed struct{ link, heading string }

func linksOf(text string) map[string]listed {
	links := map[string]listed{}
	_, layout := watch.ParseWithLayout(text, watch.ParseOptions{})
	for _, p := range layout.Places {
		links[p.URL] = listed{text[p.Start:p.End], p.Heading.Title[strings.LastIndexByte(p.Heading.Title, ' ')+1:]}
	}
	return links
}

// looksRenamed reports whether a new heading has links of one that is gone. In the text
// that is a renaming, but the headings' numbers would call it a move.
func looksRenamed(base, text string) bool {
	was := linksOf(base)
	for url, now := range linksOf(text) {
		if old := was[url].heading; old != "" && now.heading != old && now.heading != "" && !hasHeading(base, now.heading) && !hasHeading(text, old) {
			return true
		}
	}
	return false
}

func hasHeading(text, number string) bool {
	_, layout := watch.ParseWithLayout(text, watch.ParseOptions{})
	return slices.ContainsFunc(layout.Headings, func(h watch.Heading) bool { return strings.HasSuffix(h.Title, " "+number) })
}

func TestTwoEditorsLoseNoLinkAndMoveNone(t *testing.T) {
	rounds := testenv.Rounds(300, 5000)
	clashed := 0
	for seed := range uint64(rounds) {
		first := person{Rand: rand.New(rand.NewPCG(seed, 16)), last: new(int)}
		for range 3 + first.IntN(20) {
			first.lines = append(first.lines, []string{first.newLink(), first.newLink(), first.newHeading()}[first.IntN(3)])
		}
		base := strings.Join(first.lines, "")
		var texts [2]string
		for side := range texts {
			p := person{first.Rand, slices.Clone(first.lines), first.last}
			for range 1 + p.IntN(3) {
				before := slices.Clone(p.lines)
				if p.edit(); looksRenamed(base, strings.Join(p.lines, "")) {
					p.lines = before
				}
			}
			texts[side] = strings.Join(p.lines, "")
		}
		merged := Texts(base, texts[theirs], texts[yours])
		if len(Clashes(merged)) > 0 {
			clashed++
		}
		if fault := checkMerge(base, texts, merged); fault != "" {
			t.Fatalf("seed %d: %s\nbase:\n%s\ntheirs:\n%s\nyours:\n%s\nmerged:\n%s", seed, fault, base, texts[theirs], texts[yours], merged)
		}
	}
	if t.Logf("%d of %d merges had a clash", clashed, rounds); clashed == 0 || clashed > rounds/2 {
		t.Error("the edits should clash sometimes, and mostly not")
	}
}

// checkMerge says what is wrong with a merge, if anything.
func checkMerge(base string, texts [2]string, merged string) string {
	was, edited := linksOf(base), [2]map[string]listed{linksOf(texts[theirs]), linksOf(texts[yours])}
	settled := [2]map[string]listed{linksOf(settleAll(merged, keepTheirs)), linksOf(settleAll(merged, keepYours))}
	shown := ""
	for _, c := range Clashes(merged) {
		shown += c.Theirs + c.Yours
	}
	for _, links := range []map[string]listed{was, edited[theirs], edited[yours]} {
		for url := range links {
			want, other := edited[theirs][url], edited[yours][url]
			if want == was[url] {
				want, other = other, want
			}
			switch inClash := strings.Contains(shown, url); {
			case inClash && (!strings.Contains(shown, want.link) || other != was[url] && !strings.Contains(shown, other.link)):
				return "the clash lacks a version of " + url
			case inClash:
			case other != was[url] && other != want:
				return "no clash is shown for " + url
			case settled[theirs][url] != want || settled[yours][url] != want:
				return fmt.Sprintf("%s is %v or %v, want %v", url, settled[theirs][url], settled[yours][url], want)
			}
		}
	}
	return ""
}

// The longest list has more lines than there are characters below the surrogates.
func TestALongList(t *testing.T) {
	var base strings.Builder
	for i := range 60_000 {
		fmt.Fprintln(&base, "line", i)
	}
	edit := func(text, line string) string { return strings.Replace(text, "\n"+line+"\n", "\n"+line+"!\n", 1) }
	their, your := edit(base.String(), "line 57000"), edit(base.String(), "line 3")
	if Texts(base.String(), their, your) != edit(their, "line 3") {
		t.Error("an edit was lost")
	}
}
