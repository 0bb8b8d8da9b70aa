package importer

import (
	"fmt"
	"slices"

	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

// A source is one imported link, however many groups it is in.
type source struct {
	watch.Watch
	exported bool
	listed   bool // the list has it already
}

// Merge adds to a watchlist the sources that it lacks, and returns their lines.
// The list has a source if a link, even a broken one, has its address and either
// its title or its options. A new source whose name is taken gets another.
func Merge(text string, im Import) (edited string, added []Line) {
	sources, byLink := distinctSources(im.Lines)
	listed := listedWatches(text)
	names := namer{uses: map[string]int{}, shared: map[string]string{}}
	for _, w := range listed {
		names.uses[w.Feed] = 1
	}
	markListed(sources, listed, names)
	for _, s := range sources {
		if !s.listed {
			s.Feed = names.choose(s)
		}
	}

	var additions []wikitext.Addition
	seen := map[string]bool{}
	for _, line := range im.Lines {
		s, headings := byLink[line.Link], append(slices.Clip(line.Outer), line.Heading)
		key := fmt.Sprintf("%q %q", line.Link, headings)
		if s == nil || s.listed || seen[key] {
			continue
		}
		seen[key], line.Link = true, s.String()
		added = append(added, line)
		additions = append(additions, wikitext.Addition{Link: line.Link, Headings: headings})
	}
	return wikitext.Insert(text, additions, watch.Name), added
}

func distinctSources(lines []Line) ([]*source, map[string]*source) {
	var sources []*source
	byLink := map[string]*source{}
	for _, line := range lines {
		if byLink[line.Link] != nil {
			continue
		}
		if watches := watch.Parse(line.Link, watch.ParseOptions{}).Watches; len(watches) == 1 {
			byLink[line.Link] = &source{Watch: watches[0], exported: line.exported}
			sources = append(sources, byLink[line.Link])
		}
	}
	return sources, byLink
}

func listedWatches(text string) []watch.Watch {
	list := watch.Parse(text, watch.ParseOptions{})
	for _, problem := range list.Problems {
		if problem.URL != "" {
			list.Watches = append(list.Watches, watch.Watch{URL: problem.URL, Feed: problem.Feed, Title: problem.Feed})
		}
	}
	return list.Watches
}

// markListed pairs sources with the list's watches, the closest matches first.
func markListed(sources []*source, listed []watch.Watch, names namer) {
	type key struct{ url, title, options string }
	paired := make([]bool, len(listed))
	for _, keyOf := range []func(watch.Watch) key{
		func(w watch.Watch) key { return key{w.URL, watch.Name(w.Title), w.Options.String()} },
		func(w watch.Watch) key { return key{url: w.URL, title: watch.Name(w.Title)} },
		func(w watch.Watch) key { return key{url: w.URL, options: w.Options.String()} },
	} {
		free := map[key][]int{}
		for i, w := range listed {
			if !paired[i] {
				k := keyOf(w)
				free[k] = append(free[k], i)
			}
		}
		for _, s := range sources {
			if s.listed {
				continue
			}
			if k := keyOf(s.Watch); len(free[k]) > 0 {
				i := free[k][0]
				s.listed, paired[i], free[k] = true, true, free[k][1:]
				if s.exported {
					names.shared[s.Feed] = listed[i].Feed
				}
			}
		}
	}
}

// A namer gives each new source a feed name that nothing else has.
type namer struct {
	uses   map[string]int    // for a name that is taken, the last number tried after it
	shared map[string]string // what each exported feed is called in this list
}

func (n namer) choose(s *source) string {
	if name := n.shared[s.Feed]; s.exported && name != "" {
		return name
	}
	name := s.Feed
	for n.uses[name] > 0 {
		n.uses[s.Feed]++
		name = watch.Name(fmt.Sprintf("%s_%d", s.Feed, n.uses[s.Feed]))
	}
	n.uses[name] = 1
	if s.exported {
		n.shared[s.Feed] = name
	}
	return name
}
