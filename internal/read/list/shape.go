package list

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/plain"
)

const titleSegment = "/title"

var longNumber = plain.Pattern(`\d{4}`)

// newClaim notes what the addresses of a site's stories share. The shape is the host, and for
// each part of the path whether it is a number, a word or a title.
func newClaim(address string) claim {
	c := claim{target: address}
	u, err := url.Parse(address)
	if err != nil {
		return c
	}
	shape := []string{strings.TrimPrefix(u.Host, "www.")}
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	for _, segment := range segments {
		switch words := strings.Count(segment, "-") + strings.Count(segment, "_") + 1; {
		case !strings.ContainsFunc(segment, unicode.IsLetter) && len(segment) <= len("2026"):
			shape = append(shape, "/number")
		case words > 2 || longNumber().MatchString(segment):
			shape = append(shape, titleSegment)
		default:
			shape = append(shape, "/word")
		}
	}
	if longNumber().MatchString(u.RawQuery) && len(shape) == 2 {
		shape = append(shape, titleSegment)
	} else if !slices.Contains(shape, titleSegment) {
		shape = append(shape, slices.Sorted(maps.Keys(u.Query()))...)
	}
	if c.shape, c.folder = strings.Join(slices.Compact(shape), ""), shape[0]+" "; len(segments) > 1 {
		c.folder += cmp.Or(strings.Trim(segments[0], "0123456789"), "a year")
	}
	return c
}
