package check

import (
	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/internal/read/list"
	"pagefeed/internal/read/page"
)

// The modes that can be suggested for a page.
const (
	SuggestPrice = string(filter.ModePrice)
	SuggestItems = string(filter.ModeItems)
	SuggestAuto  = "auto"
)

// suggest returns the mode that suits the whole page, whatever the line asks for.
func suggest(download document.Page, charset string) string {
	o := filter.Options{Charset: charset, Product: true}
	doc, err := filter.Extract(download, o)
	if err != nil || doc.Kind != document.KindPage {
		return SuggestAuto
	}
	if doc.Product != nil {
		return SuggestPrice
	}
	if parsed, err := page.Parse(download, o); err == nil && list.IsMain(parsed) {
		return SuggestItems
	}
	return SuggestAuto
}
