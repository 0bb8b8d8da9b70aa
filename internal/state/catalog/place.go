package catalog

import "pagefeed/hashstore"

// The folders of the published directory that hold the files of single feeds.
const (
	HistoryDir = "history"
	PrivateDir = "private"
)

// Place says where a feed's files are in the published directory. Those of a
// private feed share one folder, and their names do not change with the feed's.
type Place struct {
	Name   string
	Secret string // empty for a public feed
}

// PlaceOf returns the place of an entry's feed.
func PlaceOf(e hashstore.Entry) Place { return Place{Name: e.Feed, Secret: e.Secret} }

// Place returns the feed's current place.
func (f Feed) Place() Place { return Place{Name: f.Name, Secret: f.Secret} }

// Places returns every place where the feed is published, the current one first.
func (f Feed) Places() []Place {
	if f.Secret != "" {
		return []Place{f.Place()}
	}
	places := make([]Place, len(f.Names))
	for i, name := range f.Names {
		places[i].Name = name
	}
	return places
}

// Stem is the path of the feed's Atom and RSS files, without their extensions.
func (p Place) Stem() string {
	if p.Secret != "" {
		return PrivateDir + "/" + p.Secret + "/feed"
	}
	return FeedsDir + "/" + p.Name
}

// History is the path of the feed's history page.
func (p Place) History() string {
	if p.Secret != "" {
		return PrivateDir + "/" + p.Secret + "/index.html"
	}
	return HistoryDir + "/" + p.Name + ".html"
}

// Root is the relative link from the history page to the top of the directory.
func (p Place) Root() string {
	if p.Secret != "" {
		return "../../"
	}
	return "../"
}
