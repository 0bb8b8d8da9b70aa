package metered

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
)

func parse(t testing.TB, page string) *html.Node {
	tree, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// jumble adds seeds made of random pieces.
func jumble(pieces string, add func(string)) {
	random, choices := rand.New(rand.NewPCG(1, 2)), strings.Split(pieces, "¦")
	for range 5000 {
		var text strings.Builder
		for range 1 + random.IntN(6) {
			text.WriteString(choices[random.IntN(len(choices))])
		}
		add(text.String())
	}
}

// Left alone, each of these would run for hours or longer.
func TestCostlySelectorsAreStopped(t *testing.T) {
	tree := parse(t, strings.Repeat("<div>", 200)+strings.Repeat("<p>text", 5000))
	for _, source := range []string{
		"nav" + strings.Repeat(" *", 12),
		"nav" + strings.Repeat(" ~ p", 12),
		"nav" + strings.Repeat(" :not(a)", 12),
		strings.Repeat(":has(", 12) + "nav" + strings.Repeat(")", 12),
		":not(:haschild(nav" + strings.Repeat(" div", 12) + "))",
	} {
		allowance := Allowance{limit: 10 * time.Millisecond}
		selector, err := allowance.Selector(source)
		if err != nil {
			t.Fatal(err)
		}
		if found := selector.MatchAll(tree); found != nil || allowance.Err() == nil || !strings.Contains(allowance.Err().Error(), source[:10]) {
			t.Errorf("%s found %d: %v", source, len(found), allowance.Err())
		}
	}
}

func TestCostlyPatternsAreStopped(t *testing.T) {
	for _, expression := range []string{`a*b|a`, strings.Repeat(`.{1000}`, 19) + "b"} {
		allowance := Allowance{limit: 10 * time.Millisecond}
		pattern, err := allowance.Pattern(expression)
		if err != nil {
			t.Fatal(err)
		}
		if found := pattern.FindAll(strings.Repeat("a", 20<<20)); found != nil || allowance.Err() == nil {
			t.Errorf("%s found %d: %v", expression, len(found), allowance.Err())
		}
	}
}

func TestQuickSearchesAddUp(t *testing.T) {
	allowance := Allowance{limit: time.Millisecond}
	pattern, _ := allowance.Pattern("b")
	for range 1_000_000 {
		if pattern.FindAll("aaab") == nil {
			break
		}
	}
	if allowance.Err() == nil {
		t.Error("the allowance never ran out")
	}
}

func TestPatternSize(t *testing.T) {
	if err := CheckPattern(strings.Repeat("ab|c?d", 8<<10/6)); err != nil {
		t.Errorf("the longest that a list allows, with no counted repeat: %v", err)
	}
	if err := CheckPattern(strings.Repeat(`(.{10}){100}`, 20)); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}

func TestRegularExpressionsInSelectorsAreRefused(t *testing.T) {
	for _, source := range []string{`p:matches(a+)`, `:not(:MatchesOwn(a))`, `[id#=a+]`, `a[id#=a]`, `:m\61tches(a)`, `:h\61s(a)`} {
		if _, err := new(Allowance).Selector(source); !errors.Is(err, errUnsupported) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func samePattern(t testing.TB, expression, text string) {
	pattern, err := new(Allowance).Pattern(expression)
	if err != nil {
		return
	}
	plain := regexp.MustCompile(expression)
	if got, want := pattern.Remove(text), plain.ReplaceAllString(text, ""); got != want {
		t.Errorf("%q leaves %q of %q, want %q", expression, got, text, want)
	}
	if diff := cmp.Diff(plain.FindAllStringIndex(text, -1), pattern.findStepwise(text)); diff != "" {
		t.Errorf("%q in %q (-want +got)\n%s", expression, text, diff)
	}
}

const sampleText = "ab aab\nBé b\xff\xc3 (a*"

func TestPatternsMatchAsRegexpDoes(t *testing.T) {
	jumble(`a¦b¦é¦.¦*¦+¦?¦|¦^¦$¦\b¦\B¦(?m)¦(?i)¦(a|)¦\s¦\Q¦\A¦[^a]`, func(expression string) { samePattern(t, expression, sampleText) })
}

func FuzzPattern(f *testing.F) {
	f.Add(`\ba*|^b\Q(`, sampleText)
	f.Fuzz(func(t *testing.T, expression, text string) { samePattern(t, expression, text) })
}

const samplePage = `<!doctype html><div id=a lang=en class="b 1"><p title="x, y)]">one <b>two</b></p> <!-- c --> <p class=b>three</p>
<div><p><a href=x>x</a></p><b></b></div></div><p class="é a:b">four`

// beyondCSS errs on the wide side, and so only excuses a refusal.
var beyondCSS = regexp.MustCompile(`(?i):matches|#=|:[-a-z]*\\`)

func sameSelector(t testing.TB, tree *html.Node, source string) {
	got, err := new(Allowance).Selector(source)
	want, wantErr := cascadia.ParseGroup(source)
	switch {
	case errors.Is(err, errUnsupported) && beyondCSS.MatchString(source):
	case (err == nil) != (wantErr == nil):
		t.Errorf("%q: got %v, want %v", source, err, wantErr)
	case err == nil && !slices.Equal(got.MatchAll(tree), cascadia.QueryAll(tree, want)):
		t.Errorf("%q matches %d, want %d", source, len(got.MatchAll(tree)), len(cascadia.QueryAll(tree, want)))
	}
}

func TestSelectorsMatchAsCascadiaDoes(t *testing.T) {
	tree := parse(t, samplePage)
	jumble(`p¦div¦b¦*¦ ¦ ¦ > ¦+¦~¦, ¦.b¦#a¦.\31 ¦.é¦.a\:b¦/* , */¦[title="x, y)]"]¦[ href ^= X i ]¦:not(p, .b)¦:HAS( p > a )¦:haschild(b)¦`+
		`:nth-child(2n + 1)¦:first-child¦:contains("t)")¦:contains(two)¦:lang(en)¦:not(¦)`, func(source string) { sameSelector(t, tree, source) })
}

func FuzzSelector(f *testing.F) {
	tree := parse(f, samplePage)
	f.Add(`div#a > p[title='x']:not(.b ~ *, :has(b)) + .\31 , a:nth-of-type(-n+2)`)
	f.Fuzz(func(t *testing.T, source string) { sameSelector(t, tree, source) })
}
