package lines

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

var (
	// Parameters that track the visitor, sign the address or defeat a cache.
	idleParameter = plain.Pattern(`(?i)^(?:(?:utm|mc|pk|mtm|hsa|x-amz|x-goog)[_-].*|_.*|\w*clid|[gw]braid|igshid|mkt_tok|ref_|ref_src|referr?er|spm|` +
		`gad_\w+|srsltid|trk|tracking_?id|hsctatracking|(?:anonymous|visitor|device|distinct|request|correlation)_?id|ajs_\w+|` +
		`\w*sess(?:ion)?_?id|cfid|\w*token|\w*nonce|csrf\w*|code_challenge|sig|signature|hmac|hdnts|expires?|key-pair-id|awsaccesskeyid|googleaccessid|` +
		`cb|cache\w*|nocache|bust|rand|random|rnd|ts|timestamp|itok|dpl|hl)$`)
	// Parameters that do so if their value is long: session=2025 is a parliament's, and sid=812 a story's.
	idleIfLong = plain.Pattern(`(?i)^(?:sid|\w*sess(?:ion)?|policy|state|si|s[et]|sk[et])=.{16,}$`)
	// ref=home says where a visitor came from, and ref=v1.2 what they get.
	idleIfWord = plain.Pattern(`(?i)^ref=\D*$`)
	// Parameters that choose how a picture is delivered.
	deliveryParameter = plain.Pattern(`(?i)^(?:[whq]|width|height|quality|size|fit|crop|format|fm|auto|dpr)$`)
	// Parameters that defeat a cache if their value is a hash or a time, and choose the content otherwise.
	versionParameter = plain.Pattern(`(?i)^(?:v|ver|version|rev|t|h|hash|s|)=?(?:[0-9a-f]{8,}|[\d.]{10,})$`)
	pathSession      = plain.Pattern(`(?i);(?:jsessionid|sid|phpsessid)=[^/]*|/\(S\(\w+\)\)`)
	logoAlt          = plain.Pattern(`(?i)\b(?:logo|avatar)$`)
	// A build tool's hash of the content, after the name that a person gave the file.
	assetHash  = plain.Pattern(`(\pL{3})[.-][0-9a-f]{8,}$`)
	longNumber = plain.Pattern(`(?:\d\D*){10}`)
	letterRun  = plain.Pattern(`\d+|\p{Lu}+[^\d\p{Lu}]*|[^\d\p{Lu}]+`)
	decoration = plain.Pattern(`(?i)(?:^|[^a-z])(?:logo|pixel|spacer|avatar|spinner|loading|loader|placeholder|beacon|captcha|1x1)s?(?:[^a-z]|$)`)
)

// targets returns where a block's links and images lead, without what differs
// from visit to visit.
func targets(block *document.Block) []string {
	var all []string
	for _, link := range block.Links {
		all = append(all, LinkTarget(link.URL))
	}
	for _, image := range block.Images {
		if target := imageTarget(image.URL); target != "" && !logoAlt().MatchString(image.Alt) {
			all = append(all, target)
		}
	}
	return slices.Compact(all)
}

// LinkTarget returns an address without what differs from visit to visit.
func LinkTarget(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return address
	}
	target := strings.TrimPrefix(strings.ToLower(u.Host), "www.") + barePath(u.Path)
	parameters := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return name == "" || idleParameter().MatchString(name) || idleIfLong().MatchString(parameter) || idleIfWord().MatchString(parameter) || versionParameter().MatchString(parameter)
	})
	if slices.Sort(parameters); len(parameters) > 0 {
		target += "?" + strings.Join(parameters, "&")
	}
	// Other fragments lead to a part of the same page.
	if strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!") {
		target += "#" + u.Fragment
	}
	return target
}

// barePath returns a path without a session, and without the endings that lead to the same page.
func barePath(file string) string {
	if strings.ContainsAny(file, ";(") {
		file = pathSession().ReplaceAllString(file, "")
	}
	if extension := path.Ext(file); extension == ".html" || extension == ".htm" {
		return strings.TrimSuffix(strings.TrimSuffix(file, extension), "/index")
	}
	return strings.TrimSuffix(file, "/")
}

func isPicture(file string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico"}, strings.ToLower(path.Ext(file)))
}

// imageTarget returns "" for a decoration. The host, query and format of a
// picture file choose only how it is delivered.
func imageTarget(address string) string {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return address
	case decoration().MatchString(path.Base(u.Path)):
		return ""
	case isPicture(u.Path):
		name := strings.TrimSuffix(u.Path, path.Ext(u.Path))
		if hash := assetHash().FindString(name); len(hash) > 4 && strings.ContainsAny(hash[4:], "abcdef") {
			name = assetHash().ReplaceAllString(name, "$1")
		}
		return name
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return LinkTarget(address)
	}
	if original := query.Get("url"); original != "" {
		return imageTarget(original) // a service that resizes it
	}
	maps.DeleteFunc(query, func(name string, _ []string) bool { return deliveryParameter().MatchString(name) })
	u.RawQuery = query.Encode()
	return LinkTarget(u.String())
}

// PlainlyRetargeted reports whether two lines have as many targets, which differ
// in parts that a person might have written, as v1.pdf and v2.pdf do.
func PlainlyRetargeted(before, after *Line) bool {
	if strings.Count(before.Key(), "\n") != strings.Count(after.Key(), "\n") {
		return false
	}
	known := map[string]bool{}
	for part := range strings.FieldsFuncSeq(before.Key(), isSeparator) {
		known[part] = true
	}
	return !slices.ContainsFunc(strings.FieldsFunc(after.Key(), isSeparator), func(part string) bool { return !known[part] && looksGenerated(part) })
}

// IsRefiled reports whether two addresses are those of one article in two sections of a site.
// Folders that differ in their digits are years or versions, and hold different things.
func IsRefiled(before, after string) bool {
	const longName = 20 // bytes
	from, name := path.Split(LinkTarget(before))
	to, newName := path.Split(LinkTarget(after))
	digits := func(folder string) []string {
		return strings.FieldsFunc(folder, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	return from != to && name == newName && len(name) >= longName && path.Ext(name) == "" && slices.Equal(digits(from), digits(to))
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// looksGenerated reports whether a word is a long number, or keeps changing
// between digits, capitals and small letters.
func looksGenerated(word string) bool {
	const manyRuns = 4
	return longNumber().MatchString(word) || len(letterRun().FindAllString(word, manyRuns)) == manyRuns
}
