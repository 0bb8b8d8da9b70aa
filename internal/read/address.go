package read

import (
	"net/url"
	"strings"
)

// maxURL is the length in bytes past which an address is no link.
const maxURL = 4096

// TargetURL returns the absolute form of a reference, or "" if it leads nowhere
// that a reader could follow: into the page itself, to a script or to inline data.
func TargetURL(base *url.URL, reference string) string {
	reference = strings.TrimSpace(reference)
	if reference == "" || reference[0] == '#' || len(reference) > maxURL {
		return ""
	}
	if plain := plainTarget(base, reference); plain != "" {
		return plain
	}
	return parsedTarget(base, reference)
}

// plainTarget resolves the usual kinds of link, which need no parsing, and returns "" for any other.
func plainTarget(base *url.URL, reference string) string {
	rest, isAbsolute := strings.CutPrefix(reference, "https://")
	if !isAbsolute {
		rest, isAbsolute = strings.CutPrefix(reference, "http://")
	}
	rest, query, _ := strings.Cut(rest, "?")
	if strings.ContainsFunc(query, func(r rune) bool { return r <= '#' || r >= '\x7f' }) {
		return ""
	}
	for i := range len(rest) {
		c := rest[i]
		if c|0x20-'a' >= 26 && c-'0' >= 10 && c != '-' && c != '_' && c != '/' && (c != '.' || i == 0 || rest[i-1] == '/') {
			return ""
		}
	}
	switch {
	case rest == "" || strings.HasPrefix(rest, "//"):
	case isAbsolute && rest[0] != '/' && !strings.Contains(rest, "//"):
		return reference
	case !isAbsolute && rest[0] == '/' && base.User == nil && (base.Scheme == "https" || base.Scheme == "http") && isPlainHost(base.Host):
		return base.Scheme + "://" + base.Host + reference
	}
	return ""
}

func isPlainHost(host string) bool {
	return host != "" && !strings.ContainsFunc(host, func(r rune) bool { return r < '-' || r > 'z' })
}

func parsedTarget(base *url.URL, reference string) string {
	target, err := base.Parse(reference)
	if err != nil {
		// Browsers forgive a line break or a bare percent sign.
		target, err = base.Parse(strings.NewReplacer("\n", "", "\r", "", "\t", "", "%", "%25").Replace(reference))
	}
	if err != nil {
		return ""
	}
	switch target.Scheme {
	case "http", "https", "ftp", "mailto", "tel", "magnet":
		return target.String()
	}
	return ""
}

// SameSite reports whether two addresses have one host and port, apart from a leading "www.".
func SameSite(a, b *url.URL) bool {
	return strings.TrimPrefix(strings.ToLower(a.Host), "www.") == strings.TrimPrefix(strings.ToLower(b.Host), "www.")
}
