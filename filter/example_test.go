package filter_test

import (
	"fmt"
	"log"

	"pagefeed/filter"
)

func ExampleExtract() {
	page := filter.Page{
		URL:         "https://example.org/shop/",
		ContentType: "text/html; charset=utf-8",
		Body: []byte(`<h1>Kettles</h1>
			<table><tr><td><a href="steel">Steel</a><td>38.50</table>
			<p class="visitors">12 people are looking</p>`),
	}
	doc, err := filter.Extract(page, filter.Options{Ignore: []string{".visitors"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, block := range doc.Blocks {
		fmt.Println(block.Text)
		for _, link := range block.Links {
			fmt.Println(" ", block.Text[link.Start:link.End], "→", link.URL)
		}
	}
	// Output:
	// Kettles
	// Steel | 38.50
	//   Steel → https://example.org/shop/steel
}
