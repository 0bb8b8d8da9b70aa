package selection

import (
	"encoding/json"
	"slices"

	"golang.org/x/net/html"
)

// JSON returns the text of the roots that hold JSON, so that select=script passes over a page's programs.
// If none does, it returns the text of all, for the parser to name the fault.
func JSON(roots []*html.Node) []byte {
	valid := slices.DeleteFunc(slices.Clone(roots), func(root *html.Node) bool { return !json.Valid(sourceText([]*html.Node{root})) })
	if len(valid) == 0 {
		return sourceText(roots)
	}
	return sourceText(valid)
}
