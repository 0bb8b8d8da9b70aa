package chart

import (
	"bytes"
	"encoding/csv"
	"strings"
	"time"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
)

// CSVHeader is the first line of every CSV file.
const CSVHeader = "time,amount,currency,in_stock,url"

// Series is the readings of one watch, the oldest first.
type Series struct {
	URL      string
	Readings []document.Reading
	Bounds   amount.Bounds
}

// CSV returns a row for each reading. No field can start with text from a page, which a spreadsheet might run as a formula.
func CSV(all ...Series) []byte {
	rows := [][]string{strings.Split(CSVHeader, ",")}
	for _, series := range all {
		for _, r := range series.Readings {
			value, currency := "", ""
			if r.Amount != nil {
				value, currency = r.Amount.Decimal(), r.Amount.Currency
			}
			inStock := map[document.Stock]string{document.InStock: "true", document.OutOfStock: "false"}[r.Stock]
			rows = append(rows, []string{r.Time.UTC().Format(time.RFC3339), value, currency, inStock, series.URL})
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a buffer takes every write
	return out.Bytes()
}
