// Package passage finds where on its page each passage of an entry or of a held
// note stands, as a selector that ignore= or select= can take.
package passage

import (
	"cmp"
	"context"
	"errors"
	"html"
	"path"
	"slices"
	"strings"
	"unicode"

	nethtml "golang.org/x/net/html"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
	"pagefeed/internal/state/archive"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web/editor/picker"
)

// Each entry costs a reading of a stored page, and each passage some searches in it.
const (
	maxEntries  = 5
	maxPassages = 20
	maxText     = 160 // characters
)

// Passage is a part of a page that changed.
type Passage struct {
	Text     string // a sample
	Selector string
	Lasts    bool // the selector goes by a name or a label, not by a position
}

// Option returns the ignore= option that leaves the passage out.
func (p Passage) Option() string {
	link := edit.Link{URL: "https://example.org"}
	link.Add("ignore", p.Selector)
	return strings.TrimSuffix(strings.TrimPrefix(link.String(), "["+link.URL+" "), "]")
}

// Change is an entry with its passages. It has none if its versions are no longer kept, or are not HTML.
type Change struct {
	Entry    hashstore.Entry
	Passages []Passage
}

// Latest returns a watch's latest changes, the newest first.
func Latest(ctx context.Context, store *hashstore.Store, watchID int64, o filter.Options) (changes []Change, err error) {
	entries, err := store.Entries(ctx, hashstore.EntryQuery{Watches: []int64{watchID}, Private: true, NewsOnly: true, NewestFirst: true, Limit: 10 * maxEntries})
	if err != nil {
		return nil, err
	}
	versions, err := archive.List(ctx, store, watchID)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Category != hashstore.Changed || len(changes) == maxEntries {
			continue
		}
		change := Change{Entry: entry}
		if i := slices.IndexFunc(versions, func(v archive.Version) bool { return v.Time.Equal(entry.Time) }); i > 0 && o.Mode != filter.ModePrice {
			before, errBefore := open(ctx, store, watchID, versions[i-1], o)
			after, errAfter := open(ctx, store, watchID, versions[i], o)
			if err := cmp.Or(errBefore, errAfter); err != nil {
				return nil, err
			}
			if before != nil && after != nil {
				change.Passages = changed(ctx, before, after, entry.HTML)
			}
		}
		changes = append(changes, change)
	}
	return changes, ctx.Err()
}

// OfNotes returns a selector for the place of each note, as the newest version has it. It is empty where there is none.
func OfNotes(ctx context.Context, store *hashstore.Store, watchID int64, o filter.Options, notes []hashstore.Withheld) ([]string, error) {
	selectors := make([]string, len(notes))
	versions, err := archive.List(ctx, store, watchID)
	var newest *version
	if err == nil && len(versions) > 0 && len(notes) > 0 {
		newest, err = open(ctx, store, watchID, versions[len(versions)-1], o)
	}
	for i, note := range notes {
		if strings.ContainsAny(note.Place, ".#") && (filter.Options{Select: note.Place}).Validate() == nil {
			selectors[i] = note.Place
		}
		if newest == nil {
			continue
		}
		words := lettersOf(strings.TrimSuffix(note.Text, "…"))
		line := slices.IndexFunc(newest.Lines(), func(line document.Block) bool {
			return line.Place == note.Place && words != "" && strings.HasPrefix(lettersOf(line.Text), words)
		})
		if line >= 0 {
			selectors[i] = cmp.Or(newest.passage(ctx, line, note.Text).Selector, selectors[i])
		}
	}
	return selectors, err
}

// A version is a stored page with its analysis.
type version struct {
	*page.Layout
	tree *nethtml.Node
}

// open returns nil for a version that is damaged or is no HTML page.
func open(ctx context.Context, store *hashstore.Store, watchID int64, v archive.Version, o filter.Options) (*version, error) {
	body, err := archive.Body(ctx, store, watchID, v.Number)
	if errors.Is(err, archive.ErrDamaged) || errors.Is(err, archive.ErrNotKept) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !strings.Contains(cmp.Or(v.ContentType, "html"), "html") {
		return nil, nil
	}
	parsed, err := page.Parse(document.Page{URL: v.URL, ContentType: v.ContentType, Body: body}, o)
	if err != nil {
		return nil, nil //nolint:nilerr // it only has no passages
	}
	return &version{Layout: page.Analyse(parsed.Tree), tree: parsed.Tree}, nil
}

// changed returns the passages in which two versions differ and that an entry shows.
func changed(ctx context.Context, before, after *version, entryHTML string) (passages []Passage) {
	shown := newShown(entryHTML)
	searches := 0
	for _, e := range diff.Align(before.Lines(), after.Lines()) {
		v, line, other := after, e.New, ""
		if e.New < 0 {
			v, line = before, e.Old
		} else if e.Old >= 0 {
			other = before.Lines()[e.Old].Text
		}
		if len(passages) == maxPassages || searches == 5*maxPassages {
			break
		}
		if !shown.has(v.Lines()[line]) {
			continue
		}
		searches++
		p := v.passage(ctx, line, other)
		if e.New < 0 && !p.Lasts {
			p = v.passage(ctx, line, p.Text) // its position is another line's now, so it goes by its own words
		}
		if p.Selector != "" && (p.Lasts || e.New >= 0) && !slices.ContainsFunc(passages, func(q Passage) bool { return q.Selector == p.Selector }) {
			passages = append(passages, p)
		}
	}
	return passages
}

// passage chooses what to leave out so that a line stops changing. other is the line in another version, if it has one.
func (v *version) passage(ctx context.Context, i int, other string) Passage {
	line, element := v.Lines()[i], v.Element(i)
	p := Passage{Text: plain.Cut(plain.Line(line.Text), maxText)}
	if line.Text == "" && len(line.Images) > 0 {
		p.Text = plain.Cut(plain.Line(cmp.Or(line.Images[0].Alt, path.Base(line.Images[0].URL))), maxText)
	}
	if element == nil || element.Data == "body" || element.Data == "html" {
		return p
	}
	label := steadyWords(line.Text, other)
	if record := v.Record(element); record != nil && line.Record.Link != "" && line.Cells == nil {
		// The next story will be another element, so this is about the field or the list.
		if field, ok := picker.ForField(element); ok && other != "" && !strings.Contains(line.Text, line.Record.Name) {
			p.Selector, p.Lasts = field, true
			return p
		}
		if v.isSmall(record.Parent, 2) {
			element, label = record.Parent, ""
		}
	}
	if len(line.Cells) > 0 {
		label = line.Text[line.Cells[0].Start:line.Cells[0].End]
	}
	// Where the element has no name, that of a box which holds little else will do.
	const fewLevels = 4
	for level := 0; level < fewLevels && (level == 0 || v.isSmall(element, 5)); level++ {
		selector, lasts, _ := picker.Lasting(ctx, v.tree, element, label) // it fails only when stopped, which the caller sees
		if level == 0 || lasts {
			p.Selector, p.Lasts = selector, lasts
		}
		if lasts {
			break
		}
		element, label = element.Parent, ""
	}
	return p
}

// isSmall reports whether an element has less than the nth part of the page's text.
func (v *version) isSmall(element *nethtml.Node, nth int) bool {
	text, _ := v.Size(element)
	all, _ := v.Size(v.tree)
	return nth*text < all
}

// steadyWords returns the first few words in a row that have no digit and are in both versions of a line.
func steadyWords(a, b string) string {
	const most = 5
	var run []string
	others := strings.Fields(b)
	for word := range strings.FieldsSeq(a) {
		if len(run) < most && slices.Contains(others, word) && !strings.ContainsFunc(word, unicode.IsDigit) {
			run = append(run, word)
		} else if len(run) > 0 {
			break
		}
	}
	return strings.Join(run, " ")
}

func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

var (
	tag    = plain.Pattern(`<[^>]*>`)
	word   = plain.Pattern(`\d+|[\p{Latin}\p{Cyrillic}\p{Greek}]+|\pL`)
	marked = plain.Pattern(`(?s)<(?:ins|del)\b[^>]*>(.*?)</(?:ins|del)>`)
)

// shown is the text that an entry marks as added or removed.
type shown struct {
	markup string
	runs   []string
}

func newShown(markup string) shown {
	s := shown{markup: markup}
	for _, match := range marked().FindAllStringSubmatch(markup, -1) {
		for piece := range strings.SplitSeq(html.UnescapeString(tag().ReplaceAllString(match[1], "")), "…") {
			if piece = spaced(piece); piece != "  " {
				s.runs = append(s.runs, piece)
			}
		}
	}
	return s
}

func (s shown) has(line document.Block) bool {
	text := spaced(line.Text)
	isShown := func(address string) bool {
		return len(path.Base(address)) > 3 && strings.Contains(s.markup, path.Base(address))
	}
	return slices.ContainsFunc(s.runs, func(run string) bool { return strings.Contains(text, run) }) ||
		slices.ContainsFunc(line.Images, func(image document.Image) bool { return isShown(image.URL) }) ||
		slices.ContainsFunc(line.Links, func(link document.Link) bool { return isShown(link.URL) })
}

// spaced puts a space round each word and number, so that a search finds only whole ones.
func spaced(text string) string { return " " + strings.Join(word().FindAllString(text, -1), " ") + " " }
