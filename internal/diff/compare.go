package diff

import (
	"slices"

	"pagefeed/filter"
)

// comparison is an edit word by word. The missing side of an addition or a
// removal is empty.
type comparison struct {
	Edit
	old, new line
}

// compare marks what differs between two versions of a block, and which part of
// each is worth showing.
func compare(edit Edit, before, after []filter.Block) comparison {
	var was, is filter.Block
	if edit.Old >= 0 {
		was = before[edit.Old]
	}
	if edit.New >= 0 {
		is = after[edit.New]
	}
	c := comparison{edit, lineOf(was), lineOf(is)}
	common := match(c.old.texts(), c.new.texts())
	c.old.markChanged()
	c.new.markChanged()
	for _, p := range common {
		c.old[p.old].changed, c.new[p.new].changed = false, false
	}
	if len(common) == len(c.old) && len(common) == len(c.new) && was.Text != is.Text {
		// Only the spacing differs, and an entry must show something.
		c.old.markChanged()
		c.new.markChanged()
	}
	c.focus(was.Text, is.Text, common)

	oldLinks, newLinks := differing(was.Links, is.Links, func(l filter.Link) string { return l.URL })
	oldImages, newImages := differing(was.Images, is.Images, func(i filter.Image) string { return i.URL })
	c.old = c.old.withImages(oldImages, newImages).withTargets(oldLinks)
	c.new = c.new.withImages(newImages, oldImages).withTargets(newLinks)
	return c
}

func (l line) markChanged() {
	for i := range l {
		l[i].changed = true
	}
}

// differing returns the members that each of two lists has alone.
func differing[T filter.Link | filter.Image](before, after []T, address func(T) string) (gone, come []T) {
	addresses := func(members []T) []string {
		all := make([]string, len(members))
		for i, member := range members {
			all[i] = address(member)
		}
		return all
	}
	var next pair
	for _, p := range append(match(addresses(before), addresses(after)), pair{len(before), len(after)}) {
		gone = append(gone, before[next.old:p.old]...)
		come = append(come, after[next.new:p.new]...)
		next = pair{p.old + 1, p.new + 1}
	}
	return gone, come
}

func (l line) withImages(images, rivals []filter.Image) line {
	const mostRivals = 20
	for _, image := range images {
		l = append(l, imageLabel(image, rivals[:min(len(rivals), mostRivals)]))
	}
	return l
}

// withTargets spells out the changed links whose words stayed the same, since
// nothing else would show that they changed.
func (l line) withTargets(links []filter.Link) line {
	if len(links) == 0 {
		return l
	}
	otherwiseMarked := slices.ContainsFunc(l, isChanged)
	var result line
	for _, link := range links {
		end := 0
		for end < len(l) && !l[end].label && l[end].offset < link.End {
			end++
		}
		start := end
		for start > 0 && l[start-1].offset+len(l[start-1].text) > link.Start {
			start--
		}
		words := l[start:end]
		spell := !slices.ContainsFunc(words, isChanged) && (len(words) > 0 || !otherwiseMarked)
		if spell {
			l.show(start-nearTokens, end+nearTokens)
		}
		result, l = append(result, l[:end]...), l[end:]
		if spell {
			result = append(result, targetLabel(link))
		}
	}
	return append(result, l...)
}

// bridge marks the scraps between changes as changed too. A rewritten clause
// reads better whole than as confetti round each "the" that survived.
func (l line) bridge() {
	const scrap = 4 // bytes
	for from, to := range l.runs(isUnchanged) {
		between := from > 0 && to < len(l) && to-from <= 2
		if between && len(l[from:to].String()) <= scrap && !slices.ContainsFunc(l[from:to], isCellBorder) {
			l[from:to].markChanged()
		}
	}
}

func isCellBorder(t token) bool { return t.text == "|" && t.spaced }
