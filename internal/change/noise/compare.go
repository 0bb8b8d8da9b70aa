package noise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// A comparison is the differences between the baseline and one download.
type comparison struct {
	doc           *document.Document
	before, after *lines.Version
	then, now     time.Time // by the server's clock
	memory        *memory

	isPage bool // it is HTML
	picked bool // the user chose this part of the page
	exact  bool // and chose these very lines, so that even a counter or an age is meant

	differences   []*difference // in page order
	gainedStories bool
	dialogAsks    func() bool // a dialog of the page is about cookies, a newsletter or the like
	notes         notes
}

// A difference is a line that was added, removed or rewritten.
type difference struct {
	diff.Edit
	old, new *document.Block // nil on the side that lacks it
	gap      int             // the lines that replace one another follow this many lines of the baseline
	replaces bool            // that gap both loses and gains text

	shape       string // of its words, with the values left out
	words       int    // how many it has beside them
	values      []pair // set if it differs in values alone
	sameInstant bool   // or in the words of a <time> element alone

	hold
	marks []digest // it has lasted once one of these has been seen for long enough
	place digest   // the evidence that it adds to by going away before that
}

func (d *difference) isRewrite() bool { return d.old != nil && d.new != nil }

// line returns the latest version of the line.
func (d *difference) line() *document.Block { return cmp.Or(d.new, d.old) }

func (d *difference) field() string { return strconv.FormatUint(d.line().Field, 36) }

func (d *difference) inMain() bool {
	return d.line().Region == document.Main || d.old != nil && d.old.Region == document.Main
}

// inList reports whether the line is in a record that leads to another page, and in no table of data.
func (d *difference) inList() bool {
	line := d.line()
	return line.Record != nil && line.Record.Link != "" && !slices.ContainsFunc(line.Cells, func(c document.Cell) bool { return c.Column != "" })
}

func (d *difference) inStory() bool { return d.inList() && lines.IsStory(d.line().Record) }

// key returns the key of the latest version of a line.
func (c *comparison) key(d *difference) string {
	if d.new != nil {
		return c.after.Key(d.New)
	}
	return c.before.Key(d.Old)
}

func (c *comparison) sameTargets(d *difference) bool {
	_, was := c.before.Split(d.Old)
	_, is := c.after.Split(d.New)
	return was == is
}

// changes is the lines of two versions that have no equal in the other one yet.
type changes struct {
	*comparison
	removed, added []int
	oldGap, newGap map[int]int
	rewrites       map[int]int // from a new line to the old one that it resembles
}

// findDifferences aligns the versions, drops what is provably the same, and pairs the rest.
func (c *comparison) findDifferences() {
	ch := c.align()
	if c.isPage {
		ch.dropFiller()
		ch.dropSame(func(v *lines.Version, i, gap int) string { return strconv.Itoa(gap) + " " + v.Key(i) }, "")
		ch.dropReflowed()
	}
	if c.isPage && !c.picked {
		ch.dropMoved()
	}
	ch.pairUp()
}

func (c *comparison) align() *changes {
	ch := &changes{comparison: c, oldGap: map[int]int{}, newGap: map[int]int{}, rewrites: map[int]int{}}
	var next diff.Edit // the lines after the last one that was dealt with
	gap := 0
	edits := diff.Align(c.forAlignment(c.before.Blocks, c.memory.Unreported), c.forAlignment(c.after.Blocks, nil))
	for _, e := range append(edits, diff.Edit{Old: len(c.before.Blocks), New: len(c.after.Blocks)}) {
		for ; next.Old < e.Old || next.New < e.New; next.Old, next.New = next.Old+1, next.New+1 {
			if gap = next.Old + 1; c.belongToOthers(next.Old, next.New) {
				ch.add(next, next.Old)
			}
		}
		if e.Old < len(c.before.Blocks) {
			if ch.add(e, gap); e.Old >= 0 && e.New >= 0 {
				ch.rewrites[e.New] = e.Old
			}
		}
		next = diff.Edit{Old: max(next.Old, e.Old+1), New: max(next.New, e.New+1)}
	}
	return ch
}

func (ch *changes) add(e diff.Edit, gap int) {
	if e.Old >= 0 && !isAmong(&ch.before.Blocks[e.Old], ch.memory.Unreported) {
		ch.removed, ch.oldGap[e.Old] = append(ch.removed, e.Old), gap
	}
	if e.New >= 0 {
		ch.added, ch.newGap[e.New] = append(ch.added, e.New), gap
	}
}

// forAlignment makes a hidden line differ from the same text on show, and an unreported one from any.
func (c *comparison) forAlignment(blocks []document.Block, unreported map[digest]bool) []document.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		if isAmong(&blocks[i], unreported) {
			blocks[i] = document.Block{Text: "\x00"}
		} else if blocks[i].Chrome == lines.Hidden {
			blocks[i].Text += "\x00"
		}
	}
	return blocks
}

// belongToOthers reports whether two equal values were matched by chance, across two records.
func (c *comparison) belongToOthers(before, after int) bool {
	a, b := c.before.Blocks[before].Record, c.after.Blocks[after].Record
	if a == nil || b == nil || a.Link == b.Link && (a.Link != "" || a.Name == b.Name) || c.picked || !c.after.IsField(after) {
		return false
	}
	was, is := c.before.RecordID(before), c.after.RecordID(after)
	return was != is && (c.after.HasRecord(was) || c.before.HasRecord(is))
}

// match calls found for each removed and added line that have the same key, and takes them
// off the lists. An empty key matches nothing.
func (ch *changes) match(key func(v *lines.Version, i, gap int) string, found func(before, after int)) {
	if len(ch.removed) == 0 || len(ch.added) == 0 {
		return
	}
	waiting, taken := map[string][]int{}, map[int]bool{}
	for _, i := range ch.removed {
		if k := key(ch.before, i, ch.oldGap[i]); k != "" {
			waiting[k] = append(waiting[k], i)
		}
	}
	ch.added = slices.DeleteFunc(ch.added, func(i int) bool {
		k := key(ch.after, i, ch.newGap[i])
		twins := waiting[k]
		if len(twins) > 0 {
			waiting[k], taken[twins[0]] = twins[1:], true
			found(twins[0], i)
		}
		return len(twins) > 0
	})
	ch.removed = slices.DeleteFunc(ch.removed, func(i int) bool { return taken[i] })
}

// dropSame drops the lines that have the same key. With no rule, it names the way in which they differ.
func (ch *changes) dropSame(key func(v *lines.Version, i, gap int) string, r rule) {
	ch.match(key, func(before, after int) {
		was, is := ch.before.Text(before), ch.after.Text(after)
		switch {
		case r != "":
			ch.notes.add(forGood(r), &ch.after.Blocks[after])
		case was == is && slices.Equal(ch.before.Blocks[before].Links, ch.after.Blocks[after].Links) && len(ch.after.Blocks[after].Images) == 0:
			ch.notes.add(forGood(ruleOrder), &ch.after.Blocks[after])
		case was == is:
			ch.notes.add(forGood(ruleTracking), &ch.after.Blocks[after])
		case datesIn(was) == datesIn(is):
			ch.notes.add(forGood(ruleLayout), &ch.after.Blocks[after])
		default:
			ch.notes.add(forGood(ruleDateFormat), &ch.after.Blocks[after])
		}
	})
}

// dropReflowed drops a gap that has the same words and targets on both sides, in other lines.
func (ch *changes) dropReflowed() {
	flow := func(v *lines.Version, indexes []int, gaps map[int]int) map[int]string {
		words, links := map[int][]string{}, map[int][]string{}
		for _, i := range indexes {
			if gap := gaps[i]; v.Blocks[i].Chrome != lines.Hidden {
				words[gap], links[gap] = append(words[gap], v.Text(i)), append(links[gap], strings.Split(v.Key(i), "\n")[1:]...)
			}
		}
		flows := map[int]string{}
		for gap := range words {
			flows[gap] = lines.PlainText(strings.Join(words[gap], " ")) + "\n" + strings.Join(slices.Compact(links[gap]), "\n")
		}
		return flows
	}
	was, is := flow(ch.before, ch.removed, ch.oldGap), flow(ch.after, ch.added, ch.newGap)
	same := func(gap int) bool { return was[gap] != "" && was[gap] == is[gap] }
	ch.drop(ruleLayout, func(v *lines.Version, i, gap int) bool { return same(gap) && v.Blocks[i].Chrome != lines.Hidden })
}

var fillerLine = plain.Pattern(`(?i)^(?:advertisement|sponsored|anzeige|werbung|publicité|publicidade?|реклама|广告|広告|loading(?:\.\.\.|…)|skip to (?:main )?content|back to top|copy(?: code| to clipboard)?|\d+ min(?:ute)? read)$`)

// dropFiller drops logos and spacers, and the labels of what a script puts in.
func (ch *changes) dropFiller() {
	ch.drop(ruleFiller, func(v *lines.Version, i, _ int) bool {
		const longest = 30
		return !ch.exact && len(v.Text(i)) <= longest && (v.Key(i) == "" || fillerLine().MatchString(v.Text(i)))
	})
}

func (ch *changes) drop(r rule, test func(v *lines.Version, i, gap int) bool) {
	without := func(v *lines.Version, indexes []int, gaps map[int]int) []int {
		return slices.DeleteFunc(indexes, func(i int) bool {
			dropped := test(v, i, gaps[i])
			if dropped {
				ch.notes.add(forGood(r), &v.Blocks[i])
			}
			return dropped
		})
	}
	ch.added = without(ch.after, ch.added, ch.newGap)
	ch.removed = without(ch.before, ch.removed, ch.oldGap)
}

// dropMoved drops the lines that only moved. A move from "Planned" to "Cancelled" is news,
// unless it is a story that a newer one has pushed along.
func (ch *changes) dropMoved() {
	ch.gainedStories = slices.ContainsFunc(ch.added, func(i int) bool {
		line := ch.after.Blocks[i]
		return line.Region == document.Main && line.Record != nil && lines.IsStory(line.Record) && !ch.before.HasRecord(ch.after.RecordID(i))
	})
	ch.dropSame(func(v *lines.Version, i, _ int) string { return v.Sections[i] + "\x00" + v.InContext(i) }, ruleOrder)
	ch.dropSame(func(v *lines.Version, i, _ int) string {
		if v.Blocks[i].Region != document.Main {
			return v.Key(i)
		}
		return ""
	}, ruleOrder)

	// A page may show a story more than once, and in more or fewer places than before.
	told := map[*lines.Version]map[string]bool{}
	isTold := func(v *lines.Version, i int) string {
		if record := v.Blocks[i].Record; record == nil || !lines.IsStory(record) || v.Blocks[i].Region != document.Main {
			return ""
		}
		if ch.gainedStories {
			return v.InContext(i)
		}
		return v.Sections[i] + "\x00" + v.InContext(i)
	}
	ch.drop(ruleOrder, func(v *lines.Version, i, _ int) bool {
		other := ch.before
		if v == ch.before {
			other = ch.after
		}
		if told[other] == nil {
			told[other] = map[string]bool{}
		}
		id := v.RecordID(i)
		if isTold(v, i) != "" && !told[other][id] {
			told[other][id] = true
			for _, j := range other.LinesOf(id) {
				told[other][isTold(other, j)] = true
			}
		}
		return isTold(v, i) != "" && told[other][isTold(v, i)]
	})
}

// pairUp makes one difference of an old and a new line that share a record and their words, else
// resemble each other, else share a record and a field. It lists all the differences in page order.
func (ch *changes) pairUp() {
	removals, additions := map[int]bool{}, map[int]bool{}
	for _, i := range ch.removed {
		removals[ch.oldGap[i]] = removals[ch.oldGap[i]] || ch.before.Text(i) != ""
	}
	for _, i := range ch.added {
		additions[ch.newGap[i]] = additions[ch.newGap[i]] || ch.after.Text(i) != ""
	}
	add := func(before, after int) {
		d := &difference{Edit: diff.Edit{Old: before, New: after}}
		if before >= 0 {
			d.old, d.gap = &ch.before.Blocks[before], ch.oldGap[before]
		}
		if after >= 0 {
			d.new, d.gap = &ch.after.Blocks[after], ch.newGap[after]
		}
		d.replaces = removals[d.gap] && additions[d.gap]
		d.marks = []digest{digestOf(strconv.FormatBool(after >= 0), ch.key(d))}
		ch.differences = append(ch.differences, d)
	}
	for _, key := range []func(v *lines.Version, i, gap int) string{ch.byRecordAndWords, ch.byResemblance, ch.byRecordAndField} {
		ch.match(func(v *lines.Version, i, gap int) string {
			if k := key(v, i, gap); k != "" {
				return k + strconv.FormatBool(v.Blocks[i].Chrome == lines.Hidden)
			}
			return ""
		}, add)
	}
	for _, i := range ch.removed {
		add(i, -1)
	}
	for _, i := range ch.added {
		add(-1, i)
	}
	// Within a gap, a removal goes before the first rewrite of a later line.
	slices.SortFunc(ch.differences, func(a, b *difference) int {
		return cmp.Or(cmp.Compare(a.gap, b.gap), cmp.Compare(min(a.New, 0), min(b.New, 0)), cmp.Compare(a.New, b.New), cmp.Compare(a.Old, b.Old))
	})
}

// inBoth returns the id of a line's record, if both versions have that record.
func (ch *changes) inBoth(v *lines.Version, i int) string {
	if id := v.RecordID(i); id != "" && ch.before.HasRecord(id) && ch.after.HasRecord(id) {
		return id
	}
	return ""
}

func (ch *changes) byRecordAndField(v *lines.Version, i, _ int) string {
	if id := ch.inBoth(v, i); id != "" {
		return id + "\x00" + strconv.FormatUint(v.Blocks[i].Field, 36)
	}
	return ""
}

func (ch *changes) byRecordAndWords(v *lines.Version, i, _ int) string {
	if id := ch.inBoth(v, i); id != "" {
		return id + "\x00" + strconv.FormatUint(v.Blocks[i].Field, 36) + strings.Join(withoutIDs(v.Text(i)), " ")
	}
	return ""
}

// byResemblance follows the alignment, except where it pairs lines of two different stories.
func (ch *changes) byResemblance(v *lines.Version, i, _ int) string {
	if v == ch.before {
		return strconv.Itoa(i)
	}
	before, ok := ch.rewrites[i]
	if !ok {
		return ""
	}
	a, b := ch.before.Blocks[before].Record, v.Blocks[i].Record
	if a != nil && b != nil && ch.before.RecordID(before) != v.RecordID(i) &&
		(ch.inBoth(v, i)+ch.inBoth(ch.before, before) != "" || lines.IsStory(a) && lines.IsStory(b) && !slices.Equal(withoutIDs(a.Name), withoutIDs(b.Name))) {
		return ""
	}
	return strconv.Itoa(before)
}
