package report

import (
	"cmp"
	"time"

	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

// Price is a product's price and stock, or a watched number, as far as they are known.
type Price struct {
	Price    string `json:"price,omitzero" doc:"A decimal"`
	Currency string `json:"currency,omitzero" doc:"An ISO 4217 code"`
	InStock  *bool  `json:"in_stock,omitzero"`
}

func newPrice(reading document.Reading) (p Price) {
	if reading.Amount != nil {
		p.Price, p.Currency = reading.Amount.Decimal(), reading.Amount.Currency
	}
	if reading.Stock != document.StockUnknown {
		p.InStock = new(reading.Stock == document.InStock)
	}
	return p
}

// Preview is what a check of a page would see.
type Preview struct {
	URL       string        `json:"url"`
	Title     string        `json:"title"`
	Kind      document.Kind `json:"kind"`
	Suggested string        `json:"suggested" enum:"price,items,auto"`
	Feeds     []string      `json:"feeds"`
	Price
	Verdict      string        `json:"verdict,omitzero"`
	Lines        []string      `json:"lines"`
	Items        []PreviewItem `json:"items"`
	ItemSelector string        `json:"item_selector,omitzero"`
	LeftOut      []LeftOut     `json:"left_out"`
	NeedsBrowser bool          `json:"needs_browser,omitzero"`
	Error        string        `json:"error,omitzero"`
}

// PreviewItem is an item of a list or a feed.
type PreviewItem struct {
	Title     string    `json:"title"`
	Link      string    `json:"link,omitzero"`
	Published time.Time `json:"published,omitzero"`
	Text      string    `json:"text,omitzero"`
}

// LeftOut is text that a rule takes for noise.
type LeftOut struct {
	Rule   string `json:"rule"`
	Text   string `json:"text"`
	Advice string `json:"advice"`
}

// NewPreview describes what check.Look returned. Error is for the caller to fill in.
func NewPreview(line watch.Watch, p check.Preview) Preview {
	out := Preview{
		URL: cmp.Or(p.Page.URL, line.URL), Suggested: p.Suggested, Price: newPrice(p.Reading), Verdict: p.Verdict,
		Feeds: []string{}, Lines: []string{}, Items: []PreviewItem{}, LeftOut: []LeftOut{},
	}
	for _, left := range p.LeftOut {
		out.LeftOut = append(out.LeftOut, LeftOut{Rule: left.Rule, Text: left.Text, Advice: left.Advice})
	}
	doc := p.Document
	if doc == nil {
		return out
	}
	out.Title, out.Kind, out.Feeds = doc.Title, doc.Kind, append(out.Feeds, doc.Feeds...)
	out.ItemSelector, out.NeedsBrowser = doc.ItemSelector, doc.NeedsBrowser
	for _, block := range doc.Blocks {
		if block.Text != "" && block.Chrome == "" {
			out.Lines = append(out.Lines, block.Text)
		}
	}
	for _, item := range doc.Items {
		out.Items = append(out.Items, PreviewItem{Title: item.Title, Link: item.Link, Published: item.Published, Text: item.Text})
	}
	return out
}
