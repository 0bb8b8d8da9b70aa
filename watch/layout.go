package watch

// Layout is where a list's links and headings stand in its text.
type Layout struct {
	Places   []Place // of every link, in order
	Headings []Heading
}

// Place is where a link stands in the text.
type Place struct {
	Start, End int // its bytes
	Line       int
	Heading    Heading // the nearest above it; zero if there is none
	Watch      int     // its index in Watches, or -1 for a link with an error
	URL, Feed  string  // as far as they could be read
}

// Heading is a heading of the text. It makes a Group if its title has a letter or digit.
type Heading struct {
	Title    string
	Line     int
	Defaults string // the tags and options that it and its outer headings give to links, as wikitext
}
