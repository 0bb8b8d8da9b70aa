// Package chart shows the readings of a price or a number as SVG and as CSV.
package chart

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
)

// The drawing's size and the edges of its plot, in pixels.
const (
	width, height = 640, 250
	left, right   = 64.0, 628.0
	top, bottom   = 34.0, 222.0
	lastStep      = 40.0 // the width of the last reading, which holds until further notice
)

// These colours can be read on white and on black.
const blue, green, orange, grey = "#2f81d9", "#2a9455", "#cf7016", "#7d8590"

type drawing struct {
	strings.Builder
	readings  []document.Reading
	unit      amount.Amount // the newest amount; those in another currency are not drawn
	low, high float64
}

// SVG draws the readings as steps, with the lowest, the bounds and the times out of
// stock. It depends on no clock and has no style or script, so any page can hold it.
func SVG(series Series) template.HTML {
	if len(series.Readings) == 0 {
		return ""
	}
	d := &drawing{readings: series.Readings}
	for _, r := range d.readings {
		d.unit = *cmp.Or(r.Amount, &d.unit)
	}
	lowest := -1
	values := series.Bounds.Sizes()
	for i, r := range d.readings {
		if d.isDrawn(r) {
			values = append(values, r.Amount.Value.InexactFloat64())
			if lowest < 0 || r.Amount.Value.LessThan(d.readings[lowest].Amount.Value) {
				lowest = i
			}
		}
	}
	summary := "Now " + d.readings[len(d.readings)-1].String()
	if lowest >= 0 {
		summary += " · lowest " + d.readings[lowest].Amount.String() + " on " + d.readings[lowest].Time.UTC().Format("2 Jan 2006")
	}
	summary = html.EscapeString(summary)
	d.add(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 %d %d" role="img" aria-label="%s" font-family="system-ui, sans-serif" font-size="13" fill="%s">`, width, height, summary, grey)
	d.add(`<text x="%g" y="16" font-weight="600">%s</text>`, left, summary)
	d.outOfStock()
	d.dates()
	if lowest >= 0 {
		d.scale(slices.Min(values), slices.Max(values))
		d.bound("below", series.Bounds.Below)
		d.bound("above", series.Bounds.Above)
		d.steps()
		d.add(`<circle cx="%.1f" cy="%.1f" r="4.5" fill="%s"><title>lowest</title></circle>`, d.x(lowest), d.y(d.readings[lowest].Amount.Value.InexactFloat64()), green)
	}
	d.add(`</svg>`)
	return template.HTML(d.String())
}

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

func (d *drawing) isDrawn(r document.Reading) bool {
	return r.Amount != nil && r.Amount.Comparable(d.unit)
}

// x returns where reading i starts. The one after the last starts at the right edge.
func (d *drawing) x(i int) float64 {
	if i == len(d.readings) {
		return right
	}
	return left + (right-left-lastStep)*float64(d.readings[i].Time.Sub(d.readings[0].Time))/float64(max(1, d.span()))
}

func (d *drawing) span() time.Duration {
	return d.readings[len(d.readings)-1].Time.Sub(d.readings[0].Time)
}

func (d *drawing) y(value float64) float64 { return bottom - (bottom-top)*(value-d.low)/(d.high-d.low) }

// scale chooses the range of the plot, and draws a line at each round number in it.
func (d *drawing) scale(low, high float64) {
	margin := max((high-low)/8, math.Abs(high)/1e6)
	if high == low {
		margin = cmp.Or(math.Abs(high)/10, 1)
	}
	d.low, d.high = low-margin, high+margin
	rough := (d.high - d.low) / 5
	power := int32(math.Floor(math.Log10(rough)))
	step := decimal.New(10, power)
	for _, digit := range []int64{5, 2, 1} {
		if smaller := decimal.New(digit, power); smaller.InexactFloat64() >= rough {
			step = smaller
		}
	}
	for tick := decimal.NewFromFloat(d.low).Div(step).Ceil().Mul(step); tick.InexactFloat64() <= d.high; tick = tick.Add(step) {
		y := d.y(tick.InexactFloat64())
		d.add(`<path d="M%g %.1fH%g" stroke="%s" stroke-opacity=".25"/><text x="%g" y="%.1f" text-anchor="end">%s</text>`, left, y, right, grey, left-6, y+4, tick)
	}
}

func (d *drawing) bound(name string, value *float64) {
	if value != nil {
		y := d.y(*value)
		d.add(`<path d="M%g %.1fH%g" stroke="%s" stroke-dasharray="5 4"/><text x="%g" y="%.1f" fill="%[4]s">%[7]s %[8]s</text>`, left, y, right, orange, left+4, y+15, name, decimal.NewFromFloat(*value))
	}
}

func (d *drawing) steps() {
	var path strings.Builder
	for i, r := range d.readings {
		if !d.isDrawn(r) {
			continue
		}
		if y := d.y(r.Amount.Value.InexactFloat64()); i > 0 && d.isDrawn(d.readings[i-1]) {
			fmt.Fprintf(&path, "V%.1fH%.1f", y, d.x(i+1))
		} else {
			fmt.Fprintf(&path, "M%.1f %.1fH%.1f", d.x(i), y, d.x(i+1))
		}
	}
	d.add(`<path d="%s" fill="none" stroke="%s" stroke-width="2.5" stroke-linejoin="round"/>`, &path, blue)
}

func (d *drawing) outOfStock() {
	var path strings.Builder
	for i, r := range d.readings {
		if r.Stock == document.OutOfStock {
			fmt.Fprintf(&path, "M%.1f %gH%.1fV%gH%.1fZ", d.x(i), top, max(d.x(i+1), d.x(i)+1), bottom, d.x(i))
		}
	}
	if path.Len() > 0 {
		d.add(`<path d="%s" opacity=".2"/>`, &path)
		d.add(`<path d="M%g 5h12v12h-12Z" opacity=".3"/><text x="%g" y="16" text-anchor="end">out of stock</text>`, right-96, right)
	}
}

// dates labels the first reading, the last, and the middle of the time between them.
func (d *drawing) dates() {
	layout := "2 Jan 2006"
	if span := d.span(); span > 0 && span < time.Hour {
		layout = "15:04:05 UTC"
	} else if span < 4*24*time.Hour {
		layout = "2 Jan 15:04 UTC"
	}
	for i, anchor := range []string{"start", "middle", "end"} {
		if i == 0 || d.span() > 0 {
			x := left + (right-left-lastStep)*float64(i)/2
			d.add(`<path d="M%.1f %gv5" stroke="%s"/><text x="%.1f" y="%g" text-anchor="%s">%s</text>`,
				x, bottom, grey, x, bottom+19, anchor, d.readings[0].Time.Add(d.span()/2*time.Duration(i)).UTC().Format(layout))
		}
	}
	d.add(`<path d="M%g %gH%g" stroke="%s"/>`, left, bottom, right, grey)
}
