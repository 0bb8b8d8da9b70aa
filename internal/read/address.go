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
