package noise

import (
	"slices"
	"strings"

	"pagefeed/internal/document"
)

// version is a document as the rules read it. Keys are costly and made only for
// the blocks that differ.
type version struct {
	blocks []document.Block
	prose  bool // the rules about text apply
	keys   map[int]string
}

func newVersion(doc *document.Document, picked bool) version {
	// Whoever picks a line or two means those very words, even if they are a counter.
	const fewLines = 3
	prose := doc.Kind == document.KindPage && (!picked || len(doc.Blocks) > fewLines)
	return version{blocks: doc.Blocks, prose: prose, keys: map[int]string{}}
}

// key is what is left of a block without the parts that change by themselves:
// its words, then a line for each link and image.
func (v version) key(i int) string {
	key, ok := v.keys[i]
	if !ok {
		text, _ := v.maskedText(i)
		key = strings.Join(append([]string{text}, targets(v.blocks[i])...), "\n")
		v.keys[i] = key
	}
	return key
}

// words returns the text part of a block's key.
func (v version) words(i int) string {
	words, _, _ := strings.Cut(v.key(i), "\n")
	return words
}

// text returns the text of a block, or "" beyond either end of the document.
func (v version) text(i int) string {
	if i < 0 || i >= len(v.blocks) {
		return ""
	}
	return v.blocks[i].Text
}

func (v version) maskedText(i int) (string, []rule) {
	if !v.prose {
		return v.text(i), nil
	}
	if isBareCounter(v.text(i-1), v.text(i), v.text(i+1)) {
		return blank, []rule{ruleCounter}
	}
	return mask(v.text(i))
}

// tellsAge reports whether a block says how long ago something was. A bare "Today" may be yet to come.
func (v version) tellsAge(i int) bool {
	if !strings.Contains(v.key(i), blank) {
		return false
	}
	_, by := v.maskedText(i)
	return slices.Contains(by, ruleRelativeTime) && strings.ContainsAny(v.text(i), "0123456789")
}

// saysNothing reports whether a block is only a decoration, or the label of
// something that a script puts in.
func (v version) saysNothing(i int) bool {
	return v.prose && (v.key(i) == "" || fillerLine().MatchString(v.text(i)))
}

// isHeading reports whether a block is the heading of the one after it.
func (v version) isHeading(i int) bool {
	return i+1 < len(v.blocks) && v.blocks[i+1].Heading == v.blocks[i].Text
}
