// Package pager finds the link from one page of a list to the next.
package pager

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
)

// The weights of the signs that a link leads to the next page. The target with the most wins.
const weak, fair, good, strong = 1, 2, 3, 7

var (
	nextLabel = plain.Pattern(`(?i)^\PL*(?:go to |zur |page |p[aá]gina )?(?:the )?(?:next|older|earlier|weiter|vor|nächste|ältere|suivante?|siguientes?|seguinte|próxim[ao]|` +
		`successiv[aoi]|avanti|volgende|następn[ae]|dalej|další|nästa|neste|næste|seuraava|sonraki|далее|дальше|впер[её]д|след(?:ующая)?|次へ?|次の(?:ページ|\d+件)へ?|下一?[页頁]|다음|التالي)` +
		`(?:\PL+(?:page|posts?|entries|articles|stories|news|results|jobs|items|products|seite|beiträge|p[aá]gina|strona|страница|페이지))?\PL*$`)
	moreLabel  = plain.Pattern(`(?i)^\PL*(?:(?:load|show|see|view) )?more(?: \pL+)?\PL*$`)
	loadLabel  = plain.Pattern(`(?i)^\PL*(?:load |show )?more \pL+|^\PL*(?:load|show) more|^\PL*(?:mehr|meer) laden`)
	secondPage = plain.Pattern(`[/=]2/?$`)
	nextName   = plain.Pattern(`(?i)(?:^|[^a-z])(?:next|older)|[a-z]next`)
)

// Next returns the address of the next page on the same site, or "". address is the page's own.
func Next(parsed *page.Parsed, address string) string {
	own, err := url.Parse(address)
	if err != nil {
		return ""
	}
	f := finder{own: own, base: parsed.Base, weights: map[string]int{}}
	f.number, f.rest = numbered(own)
	f.visit(parsed.Tree, nil)
	best := ""
	for _, target := range f.targets {
		if f.weights[target] > f.weights[best] {
			best = target
		}
	}
	return best
}

type finder struct {
	own, base *url.URL
	number    int            // in the page's own address, or 0
	rest      string         // of that address
	targets   []string       // in page order
	weights   map[string]int // the signs for each target
	current   int            // the last text, if it was a number that leads to no other page
}

// visit walks the tree in page order. link is the <a> around n, if any.
func (f *finder) visit(n, link *html.Node) {
	switch {
	case n.Type == html.TextNode:
		f.readNumber(n.Data, link)
	case n.DataAtom == atom.A, n.DataAtom == atom.Link:
		link = n
		f.readLink(n)
	case page.Unseen(n), n.DataAtom == atom.Table && strings.Contains(page.Attribute(n, page.AttrID)+page.Attribute(n, page.AttrClass), "calendar"):
		return
	}
	for child := range n.ChildNodes() {
		f.visit(child, link)
	}
}

// readNumber finds the 3 in a row such as "1 2 3 4", where 2 is the page itself, and likewise in "1-50 51-100".
func (f *finder) readNumber(text string, link *html.Node) {
	text = strings.Trim(page.CleanText(text), " [](),|·.")
	if text == "" || strings.HasSuffix(strings.ToLower(text), "page") { // words for screen readers
		return
	}
	from, to, _ := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	first, _ := strconv.Atoi(strings.TrimSpace(from))
	number, _ := strconv.Atoi(strings.TrimSpace(cmp.Or(to, from)))
	target := f.target(link)
	if target != nil && f.current > 0 && first == f.current+1 {
		f.add(target, fair)
	}
	if f.current = 0; target == nil || isMarkedCurrent(link) {
		f.current = number
	}
}

func isMarkedCurrent(link *html.Node) bool {
	marks := strings.ToLower(page.Attribute(link, page.AttrClass) + " " + page.Attribute(link.Parent, page.AttrClass))
	return page.Attribute(link, "aria-current") == "page" || strings.Contains(marks, "current") || strings.Contains(marks, "active") || strings.Contains(marks, "selected")
}

func (f *finder) readLink(link *html.Node) {
	rel := strings.Fields(strings.ToLower(page.Attribute(link, page.AttrRel)))
	target := f.target(link)
	if target == nil {
		return
	}
	labels := []string{text(link), page.Attribute(link, "aria-label"), page.Attribute(link, "title")}
	if slices.Contains(rel, "next") {
		f.add(target, strong)
	}
	if number, rest := numbered(target); rest == f.rest && number == max(f.number, 1)+1 {
		if f.number > 0 {
			f.add(target, good) // better than words: some blogs call the newer entries "next"
		} else {
			f.add(target, weak) // the site may count from 0
		}
	}
	if slices.ContainsFunc(labels, nextLabel().MatchString) {
		f.add(target, fair)
	}
	if slices.ContainsFunc(labels, moreLabel().MatchString) && secondPage().MatchString(target.RequestURI()) {
		f.add(target, fair)
	}
	// The other signs are also those of a link to another month, section or picture.
	if !f.continuesAddress(target) {
		return
	}
	if slices.ContainsFunc(labels, loadLabel().MatchString) || slices.Contains([]string{">", "›", "→", "❯"}, labels[0]) ||
		nextName().MatchString(page.Attribute(link, page.AttrClass)+" "+page.Attribute(link.Parent, page.AttrClass)) {
		f.add(target, fair)
	}
}

// numbered returns the number that an address calls its page, or 0, and the rest of the address.
func numbered(address *url.URL) (number int, rest string) {
	rest = address.RequestURI()
	if m := namedNumber().FindStringSubmatch(rest); m != nil {
		number, _ = strconv.Atoi(m[1])
		rest = strings.Replace(rest, m[0], "", 1)
	}
	return number, separators.Replace(rest)
}

var (
	namedNumber = plain.Pattern(`(?i)[/?&](?:paged?|pg|pagina|seite|strona)[=/-]?(\d+)\b`)
	separators  = strings.NewReplacer("/", "", "?", "", "&", "")
)

// continuesAddress reports whether target is the page's own address with a number added or changed.
func (f *finder) continuesAddress(target *url.URL) bool {
	stem := func(u *url.URL) string { return pageNumber().ReplaceAllString(u.Path, "") }
	return stem(target) == stem(f.own) && (target.Path != f.own.Path || strings.ContainsAny(target.RawQuery, "0123456789"))
}

var pageNumber = plain.Pattern(`(?i)(?:[-_/](?:p|page)?[-_/]?\d{1,3})?(?:\.\w+|/)?$`)

func (f *finder) add(target *url.URL, weight int) {
	address := target.String()
	if f.weights[address] == 0 {
		f.targets = append(f.targets, address)
	}
	f.weights[address] += weight
}

// target returns where a link leads, if that is another page of the same site.
func (f *finder) target(link *html.Node) *url.URL {
	if link == nil {
		return nil
	}
	target, err := url.Parse(read.TargetURL(f.base, page.Attribute(link, page.AttrHref)))
	if err != nil || !strings.HasPrefix(target.Scheme, "http") || !read.SameSite(target, f.own) {
		return nil
	}
	if strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(f.own.Path, "/") && target.RawQuery == f.own.RawQuery {
		return nil
	}
	target.Fragment, target.RawFragment = "", ""
	return target
}

func text(link *html.Node) string {
	var words strings.Builder
	for n := range link.Descendants() {
		if n.Type == html.TextNode && words.Len() < 100 && n.Parent.DataAtom != atom.Style {
			words.WriteString(n.Data)
		}
		words.WriteString(" " + page.Attribute(n, page.AttrAlt))
	}
	return page.CleanText(words.String())
}
