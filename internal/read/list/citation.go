package list

import (
	"strings"
	"unicode"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/dates"
)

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
