package item

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/page"
)

// A titleMark is an element that may hold an item's title.
type titleMark struct {
	node *html.Node
	text string
}

// itemTitle returns the title of a copied item, and its element if it has one.
func itemTitle(tree *html.Node, blocks []document.Block) (string, *html.Node) {
	headings, named, links, stressed := titleMarks(tree)
	if marks := slices.Concat(headings, named); len(marks) > 0 {
		return marks[0].text, marks[0].node
	}
	first := slices.IndexFunc(blocks, func(b document.Block) bool { return SaysSomething(b.Text) })
	if first < 0 {
		return "", nil
	}
	if first+1 < len(blocks) && isCitationKey(blocks[first].Text, blocks[first+1].Text) {
		first++
	}
	line := withoutLinkLabels(blocks[first])
	opening := Join(blocks[first:min(len(blocks), first+2)], " ")
	isCitation := CitationStart().MatchString(line)
	if m := quotedTitle().FindStringSubmatch(opening); m != nil && isCitation {
		return strings.TrimRight(m[1], ",."), nil
	}
	for _, mark := range slices.Concat(links, stressed) {
		at, words := strings.Index(opening, mark.text), titleWords(mark.text)
		if at < 0 || venueName().MatchString(mark.text) && at > 0 || strings.HasSuffix(opening[:at], " In ") {
			continue
		}
		rest := strings.TrimLeft(opening[at+len(mark.text):], " ")
		leads := !SaysSomething(opening[:at])
		after := mark.node.NextSibling
		midSentence := after != nil && after.Type == html.TextNode && strings.TrimSpace(after.Data) != "" &&
			rest != "" && len(mark.text)+at < len(line) && unicode.IsLower([]rune(rest[:min(len(rest), 4)])[0])
		switch {
		case leads && !midSentence && (words >= 4 || words >= 2 && !isCitation && !strings.Contains(line, " | ")),
			leads && len(mark.text)*3 > len(line)*2,
			leads && len(links) == 1 && mark == links[0] && strings.HasPrefix(rest, "| "), // the one linked cell of a row
			isCitation && words >= 4 && !CitationStart().MatchString(mark.text):
			return mark.text, mark.node
		}
	}
	if isCitation && first+1 < len(blocks) && isOnlyNames(line) {
		return withoutLinkLabels(blocks[first+1]), nil
	}
	if title := citedTitle(line); title != "" {
		return title, nil
	}
	return shortTitle(line), nil
}

// titleMarks sorts the first elements of an item by how they mark their text.
func titleMarks(tree *html.Node) (headings, named, links, stressed []titleMark) {
	budget := 24
	add := func(marks []titleMark, n *html.Node) []titleMark {
		budget--
		text := Text(n)
		if !SaysSomething(text) || len(text) > 400 || ButtonLabel().MatchString(text) {
			return marks
		}
		return append(marks, titleMark{n, text})
	}
	for n := range tree.Descendants() {
		switch n.DataAtom {
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Summary:
			// A heading that is only a date is followed by the item's parts, not by its title.
			if headings = add(headings, n); len(headings) > 0 {
				return headings, nil, nil, nil
			}
		case atom.A:
			links = add(links, n)
		case atom.B, atom.Strong, atom.I, atom.Em, atom.Cite, atom.Q:
			stressed = add(stressed, n)
		}
		if IsNamedTitle(n) {
			named = add(named, n)
		}
		if budget <= 0 {
			break
		}
	}
	return headings, named, links, stressed
}

// IsNamedTitle reports whether an element's class, role or microdata calls it a title.
func IsNamedTitle(n *html.Node) bool {
	words := wordsOfName(page.Attribute(n, page.AttrClass) + " " + page.Attribute(n, "itemprop"))
	looksLikeHeading := slices.Contains(words, "h") && headingClass().MatchString(page.Attribute(n, page.AttrClass))
	return (sharesWord(words, titleNames) || looksLikeHeading || isMarkedTitle(n)) && !sharesWord(words, otherTitleNames)
}

func isMarkedTitle(n *html.Node) bool {
	return n.Data == "papertitle" || page.Attribute(n, "role") == "heading" || isDeclared(n, "name")
}

// IsOwnLink reports whether microdata or a microformat says that a link leads to the item that it is in.
func IsOwnLink(a *html.Node) bool {
	return isDeclared(a, "url") || strings.Contains(page.Attribute(a, page.AttrRel), "bookmark") || strings.Contains(page.Attribute(a, page.AttrClass), "u-url")
}

// isDeclared reports whether n is a property of an item in microdata, and not of its author, brand or place.
func isDeclared(n *html.Node, property string) bool {
	if page.Attribute(n, "itemprop") != property {
		return false
	}
	for above := range n.Ancestors() {
		if page.Attribute(above, "itemtype") != "" {
			role := page.Attribute(above, "itemprop")
			return role == "" || strings.HasPrefix(role, "item")
		}
	}
	return false
}

var (
	titleNames      = []string{"title", "headline", "papertitle", "titleline"}
	otherTitleNames = []string{"journal", "venue", "sub", "source", "container", "category"}

	headingClass = plain.Pattern(`(?:^| )h[1-5](?: |$)`)
	quotedTitle  = plain.Pattern(`["“„«]\s*([^"“”«»]{12,300}?)\s*["”“»]`)
	venueName    = plain.Pattern(`\b(?:Proc\.|Proceedings|Journal|Conference|Transactions|Symposium|Workshop|Letters|Review|Annals)`)

	// CitationStart matches the authors that a citation begins with: "A. Author, …", "Author, A. …", "Ann Author and Bo Writer …".
	CitationStart = plain.Pattern(`^(?:\[\w+\] |\d+\. )?(?:\| )?(?:(?:\p{Lu}\.[ -]?)+\p{Lu}\pL|\p{Lu}[\pL'-]+,? \p{Lu}{1,2}[.,]|` +
		`\p{Lu}[\pL-]+ (?:\p{Lu}\. )?\p{Lu}[\pL'-]+\*?(?:,| and| &) \p{Lu}[\pL-]+ (?:\p{Lu}\. )?\p{Lu}|\p{Lu}\p{Ll}+ \p{Lu}[\pL'-]+[.,:] \P{Ll})`)
)

// SaysSomething reports whether text is more than a date, a number in a list or a mark.
func SaysSomething(text string) bool {
	text = strings.Trim(text, " |")
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return strings.Count(strings.Trim(text, "."), ".") > 0 && !dates.IsOnly(text) // a version
	}
	return !dates.IsOnly(text)
}

func titleWords(text string) int {
	if first, _ := utf8.DecodeRuneInString(text); first >= 0x2E80 {
		return utf8.RuneCountInString(text) / 2
	}
	return strings.Count(text, " ") + 1
}

// isOnlyNames reports whether nearly every word begins with a capital, as in a line of authors.
func isOnlyNames(line string) bool {
	for word := range strings.FieldsSeq(line) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLower(first) && len(word) > 3 || unicode.IsDigit(first) {
			return false
		}
	}
	return !strings.Contains(strings.TrimRight(line, "."), ": ")
}

// withoutLinkLabels drops the likes of "[PDF] [BibTeX]" from the end of a line.
func withoutLinkLabels(block document.Block) string {
	line := block.Text
	for _, link := range slices.Backward(block.Links) {
		label := block.Text[link.Start:link.End]
		if link.End > len(line) || strings.Trim(line[link.End:], " |,.)]}") != "" || link.Start == 0 ||
			!ButtonLabel().MatchString(label) && !asideFromItem().MatchString(label) && !strings.HasSuffix(line[:link.Start], "[") && !strings.HasPrefix(label, "[") {
			break
		}
		line = strings.TrimRight(line[:link.Start], " |,([{")
	}
	return line
}

// shortTitle makes a title of a line: a row without its bare numbers and
// dates, a paragraph without its leading date and its later sentences.
func shortTitle(line string) string {
	if cells := strings.Split(line, " | "); len(cells) > 1 {
		line = strings.Join(slices.DeleteFunc(cells, func(cell string) bool { return !SaysSomething(cell) }), " | ")
	}
	if date, ok := dates.Find(line); ok && date.Start <= 1 {
		if rest := strings.TrimLeft(line[date.End:], " ])"); strings.IndexAny(rest, ":-–—|") == 0 || date.Start == 1 {
			line = strings.TrimLeft(rest, " :-–—|")
		}
	}
	if len(line) > 120 && !CitationStart().MatchString(line) {
		if end := strings.Index(line[40:], ". "); end >= 0 {
			return line[:40+end]
		}
	}
	return line
}

var (
	// The authors end at a year in brackets, or at a full stop that follows more than an initial.
	authorsEnd   = plain.Pattern(`\((?:19|20)\d\d[^()]{0,20}\)[.:,]? |\p{Ll}\pL*[.:] `)
	citedAuthors = plain.Pattern(`\p{Lu}\.|, | and | & `)
	surnameFirst = plain.Pattern(`^\PL*\p{Lu}[\pL'-]+(?:, \p{Lu}\.| \p{Lu}{1,2}[.,] ?(?:,|\p{Lu}[\pL'-]+ \p{Lu}{1,2}[.,]))`)
	citedEnd     = plain.Pattern(`(?:\pL\pL|[\d)])[.?!] `)
	abbreviation = plain.Pattern(`\b(?:vs|al|etc|approx|St|Dr|Mr|Ms|Jr|sp|spp|nov)\. $`)
	citationKey  = plain.Pattern(`^\[?\pL[\pL+]*(\d\d)[a-z]?\]?$`)
)

// citedTitle returns the sentence between the authors and the venue of a
// citation that has no markup to point it out, or nothing.
func citedTitle(line string) string {
	if _, cell, found := strings.Cut(line, " | "); found && !strings.Contains(cell, " | ") {
		line = cell // after the number of a row
	}
	end := authorsEnd().FindStringIndex(line)
	if end == nil || !dates.Year().MatchString(line) {
		return ""
	}
	// Where the last author ends in an initial, the first full stop is the title's own.
	authors := line[:end[0]]
	if surnameFirst().MatchString(authors) && line[end[0]] != '(' {
		return ""
	}
	if !citedAuthors().MatchString(authors) || !isOnlyNames(strings.TrimLeftFunc(authors, func(r rune) bool { return !unicode.IsLetter(r) })) {
		return ""
	}
	rest := line[end[1]:]
	for _, stop := range citedEnd().FindAllStringIndex(rest, 4) {
		if title := rest[:stop[1]]; !abbreviation().MatchString(title) {
			title = strings.TrimRight(title, ". ")
			if titleWords(title) < 2 || venueName().MatchString(title) || strings.HasPrefix(title, "In ") && isOnlyNames(title) {
				return ""
			}
			return title
		}
	}
	return ""
}

// isCitationKey reports whether label stands for the citation, as "AW24" does for one of 2024.
func isCitationKey(label, citation string) bool {
	m := citationKey().FindStringSubmatch(label)
	return m != nil && (strings.Contains(citation, "19"+m[1]) || strings.Contains(citation, "20"+m[1]))
}

// wordsOfName splits a class or an id, such as "mainNav-item", into words in lower case.
func wordsOfName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func sharesWord(words, vocabulary []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(vocabulary, word) })
}
