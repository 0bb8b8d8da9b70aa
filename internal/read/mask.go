package read

import (
	"slices"
	"strings"

	"pagefeed/internal/document"
	"pagefeed/internal/read/metered"
)

// WithoutMasked removes from blocks the text that the patterns match, and drops
// the blocks of which nothing is left. It reuses the memory of blocks.
func WithoutMasked(blocks []document.Block, patterns []string) ([]document.Block, error) {
	var allowance metered.Allowance
	masks, err := CompileEach(patterns, allowance.Pattern)
	if err != nil {
		return nil, err
	}
	for _, mask := range masks {
		kept := blocks[:0]
		masked := map[string]string{} // the names that many blocks share
		maskName := func(name *string) {
			if _, ok := masked[*name]; !ok {
				masked[*name] = CutSpans(document.Block{Text: *name}, mask.FindAll(*name)).Text
			}
			*name = masked[*name]
		}
		for _, block := range blocks {
			maskName(&block.Heading)
			maskName(&block.Time.Text)
			if block.Record != nil {
				block.Record = new(*block.Record)
				maskName(&block.Record.Name)
			}
			for i := range block.Cells {
				maskName(&block.Cells[i].Column)
			}
			block = CutSpans(block, mask.FindAll(block.Text))
			if block.Text != "" || len(block.Images) > 0 {
				kept = append(kept, block)
			}
		}
		blocks = kept
	}
	return blocks, allowance.Err()
}

// CompileEach compiles the values of a repeatable option, but for the empty ones.
func CompileEach[T any](sources []string, compile func(string) (T, error)) ([]T, error) {
	var compiled []T
	for _, source := range sources {
		if source == "" {
			continue
		}
		one, err := compile(source)
		if err != nil {
			return nil, err
		}
		compiled = append(compiled, one)
	}
	return compiled, nil
}

// CutSpans removes spans, which are in order, from the block's text. A link goes
// when all its words do.
func CutSpans(block document.Block, spans [][]int) document.Block {
	if len(spans) == 0 {
		return block
	}
	text := make([]byte, 0, len(block.Text))
	moved := make([]int32, len(block.Text)+1) // from an offset in the old text to one in the new
	for i := range len(block.Text) {
		for len(spans) > 0 && spans[0][1] <= i {
			spans = spans[1:]
		}
		masked := len(spans) > 0 && spans[0][0] <= i
		spare := block.Text[i] == ' ' && (len(text) == 0 || text[len(text)-1] == ' ')
		if !masked && !spare {
			text = append(text, block.Text[i])
		}
		moved[i+1] = int32(len(text))
	}
	block.Text = strings.TrimSuffix(string(text), " ")
	var links []document.Link
	for _, link := range block.Links {
		start, end := min(int(moved[link.Start]), len(block.Text)), min(int(moved[link.End]), len(block.Text))
		if start < end || link.Start == link.End {
			links = append(links, document.Link{URL: link.URL, Start: start, End: end})
		}
	}
	block.Links, block.Cells = links, slices.Clone(block.Cells)
	for i, cell := range block.Cells {
		text := block.Text[:min(int(moved[cell.End]), len(block.Text))]
		start := min(int(moved[cell.Start]), len(text))
		block.Cells[i].Start, block.Cells[i].End = start, max(start, len(strings.TrimSuffix(text, " ")))
	}
	return block
}
