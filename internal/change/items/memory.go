package items

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"pagefeed/internal/document"
)

const (
	memoryHeader = "items 1\n"

	mostRemembered = 50_000
	mostDeparted   = 1000 // remembered beyond those that are listed
	departedLife   = 366 * 24 * time.Hour
)

// An itemMark is what is remembered of an item. It has every part that can
// identify one, so that an edit of id= finds the memory ready. Zero is "none".
// In a list, the ID is the path of the link, if that alone tells the item from the others.
type itemMark struct {
	ID, Link, Title, Text uint64 // hashes
	Published, Changed    int64  // Unix times; Changed is the latest date that it has had
	Listed                int64  // when it was last seen
}

// A listedItem is an item of a document on its way to being recognised.
type listedItem struct {
	*document.Item
	mark    itemMark
	known   *itemMark // nil while it seems new
	repeats bool      // an earlier item of the document is the same one

	titleWords, textWords []string // of a list's item
}

func (i *listedItem) date() time.Time {
	if i.Published.IsZero() {
		return i.Updated
	}
	return i.Published
}

// listItems marks a document's items, and leaves out exact copies.
func listItems(doc *document.Document) []*listedItem {
	var listed []*listedItem
	seen := map[itemMark]bool{}
	linksTo := map[string]int{}
	for i := 0; doc.Kind == document.KindList && i < len(doc.Items); i++ {
		linksTo[linkPath(doc.Items[i].Link)]++
	}
	for i := range doc.Items {
		item := &listedItem{Item: &doc.Items[i]}
		id, title, text, link := item.ID, strings.Fields(item.Title), strings.Fields(item.Text), item.Link
		if doc.Kind == document.KindList {
			title, text = steadyWords(item.Title), steadyWords(item.Text)
			item.titleWords, item.textWords = title, text
			link = withoutTracking(link)
			if path := linkPath(item.Link); path != "" && linksTo[path] == 1 && len(linksTo) > 1 {
				id = path
			}
		}
		item.mark = itemMark{
			ID: hashWords(strings.Fields(id)), Link: hashWords(strings.Fields(link)),
			Title: hashWords(title), Text: hashWords(text),
			Published: unixSeconds(item.Published), Changed: max(unixSeconds(item.Published), unixSeconds(item.Updated)),
		}
		// Episodes of a podcast may have nothing else to tell them apart.
		if item.mark.Link == 0 && len(item.Enclosures) > 0 {
			item.mark.Link = hashWords([]string{item.Enclosures[0].URL})
		}
		if !seen[item.mark] {
			seen[item.mark] = true
			listed = append(listed, item)
		}
	}
	return listed
}

func hashWords(words []string) uint64 {
	if len(words) == 0 {
		return 0
	}
	h := fnv.New64a()
	h.Write([]byte(strings.Join(words, " ")))
	return h.Sum64()
}

func unixSeconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

// itemMemory is the items that a watch has had.
type itemMemory struct {
	marks  []*itemMark
	stored int // how many of them were read from the store
}

// readMemory takes bytes that are not its own for an empty memory.
func readMemory(stored []byte) *itemMemory {
	memory := &itemMemory{}
	data, ours := bytes.CutPrefix(stored, []byte(memoryHeader))
	marks := make([]itemMark, len(data)/binary.Size(itemMark{}))
	if used, err := binary.Decode(data, binary.LittleEndian, marks); !ours || err != nil || used != len(data) {
		return memory
	}
	for i := range marks {
		memory.marks = append(memory.marks, &marks[i])
	}
	memory.stored = len(marks)
	return memory
}

// remember takes in the items as they now are.
func (m *itemMemory) remember(listed []*listedItem, now time.Time) {
	for _, item := range listed {
		if item.known == nil {
			item.known = &itemMark{}
			m.marks = append(m.marks, item.known)
		}
		changed := max(item.known.Changed, item.mark.Changed)
		*item.known = item.mark
		item.known.Changed, item.known.Listed = changed, now.Unix()
	}
}

// bytes keeps the listed items, and then those seen most lately. Its room grows
// with the list and does not shrink, so a long list survives a spell of being empty.
func (m *itemMemory) bytes(listed []*listedItem, now time.Time) []byte {
	var marks []*itemMark
	for _, item := range listed {
		marks = append(marks, item.known)
	}
	isListed := knownMarks(listed)
	departed := slices.DeleteFunc(slices.Clone(m.marks), func(mark *itemMark) bool {
		return isListed[mark] || now.Sub(time.Unix(mark.Listed, 0)) > departedLife
	})
	slices.SortStableFunc(departed, func(a, b *itemMark) int { return cmp.Compare(b.Listed, a.Listed) })
	marks = append(marks, departed...)
	room := min(max(m.stored, len(listed)+mostDeparted), mostRemembered)
	stored := []byte(memoryHeader)
	for _, mark := range marks[:min(len(marks), room)] {
		stored, _ = binary.Append(stored, binary.LittleEndian, mark) // fails only for a type without a fixed size
	}
	return stored
}

// knownMarks returns the marks that the items have been recognised as.
func knownMarks(listed []*listedItem) map[*itemMark]bool {
	marks := map[*itemMark]bool{}
	for _, item := range listed {
		if item.known != nil {
			marks[item.known] = true
		}
	}
	return marks
}
