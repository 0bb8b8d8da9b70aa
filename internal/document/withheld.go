package document

// Withheld is a difference that was not reported.
type Withheld struct {
	Rule    string // the rule's name
	Place   string // tells apart the things that one rule withholds on a page
	Text    string // a short sample, as plain text
	Advice  string // why, and how to override the rule
	Waiting bool   // it is reported within a few checks, if it lasts
}
