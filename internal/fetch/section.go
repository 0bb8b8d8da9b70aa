package fetch

import (
	"maps"
	"net/url"
	"slices"
)

// SectionFor returns the name of the [auth] section whose urls hold an address, or "".
// Of several, it is the one with the longest prefix.
func (c *Client) SectionFor(address string) (section string) {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	longest := 0
	for _, name := range slices.Sorted(maps.Keys(c.options.Auth)) {
		for _, prefix := range c.options.Auth[name].URLs {
			if len(prefix) > longest && (Credentials{URLs: []string{prefix}}).covers(parsed) {
				section, longest = name, len(prefix)
			}
		}
	}
	return section
}
