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

// The drawing takes the width that it is given, so that its text can be read on a phone too.
const (
	left, right = 10.0, 100.0 // the edges of the plot, in per cent of the width
	lastStep    = 6.0         // the width of the last reading, which holds until further notice
	top, bottom = 56.0, 236.0 // in pixels
	height      = 262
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
	now, least := html.EscapeString("Now "+d.readings[len(d.readings)-1].String()), ""
	if lowest >= 0 {
		least = html.EscapeString("Lowest " + d.readings[lowest].Amount.String() + " on " + d.readings[lowest].Time.UTC().Format("2 Jan 2006"))
	}
	d.add(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="100%%" height="%d" role="img" aria-label="%s. %s" font-family="system-ui, sans-serif" font-size="13" fill="%s">`, height, now, least, grey)
	d.add(`<text y="14" font-weight="600">%s</text><text y="33" fill="%s">%s</text>`, now, green, least)
	d.outOfStock()
	d.dates()
	if lowest >= 0 {
		d.scale(slices.Min(values), slices.Max(values))
		d.bound("below", series.Bounds.Below)
		d.bound("above", series.Bounds.Above)
		d.steps()
		d.add(`<circle cx="%.2f%%" cy="%.1f" r="4.5" fill="%s"><title>lowest</title></circle>`, d.x(lowest), d.y(d.readings[lowest].Amount.Value.InexactFloat64()), green)
	}
	d.add(`</svg>`)
	return template.HTML(d.String())
}

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

// path adds a shape whose x is in per cent. It is stretched to the drawing's width, but its outline is not.
func (d *drawing) path(shape, attributes string) {
	d.add(`<svg viewBox="0 0 100 %d" preserveAspectRatio="none"><path d="%s" vector-effect="non-scaling-stroke" %s/></svg>`, height, shape, attributes)
}

// rule adds a line across the drawing.
func (d *drawing) rule(y float64, colour, attributes string) {
	d.add(`<line x2="100%%" y1="%.1f" y2="%.1[1]f" stroke="%s" %s/>`, y, colour, attributes)
}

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
		d.rule(y, grey, `stroke-opacity=".25"`)
		d.add(`<text y="%.1f">%s</text>`, y-4, tick)
	}
}

func (d *drawing) bound(name string, value *float64) {
	if value != nil {
		y := d.y(*value)
		d.rule(y, orange, `stroke-dasharray="5 4"`)
		d.add(`<text x="%g%%" y="%.1f" fill="%s">%s %s</text>`, left, y+15, orange, name, decimal.NewFromFloat(*value))
	}
}

func (d *drawing) steps() {
	var path strings.Builder
	for i, r := range d.readings {
		if !d.isDrawn(r) {
			continue
		}
		if y := d.y(r.Amount.Value.InexactFloat64()); i > 0 && d.isDrawn(d.readings[i-1]) {
			fmt.Fprintf(&path, "V%.1fH%.2f", y, d.x(i+1))
		} else {
			fmt.Fprintf(&path, "M%.2f %.1fH%.2f", d.x(i), y, d.x(i+1))
		}
	}
	d.path(path.String(), `fill="none" stroke="`+blue+`" stroke-width="2.5" stroke-linejoin="round"`)
}

func (d *drawing) outOfStock() {
	var path strings.Builder
	for i, r := range d.readings {
		if r.Stock == document.OutOfStock {
			fmt.Fprintf(&path, "M%.2f %gH%.2fV%gH%.2fZ", d.x(i), top, max(d.x(i+1), d.x(i)+0.3), bottom, d.x(i))
		}
	}
	if path.Len() > 0 {
		d.path(path.String(), `opacity=".2"`)
		d.add(`<text x="100%%" y="14" text-anchor="end"><tspan fill-opacity=".4">■</tspan> out of stock</text>`)
	}
}

// dates labels the first reading and the last.
func (d *drawing) dates() {
	layout := "2 Jan 2006"
	if span := d.span(); span > 0 && span < time.Hour {
		layout = "15:04:05 UTC"
	} else if span < 4*24*time.Hour {
		layout = "2 Jan 15:04 UTC"
	}
	label := func(i int, anchor string) {
		d.add(`<line x1="%.2f%%" x2="%.2[1]f%%" y1="%g" y2="%g" stroke="%s"/>`, d.x(i), bottom, bottom+5, grey)
		d.add(`<text x="%.2f%%" y="%g" text-anchor="%s">%s</text>`, d.x(i), bottom+19, anchor, d.readings[i].Time.UTC().Format(layout))
	}
	label(0, "start")
	if d.span() > 0 {
		label(len(d.readings)-1, "end")
	}
	d.rule(bottom, grey, "")
}
