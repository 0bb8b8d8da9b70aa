package check

import (
	"pagefeed/filter"
	"pagefeed/internal/document"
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
	return SuggestAuto
}
