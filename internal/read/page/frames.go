package page

import (
	"fmt"
	"strings"

	"golang.org/x/net/html/atom"
)

const maxFramesNamed = 5

// CheckFrames returns an error for a page that is only a set of frames. It has no text, so no change would ever show.
func (p *Parsed) CheckFrames() error {
	var addresses []string
	for n := range p.Tree.Descendants() {
		if n.DataAtom == atom.Body || len(addresses) == maxFramesNamed {
			break
		}
		if source := Attribute(n, AttrSrc); n.DataAtom == atom.Frame && source != "" {
			if address, err := p.Base.Parse(source); err == nil && strings.HasPrefix(address.Scheme, "http") {
				addresses = append(addresses, fmt.Sprintf("%.200s", address))
			}
		}
	}
	if len(addresses) == 0 {
		return nil
	}
	return fmt.Errorf("the page has only frames, so watch one of those: %s", strings.Join(addresses, ", "))
}
