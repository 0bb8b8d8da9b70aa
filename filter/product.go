package filter

import (
	"errors"
	"fmt"

	"golang.org/x/net/html"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/read/data"
	"pagefeed/internal/read/selection"
)

// asProduct makes d a document of the product's price and stock, and nothing else.
func asProduct(d *Document, product *Product) {
	d.Kind, d.Product, d.Blocks = KindProduct, product, nil
	if product.Price != nil {
		d.Blocks = append(d.Blocks, Block{Text: "Price: " + product.Price.String(), Place: "price"})
	}
	if product.Stock != document.StockUnknown {
		d.Blocks = append(d.Blocks, Block{Text: "Stock: " + string(product.Stock), Place: "stock"})
	}
}

// readData reads JSON, XML, text or a file. With mode=price, its first line is the price.
func readData(kind Kind, download Page, o Options) (*Document, error) {
	doc, err := data.Read(kind, download, o)
	if err != nil || o.Mode != ModePrice {
		return doc, err
	}
	if len(doc.Blocks) == 1 && kind != KindFile {
		price, found := amount.JSON(doc.Blocks[0].Text)
		if !found || kind != KindJSON {
			price, found = amount.Own(doc.Blocks[0].Text, amount.Hints{})
		}
		if found {
			asProduct(doc, &Product{Price: &price})
			return doc, nil
		}
	}
	return nil, errors.New("mode=price needs a shop's page, or a jq= or xpath= that gives one price")
}

// readEmbeddedJSON runs jq= on the JSON inside the selected elements.
func readEmbeddedJSON(d *Document, roots []*html.Node, o Options) error {
	o.Charset = "utf-8"
	inner, err := readData(KindJSON, Page{Body: selection.JSON(roots)}, o)
	if err != nil {
		return fmt.Errorf("in the selected part: %w", err)
	}
	d.Kind, d.Blocks, d.Product, d.NeedsBrowser = inner.Kind, inner.Blocks, inner.Product, false
	return nil
}

// withValues gives selected elements the text that stands for their values.
func withValues(roots []*html.Node, o Options) []*html.Node {
	if o.Select == "" && o.XPath == "" {
		return roots
	}
	return selection.WithValues(roots, o.Mode != ModePrice && !o.NoImages && !o.NoHTML)
}
