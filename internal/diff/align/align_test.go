package align

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pagefeed/internal/document"
)

func blocks(texts ...string) []document.Block {
	all := make([]document.Block, len(texts))
	for i, text := range texts {
		all[i].Text, all[i].Place, _ = strings.Cut(text, "@")
	}
	return all
}

func TestAlign(t *testing.T) {
	linked := func(url string) []document.Block {
		return []document.Block{{Text: "Report", Links: []document.Link{{URL: url, End: 6}}}}
	}
	for name, c := range map[string]struct {
		before, after []document.Block
		want          []Edit
	}{
		"nothing":           {nil, nil, nil},
		"equal":             {blocks("a", "b@p"), blocks("a", "b@div"), nil},
		"addition":          {blocks("a", "c"), blocks("a", "b", "c"), []Edit{{-1, 1}}},
		"removal":           {blocks("a", "b", "c"), blocks("a", "c"), []Edit{{1, -1}}},
		"same place":        {blocks("Status", "Open@p"), blocks("Status", "Closed@p"), []Edit{{1, 1}}},
		"another place":     {blocks("Status", "Open@p"), blocks("Status", "Closed@li"), []Edit{{1, -1}, {-1, 1}}},
		"link target":       {linked("https://example.org/1"), linked("https://example.org/2"), []Edit{{0, 0}}},
		"move":              {blocks("a", "b", "c"), blocks("b", "c", "a"), []Edit{{0, -1}, {-1, 2}}},
		"values swap":       {blocks("Mon", "Open", "Tue", "Closed"), blocks("Mon", "Closed", "Tue", "Open"), []Edit{{1, 1}, {3, 3}}},
		"repeated value":    {blocks("A", "0", "B", "0", "C", "1"), blocks("A", "1", "B", "0", "C", "2"), []Edit{{1, 1}, {5, 5}}},
		"rewrite among new": {blocks("The shop opens at nine"), blocks("Hello", "The shop opens at ten", "Bye"), []Edit{{-1, 0}, {0, 1}, {-1, 2}}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, Blocks(c.before, c.after)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
