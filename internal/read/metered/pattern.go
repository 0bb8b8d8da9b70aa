package metered

import (
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const (
	maxPatternSize = 20_000    // steps, with counted repeats written out
	maxMatches     = 1_000_000 // in one text
	// maxUntimedWork is the work that may be done without checking the time: about a second at worst.
	maxUntimedWork = 100_000_000
)

// A Pattern is a regular expression in Go's syntax.
type Pattern struct {
	allowance *Allowance
	size      int
	plain     *regexp.Regexp
	// withPrefix matches one character and then the pattern, so that a search
	// from the middle of a text knows what came before, for ^ and \b.
	withPrefix *regexp.Regexp
}

// CheckPattern reports why expression is not a pattern, or is too large a one.
func CheckPattern(expression string) error {
	_, err := measure(expression)
	return err
}

func measure(expression string) (size int, err error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return 0, fmt.Errorf("%.80q is not a regular expression: %w", expression, err)
	}
	if size = sizeOf(tree); size > maxPatternSize {
		return 0, fmt.Errorf("%.80q is too large: with its repeats written out it has more than %d steps", expression, maxPatternSize)
	}
	return size, nil
}

func sizeOf(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, part := range tree.Sub {
		size += sizeOf(part) * max(1, tree.Min, tree.Max)
	}
	return size
}

// Pattern compiles a regular expression that uses the allowance.
func (a *Allowance) Pattern(expression string) (*Pattern, error) {
	size, err := measure(expression)
	if err != nil {
		return nil, err
	}
	plain, err := regexp.Compile(expression)
	return &Pattern{allowance: a, size: size, plain: plain}, err
}

// Size is the number of the pattern's steps, to which its memory is in proportion.
func (p *Pattern) Size() int { return p.size }

// Quick reports whether FindAll is sure to be quick on text. Each match may
// scan all the rest of it, as with a*b|a.
func (p *Pattern) Quick(text string) bool {
	return float64(p.size)*float64(len(text))*float64(len(text)) <= maxUntimedWork
}

// FindAll returns the start and end of each match, as regexp's FindAllStringIndex does.
func (p *Pattern) FindAll(text string) [][]int {
	a := p.allowance
	a.start(p.plain.String())
	defer a.stop()
	if !a.hasTime() {
		return nil
	}
	if p.Quick(text) {
		return p.plain.FindAllStringIndex(text, -1)
	}
	return p.findStepwise(text)
}

// Remove returns text without the matches.
func (p *Pattern) Remove(text string) string {
	var kept strings.Builder
	from := 0
	for _, match := range p.FindAll(text) {
		kept.WriteString(text[from:match[0]])
		from = match[1]
	}
	return kept.String() + text[from:]
}

func (p *Pattern) findStepwise(text string) (matches [][]int) {
	reader := &timedReader{allowance: p.allowance}
	for from, lastEnd := 0, -1; from <= len(text); {
		match := p.findFrom(reader, text, from)
		if len(matches) == maxMatches && match != nil {
			p.allowance.err = fmt.Errorf("%.80q matches more than %d times in one line; simplify it", p.plain, maxMatches)
		}
		if p.allowance.err != nil {
			return nil
		}
		if match == nil {
			break
		}
		if match[1] != lastEnd { // an empty match straight after another does not count
			matches = append(matches, match)
		}
		if from, lastEnd = match[1], match[1]; match[0] == match[1] {
			_, width := utf8.DecodeRuneInString(text[from:])
			from += max(1, width)
		}
	}
	return matches
}

func (p *Pattern) findFrom(reader *timedReader, text string, from int) []int {
	if from == 0 {
		reader.Reset(text)
		return p.plain.FindReaderIndex(reader)
	}
	if p.withPrefix == nil {
		var err error
		// \Q quotes all that follows, unless it is ended.
		if p.withPrefix, err = regexp.Compile(`(?s:.)(?:` + p.plain.String() + `)`); err != nil {
			p.withPrefix, p.allowance.err = regexp.Compile(`(?s:.)(?:` + p.plain.String() + `\E)`)
		}
		if p.withPrefix == nil {
			return nil
		}
	}
	_, width := utf8.DecodeLastRuneInString(text[:from])
	from -= width
	reader.Reset(text[from:])
	match := p.withPrefix.FindReaderIndex(reader)
	if match == nil {
		return nil
	}
	_, width = utf8.DecodeRuneInString(text[from+match[0]:])
	return []int{from + match[0] + width, from + match[1]}
}

// A timedReader's text ends when the allowance does.
type timedReader struct {
	strings.Reader
	allowance *Allowance
	reads     int
}

func (r *timedReader) ReadRune() (rune, int, error) {
	if r.reads++; r.reads%256 == 0 && !r.allowance.hasTime() {
		return 0, 0, io.EOF
	}
	return r.Reader.ReadRune()
}
