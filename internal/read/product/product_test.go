package product

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
)

const buy = `<button>Add to cart</button>`

func jsonLD(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

func declared(price, stock string) string {
	return jsonLD(fmt.Sprintf(`{"@type":"Product","name":"Kettle","offers":{"price":%q,"priceCurrency":"USD","availability":"https://schema.org/%s"}}`, price, stock))
}

var (
	sizes = jsonLD(`{"@type":"ProductGroup","name":"Kettle","hasVariant":[
		{"name":"Kettle Extra Large","sku":"K-XL","offers":{"price":40,"priceCurrency":"USD","availability":"OutOfStock","url":"?size=3"}},
		{"name":"Kettle Small","sku":"K-S","offers":{"price":20,"priceCurrency":"USD","availability":"InStock","url":"?size=1"}},
		{"name":"Kettle Large","sku":"K-L","offers":{"price":30,"priceCurrency":"USD","availability":"InStock","url":"?size=2"}}]}`)
	menu    = `<p class="price">$120</p><select name="quantity"><option>42</select><select><option>41<option>42.5<option>42 - Sold out<option>43 - $142<option>44 (+$5)</select>` + buy
	inCents = `<p class="price">$20.00</p><script type="application/json">{"also":{"title":"Mug","variants":[{"title":"Large","price":900}]},"product":{"variants":[{"id":11,"title":"Small","price":2000,"available":true},{"id":12,"title":"Large","price":2550,"available":false}]}}</script>`
	inAForm = `<p class="price">€19 – €25</p><form data-product_variations='[{"attributes":{"attribute_size":"small"},"display_price":19,"is_in_stock":true},{"attributes":{"attribute_size":"large"},"display_price":25,"is_in_stock":false}]'></form>`
	cards   = `<ul>` + strings.Repeat(`<li><a href="/mug"><img src="m.png">Mug</a><p class="price">$9.00</p><span>Sold out</span></li>`, 3) + `</ul>`
)

func readPage(t *testing.T, body, query string, o read.Options) (*document.Product, bool, error) {
	t.Helper()
	address := "https://shop.example/kettle" + query
	parsed, err := page.Parse(document.Page{URL: address, ContentType: "text/html; charset=utf-8", Body: []byte("<title>Kettle | Shop</title><h1>Kettle 1.7 L</h1>" + body)}, o)
	if err != nil {
		t.Fatal(err)
	}
	roots, err := selection.Roots(parsed.Tree, o)
	if err != nil {
		t.Fatal(err)
	}
	return Read(parsed, selection.WithValues(roots, false), address, o)
}

func TestRead(t *testing.T) {
	for name, c := range map[string]struct {
		body, query string
		options     read.Options
		want        string
	}{
		"shown only":                     {body: `<p>$44.90</p>` + buy, want: "44.90 USD in stock"},
		"declared only":                  {body: declared("44.90", "OutOfStock"), want: "44.90 USD out of stock"},
		"microdata":                      {body: `<div itemscope itemtype="https://schema.org/Product"><div itemprop="offers" itemscope><meta itemprop="price" content="44.9"><meta itemprop="priceCurrency" content="CAD"><link itemprop="availability" href="http://schema.org/InStock"></div></div>`, want: "44.9 CAD in stock"},
		"OpenGraph":                      {body: `<meta property="product:price:amount" content="44,90"><meta property="product:price:currency" content="EUR"><meta property="og:availability" content="out of stock">`, want: "44.90 EUR out of stock"},
		"a graph":                        {body: jsonLD(`{"@graph":[{"@type":"Product","name":"Kettle","offers":{"@id":"#o"}},{"@id":"#o","priceSpecification":[{"price":60,"priceType":"ListPrice"},{"price":50,"priceCurrency":"GBP"}]}]}`), want: "50 GBP"},
		"many prices and references":     {body: jsonLD(`[{"@id":"a","offers":[`+strings.Repeat(`{"price":5},`, 3000)+`{}]},{"name":"Kettle","offers":[`+strings.Repeat(`{"@id":"a"},`, 3000)+`{}]}]`) + strings.Repeat(`<s>$5</s> `, 3000), want: "5"},
		"a ring of references":           {body: jsonLD(`{"@id":"#a","name":"Kettle","offers":[{"@id":"#a"},{"price":5}]}`), want: "5"},
		"broken data":                    {body: jsonLD(`{"price":`) + `<p class="price">€5</p>`, want: "5 EUR"},
		"a struck list price":            {body: declared("130", "InStock") + `<p class="price"><del>$130</del> <ins>$98</ins></p>`, want: "98 USD in stock"},
		"a named list price":             {body: declared("130", "InStock") + `<p><span class="price-old">$130</span> <span class="price">$98</span></p>`, want: "98 USD in stock"},
		"a labelled list price":          {body: declared("130", "InStock") + `<p>RRP: $130</p><p>$98</p><p>You save $32</p>`, want: "98 USD in stock"},
		"declared before tax":            {body: declared("100", "InStock") + `<p class="price">$100 excl. VAT</p><p class="price">$120 incl. VAT</p>`, want: "120 USD in stock"},
		"stale data":                     {body: declared("50", "InStock") + `<p class="price">$45</p>`, want: "45 USD in stock"},
		"a fee is no price":              {body: declared("50", "InStock") + `<p>Shipping: $4.99</p><p>or 4 payments of $12.50</p>`, want: "50 USD in stock"},
		"raised cents":                   {body: `<p class="price"><sup>$</sup>29<sup>99</sup></p>`, want: "29.99 USD"},
		"cents in a box":                 {body: `<div class="price"><div>1.299</div><div class="cents">50</div><div>€</div></div>`, want: "1299.50 EUR"},
		"cents after the sign":           {body: `<p class="price">29<span>€</span><sup>99</sup></p>`, want: "29.99 EUR"},
		"a count before it":              {body: `<p class="price"><b>3</b><b>$44</b></p>`, want: "44 USD"},
		"the page's own mark":            {body: `<p class="price">1.299 €</p><p>Versand 4,90 €</p>`, want: "1299 EUR"},
		"other products":                 {body: cards + `<p>$44.90</p>` + buy, want: "44.90 USD in stock"},
		"others in the data":             {body: jsonLD(`{"@type":"Product","name":"Mug","offers":{"price":9}}`) + declared("44.90", "InStock"), want: "44.90 USD in stock"},
		"a hidden badge":                 {body: `<p>$44.90</p><span hidden>Sold out</span>`, want: "44.90 USD"},
		"a badge in a sheet":             {body: `<style>.badge{display:none}</style><p>$44.90</p><span class="badge">Sold out</span>`, want: "44.90 USD"},
		"a badge and a button":           {body: `<p>$44.90</p><span class="badge">Sold out</span>` + buy, want: "44.90 USD in stock"},
		"sold out, stale data":           {body: declared("44.90", "InStock") + `<button disabled>Sold out</button>`, want: "44.90 USD out of stock"},
		"in stock, stale data":           {body: declared("44.90", "OutOfStock") + `<p>In stock</p>` + buy, want: "44.90 USD in stock"},
		"a disabled button":              {body: `<p>$44.90</p><button disabled>Add to cart</button>`, want: "44.90 USD out of stock"},
		"a size to choose":               {body: `<p>$44.90</p><select><option>S<option>M, sold out</select><button disabled>Add to cart</button>`, want: "44.90 USD"},
		"stock with no price":            {body: `<p>Derzeit nicht verfügbar.</p>` + cards, want: "out of stock"},
		"the variant shown":              {body: sizes + `<p class="price">$30</p>`, want: "30 USD in stock"},
		"the variant selected":           {body: sizes + `<select><option>Small<option selected>Extra Large</select>`, want: "40 USD out of stock"},
		"labels in a sale":               {body: declared("130", "InStock") + `<div class="price"><span>Regular price</span> <span>$130.00</span> <span>Sale price</span> <span>$98.00</span></div>`, want: "98.00 USD in stock"},
		"two prices side by side":        {body: declared("130", "InStock") + `<p class="price"><span class="a1">$130</span> <span class="b2">$98</span></p>`, want: "98 USD in stock"},
		"was and now":                    {body: `<p>Was £60.00, now £45.00</p>` + buy, want: "45.00 GBP in stock"},
		"a price for the kilo":           {body: `<p class="price">12,90 €/kg</p><p class="price">6,45 € <a href="/tax">inkl. MwSt.</a></p>`, want: "6.45 EUR"},
		"the basket's sum":               {body: `<div class="cart-total"><span class="price">$12.00</span></div><p class="price">$44.90</p>`, want: "44.90 USD"},
		"free delivery":                  {body: `<p>Free delivery on orders over $50</p><p>$44.90</p>` + buy, want: "44.90 USD in stock"},
		"one other product":              {body: declared("44.90", "InStock") + `<h2>You may also like</h2><div><a href="/mug">Mug</a> <span class="price">$9.00</span></div>`, want: "44.90 USD in stock"},
		"others under a heading":         {body: `<p>Sold out</p><h2>Customers also bought</h2><div><h3>Mug</h3><p class="price">$9.00</p>` + buy + `</div>`, want: "out of stock"},
		"a range of offers":              {body: jsonLD(`{"@type":"Product","name":"Kettle","offers":{"@type":"AggregateOffer","lowPrice":"20","highPrice":"30","priceCurrency":"EUR"}}`), want: "20 EUR"},
		"the variant addressed":          {body: sizes + `<p class="price">$20</p>` + buy, query: "?size=3&ref=mail", want: "40 USD out of stock"},
		"a variant by name":              {body: sizes, options: read.Options{Variant: "large"}, want: "30 USD in stock"},
		"a variant by number":            {body: sizes, query: "?size=1", options: read.Options{Variant: "k-xl"}, want: "40 USD out of stock"},
		"a selection":                    {body: declared("50", "InStock") + `<p class="price">$50</p><p id="used">$35</p>`, options: read.Options{Select: "#used"}, want: "35 USD in stock"},
		"a selector that matches others": {body: `<p>Sold out</p>` + cards, options: read.Options{Select: ".price"}, want: "out of stock"},
		"a selected card":                {body: buy + cards, options: read.Options{Select: "li:first-child .price"}, want: "9.00 USD in stock"},
		"an option that is sold out":     {body: menu, options: read.Options{Variant: "42"}, want: "120 USD out of stock"},
		"an option with a price":         {body: menu, options: read.Options{Variant: "43"}, want: "142 USD in stock"},
		"an option that costs more":      {body: menu, options: read.Options{Variant: "44"}, want: "125 USD in stock"},
		"a disabled radio button":        {body: declared("50", "InStock") + `<input type="radio" id="x"><label for="x">XL</label><input type="radio" id="l" disabled><label for="l">L</label>`, options: read.Options{Variant: "L"}, want: "50 USD out of stock"},
		"a size that is part of a word":  {body: jsonLD(`{"name":"Men's Kettle","offers":{"price":5,"priceCurrency":"USD"}}`) + `<select><option disabled>S<option>M</select>`, options: read.Options{Variant: "S"}, want: "5 USD out of stock"},
		"variants in cents":              {body: inCents, options: read.Options{Variant: "large"}, want: "25.50 USD out of stock"},
		"a script's variant addressed":   {body: inCents, query: "?variant=12", want: "25.50 USD out of stock"},
		"variants in an attribute":       {body: inAForm, options: read.Options{Variant: "Large"}, want: "25 EUR out of stock"},
		"prices of other variants":       {body: `<button><span class="price">$9</span></button><button aria-pressed="true"><span class="price">$12</span></button>`, want: "12 USD"},
		"a sign with more after it":      {body: `<p><b>3,980</b>円（税込）</p><p>送料 550円</p>`, want: "3980 JPY"},
		"cents after number and sign":    {body: `<p class="price">49€<sup>99</sup></p>`, want: "49.99 EUR"},
		"an unknown currency":            {body: `<p class="price">R 1 299</p>`, want: "1299"},
		"thousands in the data":          {body: declared("1.299", "InStock") + `<p class="price">$1.299</p><p>Envío $4,90</p>`, want: "1299 USD in stock"},
		"a sale price before tax":        {body: declared("40", "InStock") + `<p class="special-price"><span class="price-including-tax">$48</span> <span class="price-excluding-tax">$40</span></p>`, want: "48 USD in stock"},
		"hidden on a phone only":         {body: `<p class="hidden md:block">$45</p><p>Filters: $5</p><button class="disabled:opacity-50">Add to cart</button>`, want: "45 USD in stock"},
		"given away":                     {body: `<p class="price"><s>$19.99</s> Free</p>`, want: "0 USD"},
		"delivered free":                 {body: `<p class="price"><s>$19.99</s> <b>Free</b> delivery</p>` + buy, want: "in stock"},
		"discontinued":                   {body: declared("50", "Discontinued"), want: "out of stock"},
		"sold out, with extras":          {body: `<p>Sold out</p><label><input type="checkbox">Warranty <span class="price">$9</span></label>`, want: "out of stock"},
		"a notice with more to say":      {body: `<p>Currently unavailable. We don't know when or if this item will be back in stock.</p>`, want: "out of stock"},
		"a labelled notice":              {body: `<p>$5</p><p>Availability: <b>Out of stock</b></p>` + buy, want: "5 USD out of stock"},
		"a notice in any language":       {body: `<p class="price">$5</p><p class="stock out-of-stock">Neturime</p>`, want: "5 USD out of stock"},
		"a colour that is sold out":      {body: `<p>$5</p><ul class="swatches"><li class="sold-out">Forest green<li>Red</ul><button disabled>Add to cart</button>`, want: "5 USD"},
		"a button in any language":       {body: `<p>$5</p><button name="x" class="single_add_to_cart_button">Lisa korvi</button>`, want: "5 USD in stock"},
		"a button that only notifies":    {body: `<p class="price">$5</p><p>Sold out</p><button class="add-to-cart">Tell me</button>`, want: "5 USD out of stock"},
		"a selected meta":                {body: `<meta name="cost" content="35.50">`, options: read.Options{Select: "meta"}, want: "35.50"},
	} {
		t.Run(name, func(t *testing.T) {
			product, _, err := readPage(t, c.body, c.query, c.options)
			if err != nil {
				t.Fatal(err)
			}
			got := string(product.Stock)
			if price := product.Price; price != nil {
				got = price.Decimal() + " " + price.Currency + " " + got
			}
			if got = strings.TrimSpace(got); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWordsAboutStock(t *testing.T) {
	for want, notices := range map[document.Stock]string{
		document.InStock:      "10 in stock|Back in stock|Nu op voorraad|Plus de 10 en stock|Ca. 5 auf Lager",
		document.OutOfStock:   "0 in stock|Not currently in stock|Back in stock soon|Ce produit n’est plus en stock|Ej i lager|Nu este în stoc|Нет в наличии|Este producto se ha agotado|£35 - SOLD",
		document.StockUnknown: "340 sold|Almost sold out|Out of stock in 3 stores|Si está agotado, avísenos",
	} {
		for notice := range strings.SplitSeq(notices, "|") {
			if got, _, err := readPage(t, `<p class="price">$5</p><p>`+notice+`</p>`, "", read.Options{}); err != nil || got.Stock != want {
				t.Errorf("%s: got %+v, %v; want %q", notice, got, err, want)
			}
		}
	}
}

func TestWordsThatSetAnAmountAside(t *testing.T) {
	for other := range strings.SplitSeq("$10 x 4 with no interest|Pay in 4 of $10|30-day lowest price: $35|A $65 value|Earn $2 in rewards|Price reduced from $60|Approximately €37|$80/kg", "|") {
		if got, _, err := readPage(t, `<p>`+other+`</p><p>$40/ea</p>`+buy, "", read.Options{}); err != nil || got.Price.String() != "$40" {
			t.Errorf("%s: got %+v, %v", other, got, err)
		}
	}
}

func TestReadFailsWithAHint(t *testing.T) {
	for _, c := range []struct{ body, variant, want string }{
		{`<p>A history of the kettle.</p>` + cards, "", "render=browser"},
		{sizes, "Tiny", "Kettle Small"},
		{`<p>$5</p>`, "Tiny", "names no offers"},
		{`<p>$5</p><div class="reviews"><select><option>Newest</select></div>`, "Newest", "names no offers"},
	} {
		if _, _, err := readPage(t, c.body, "", read.Options{Variant: c.variant}); !strings.Contains(cmp.Or(err, fmt.Errorf("none")).Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestAPageWithMoneyIsNotYetAShop(t *testing.T) {
	for body, want := range map[string]bool{
		`<p>Level 2.8 m</p><p>Parking £2.50</p>`: false, cards: false,
		jsonLD(`[{"name":"Mug","offers":{"price":9}},{"name":"Cup","offers":{"price":8}},{"name":"Jug","offers":{"price":7}}]`): false,
		declared("5", "InStock"): true, `<p>$5</p>` + buy: true, `<p class="price">$5</p>`: true,
	} {
		if _, got, _ := readPage(t, body, "", read.Options{}); got != want {
			t.Errorf("%s: got %v", body, got)
		}
	}
}
