package chart

import (
	"encoding/xml"
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
)

var update = flag.Bool("update", false, "rewrite the picture in the manual")

// seriesOf makes readings that are nine days apart. One that ends in "out" is out of stock.
func seriesOf(texts ...string) Series {
	series := Series{URL: "https://shop.example/kettle?a=1,2"}
	for i, text := range texts {
		r := document.Reading{Time: time.Date(2026, 3, 1+9*i, 12, 0, 0, 0, time.UTC), Stock: document.InStock}
		if a, found := amount.First(text, amount.Hints{}); found {
			r.Amount = &a
		}
		if strings.HasSuffix(text, "out") {
			r.Stock = document.OutOfStock
		}
		series.Readings = append(series.Readings, r)
	}
	return series
}

func TestTheManualShowsARealChart(t *testing.T) {
	const file = "../../../docs/price-chart.svg"
	series := seriesOf("$49.90", "$47.50", "$49.90", "$44.90", "$44.90 out", "$46.00", "$42.50", "$36.95", "$44.90", "$43.00", "$38.50")
	series.Bounds.Below = new(40.0)
	got := strings.Replace(string(SVG(series)), `width="100%"`, `width="640"`, 1) // a picture has no page to take its width from
	for _, want := range []string{"Now $38.50", "Lowest $36.95 on 3 May 2026", "below 40", "out of stock"} {
		if !strings.Contains(got, want) {
			t.Errorf("the chart lacks %q", want)
		}
	}
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); err != nil || got != string(want) {
		t.Errorf("%s differs (%v); run the test with -update", file, err)
	}
}

func TestOddReadingsGiveAWellFormedChart(t *testing.T) {
	for _, texts := range [][]string{{"0"}, {"out"}, {"-5", "5"}, {"$1", "out", "€2"}, {`5 ש"ח`}, {"0.000001", "99999999999999999999"}, {"1.00000000000000000001", "1"}} {
		got := string(SVG(seriesOf(texts...)))
		if err := xml.Unmarshal([]byte(got), new(struct{})); err != nil || strings.Contains(got, "NaN") || strings.Contains(got, "Inf") || strings.Contains(got, "%!") {
			t.Errorf("%q: %v\n%s", texts, err, got)
		}
	}
}

func TestCSV(t *testing.T) {
	const want = `time,amount,currency,in_stock,url
2026-03-01T12:00:00Z,1299.50,EUR,true,"https://shop.example/kettle?a=1,2"
2026-03-10T12:00:00Z,,,false,"https://shop.example/kettle?a=1,2"
`
	if got := string(CSV(seriesOf("1.299,50 €", "out"))); got != want {
		t.Errorf("got %s", got)
	}
}
