package amount

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersAsShopsWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"40": "40", "$44.90": "44.90", "44,90 €": "44.90", "1,299.00": "1299.00", "1.299,00 €": "1299.00", "1 299": "1299",
		"1\u00a0299,50 zł": "1299.50", "1\u202f299\u202f000": "1299000", "CHF 1'299.50": "1299.50", "1’299.–": "1299",
		"1,299": "1299", "1.299 €": "1299", "1.299,-": "1299", "1.234.567": "1234567", "₹1,29,900": "129900", "Rs.1,299": "1299",
		"0.125": "0.125", "0,125": "0.125", "1234.567": "1234.567", "1,234.567": "1234.567", "1 234,567": "1234.567", "3.14159": "3.14159", "$.99": "0.99",
		"-5 °C": "-5", "−5,5": "-5.5", "Balance: -$12.50": "-12.50", "$-12.50": "-12.50", "Kettle - 40": "40", "Model A-4": "4", "10-20": "10",
		"Only 40.": "40", "40, was 50": "40", "12 2026": "12", "5 items for 100": "5", "39.90 149.00": "39.90", "Loading...5": "5",
		"￥１，２８０": "1280", "1,280円": "1280", "1 299kr": "1299", "١٢٫٥": "12.5", "v2.10.3": "2.10", "~~45~~ 39": "39",
		"39€99": "39.99", "$29⁹⁹": "29.99", "99¢": "0.99", "$450k": "450000", "1,2 Mio. €": "1200000", "3.5万円": "35000", "3m": "3", "Rs. 499": "499",
	} {
		if got, ok := First(text, Hints{}); !ok || got.Decimal() != want {
			t.Errorf("%q gave %v, %v; want %v", text, got.Decimal(), ok, want)
		}
	}
}

func TestNumbersOfJSON(t *testing.T) {
	for text, want := range map[string]string{"1.299": "1.299", `"pm25": 12.125,`: "12.125", "rate: -1e-3": "-0.001", `"1.299,00 €"`: "", "1e999999999": ""} {
		if got, ok := JSON(text); ok != (want != "") || ok && got.Decimal() != want {
			t.Errorf("%q gave %v, %v; want %q", text, got, ok, want)
		}
	}
}

func TestAnAmountWithTwoReadings(t *testing.T) {
	for _, c := range []struct {
		text  string
		hints Hints
		want  string
	}{
		{"1.849 €", Hints{Language: "de"}, "1849"},
		{"1,849 €", Hints{Language: "de"}, "1.849"},
		{"1.849", Hints{Language: "en-GB"}, "1.849"},
		{"1.849", Hints{Language: "de-CH"}, "1.849"},
		{"1.849 €", Hints{Language: "en", Mark: ','}, "1849"},
		{"$24.990", Hints{Language: "en", Currency: "CLP"}, "24990"},
		{"12.500 KWD", Hints{}, "12.500"},
		{"1.849 €/l", Hints{Language: "de", Near: []float64{1.8}}, "1.849"},
		{"1.849 €", Hints{Language: "en", Near: []float64{1999}}, "1849"},
		{"$1,299", Hints{Language: "en", Near: []float64{30}}, "1299"},
		{"$450k", Hints{Near: []float64{500}}, "450"},
	} {
		if got, _ := First(c.text, c.hints); got.Decimal() != c.want {
			t.Errorf("%q with %+v gave %s, want %s", c.text, c.hints, got.Decimal(), c.want)
		}
	}
}

func TestThePriceAmongOtherAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"Steel Kettle 1.7 L $44.90": "$44.90", "-10% $53.99": "$53.99", "~~$49.99~~ $29.99": "$29.99", "$49.99 $29.99": "$29.99",
		"Original price was: $49.99. Current price is: $29.99": "$29.99", "Save $20 Now $1299": "$1,299", "$10 off: $35": "$35",
		"UVP 59,90 € 39,90 €": "€39.90", "Größe 42 € 39,90": "€39.90", "39,90 € 4 left": "€39.90", "Regular price £20.00": "£20.00",
		"€2.50/kg €7.50": "€7.50", "1,749 €/l": "€1,749", "10x de R$ 19,90 R$ 199,00": "R$199.00", "+ $4.99 shipping, $20": "$20",
		"£100 ex VAT £120 inc VAT": "£120", "299:-": "299 SEK", "349 kr": "349 kr", "85p": "£0.85", "$10 – $20": "$10", "Was:\n$50\n$40": "$40",
		"Only 3 left": "", "Free shipping over $50": "", "AMD 5600": "", "Free": "Free",
	} {
		if got, ok := Price(text, Hints{}); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%q gave %v, %v; want %q", text, got, ok, want)
		}
	}
}

func TestCurrencies(t *testing.T) {
	for _, c := range []struct{ text, language, want string }{
		{"$5", "", "USD"}, {"$5", "en-CA", "CAD"}, {"$5 AUD", "en", "AUD"}, {"CAD $5", "", "CAD"},
		{"5 kr", "da", "DKK"}, {"¥5", "zh", "CNY"}, {"R$ 5", "", "BRL"}, {"5 krill", "", ""},
	} {
		if got, _ := First(c.text, Hints{Language: c.language}); got.Currency != c.want {
			t.Errorf("%q in %q gave %q, want %q", c.text, c.language, got.Currency, c.want)
		}
	}
}

func TestBounds(t *testing.T) {
	for _, c := range []struct {
		bounds Bounds
		text   string
		want   bool
	}{
		{Bounds{}, "1", true},
		{Bounds{Below: new(40.0)}, "39.99", true},
		{Bounds{Below: new(40.1)}, "40.10", false},
		{Bounds{Above: new(0.3)}, "0.30000000000000001", true},
		{Bounds{Above: new(10.0), Below: new(20.0)}, "15", true},
		{Bounds{Above: new(10.0), Below: new(20.0)}, "25", false},
		{Bounds{Below: new(10.0), Above: new(20.0)}, "25", true},
		{Bounds{Below: new(10.0), Above: new(20.0)}, "15", false},
	} {
		if a, _ := First(c.text, Hints{}); c.bounds.Met(a) != c.want {
			t.Errorf("%s is %s: got %v", c.text, c.bounds, !c.want)
		}
	}
}

func TestAmountsNeverOverlap(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("1|23|456|0|.|,| |-|€|$|kr|USD|k|万|⁹⁹|\n|,-|was |\xff|１", "|"))
	rapid.Check(t, func(t *rapid.T) {
		text := Normalize(strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "pieces"), ""))
		end := 0
		for _, f := range Find(text, Hints{}) {
			if f.Start < end || f.End <= f.Start || f.End > len(text) {
				t.Fatalf("%q: %d to %d, after %d", text, f.Start, f.End, end)
			}
			end = f.End
		}
		Price(text, Hints{})
	})
}

func FuzzFirst(f *testing.F) {
	for _, seed := range []string{"1.299,00 €", "-$.5", "1 299.1.2", "１，２", "1e999", "1,2.3,4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Price(text, Hints{})
		if _, ok := First(text, Hints{}); !ok && len(text) <= maxDigits && strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "~~") {
			t.Errorf("%q gave no number", text)
		}
	})
}
