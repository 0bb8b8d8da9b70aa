package diff

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// A changed picture, link target or blank has no words of its own, so it gets a label
// at the end of its line.
const (
	imageLabel = "[image: "
	linkLabel  = "[link: "
	spaceLabel = "[white space"

	longestLabel = 200 // characters
	mostCompared = 20
)

func label(kind, name, link string) token {
	text := kind + plain.Cut(name, longestLabel) + "]"
	return token{text: text, link: link, spaced: true, label: true, changed: true, shown: true}
}

func linkURL(l document.Link) string   { return l.URL }
func imageURL(i document.Image) string { return i.URL }

func addresses[T document.Link | document.Image](members []T, address func(T) string) []string {
	all := make([]string, len(members))
	for i, member := range members {
		all[i] = address(member)
	}
	return all
}

// differing returns the members that each of two lists has alone.
func differing[T document.Link | document.Image](before, after []T, address func(T) string) (gone, come []T) {
	var next align.Pair
	for _, p := range append(align.Match(addresses(before, address), addresses(after, address)), align.Pair{Old: len(before), New: len(after)}) {
		gone = append(gone, before[next.Old:p.Old]...)
		come = append(come, after[next.New:p.New]...)
		next = align.Pair{Old: p.Old + 1, New: p.New + 1}
	}
	return gone, come
}

// withImages labels each image by what tells it from the others, the images that
// only the other version has.
func (l line) withImages(images, others []document.Image) line {
	others = others[:min(len(others), mostCompared)]
	for _, image := range images {
		name := image.Alt
		if name == "" || slices.ContainsFunc(others, func(other document.Image) bool { return other.Alt == name }) {
			name = shortName(image.URL, addresses(others, imageURL))
		}
		l = append(l, label(imageLabel, name, image.URL))
	}
	return l
}

// withTargets labels the changed links whose words stayed the same, since nothing
// else would show that they changed.
func (l line) withTargets(links, others []document.Link) line {
	otherURLs := addresses(others[:min(len(others), mostCompared)], linkURL)
	marked := slices.ContainsFunc(l, isChanged)
	start := 0
	for _, link := range links {
		for start < len(l) && !l[start].label && l[start].offset+len(l[start].text) <= link.Start {
			start++
		}
		end := start
		for end < len(l) && !l[end].label && l[end].offset < link.End {
			end++
		}
		if slices.ContainsFunc(l[start:end], isChanged) || start == end && marked && len(others) == 0 {
			continue
		}
		l.show(start-nearTokens, end+nearTokens)
		name := link.URL
		if len(others) > 0 {
			name = shortName(link.URL, otherURLs)
		}
		l = append(l, label(linkLabel, name, link.URL))
	}
	return l
}

// shortName returns an address's file name, unless that would hide a move to
// another site or fail to tell it from the others.
func shortName(address string, others []string) string {
	parsed, err := url.Parse(address)
	if err != nil || strings.Trim(parsed.Path, "/") == "" {
		return address
	}
	name := path.Base(parsed.Path)
	for _, otherAddress := range others {
		other, err := url.Parse(otherAddress)
		if err != nil || other.Host != parsed.Host || path.Base(other.Path) == name {
			return address
		}
	}
	return name
}
