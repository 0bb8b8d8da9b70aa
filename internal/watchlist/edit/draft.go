package edit

import (
	"context"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/merge"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

// Draft is the whole list as someone is editing it.
type Draft struct {
	Text string
	Base string // the list when editing began
}

// Proposal is what saving a draft would do.
type Proposal struct {
	Before, After *Version
	Replacements  []Replacement
}

// Replacement is a link with a new name and a new address, in the place of a watch that is gone.
// Only its writer knows whether that page has moved, or this is another.
type Replacement struct {
	Old  hashstore.Watch
	New  watch.Watch
	Same bool // set it to let the new link continue the old watch
}

// SaveText saves a draft, merged with what others have saved since, if approve has no objection. It returns
// the draft to go on with. If that has clashes marked, the error is ErrClash.
func (l *List) SaveText(ctx context.Context, d Draft, approve func(*Proposal) error) (Draft, error) {
	if d = (Draft{AsSent(d.Text), AsSent(d.Base)}); len(merge.Clashes(d.Text)) > 0 {
		return d, ErrClash
	}
	next := d
	var p Proposal
	err := l.save(ctx, func(v *Version) (_ string, err error) {
		next.Base = AsSent(v.Text)
		if next.Text = merge.Texts(d.Base, next.Base, d.Text); len(merge.Clashes(next.Text)) > 0 {
			return "", ErrClash
		}
		p = Proposal{Before: v, After: l.Parse(next.Text)}
		if p.Replacements, err = l.replacements(ctx, p.Before, p.After); err != nil {
			return "", err
		}
		return next.Text, approve(&p)
	}, func() error {
		return l.carryOver(ctx, slices.DeleteFunc(p.Replacements, func(r Replacement) bool { return !r.Same })...)
	})
	return next, err
}

// replacements pairs each new watch with one that is gone from the same place: after as many watches that stay.
func (l *List) replacements(ctx context.Context, before, after *Version) ([]Replacement, error) {
	continued, err := reconcile.Lookup(ctx, l.Store, after.List)
	if err != nil || !slices.Contains(continued, nil) {
		return nil, err
	}
	stays := map[int64]bool{}
	for _, w := range continued {
		if w != nil {
			stays[w.ID] = true
		}
	}
	listed, err := reconcile.Lookup(ctx, l.Store, before.List)
	gone, place := map[int][]*hashstore.Watch{}, 0
	for _, w := range listed {
		switch {
		case w == nil:
		case stays[w.ID]:
			place++
		default:
			gone[place] = append(gone[place], w)
		}
	}
	var found []Replacement
	place = 0
	for i, w := range continued {
		if w != nil {
			place++
		} else if old := gone[place]; len(old) > 0 {
			found, gone[place] = append(found, Replacement{Old: *old[0], New: after.Watches[i]}), old[1:]
		}
	}
	return found, err
}
