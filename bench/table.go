package main

import (
	"fmt"
	"strings"
	"time"
)

// table is the result of a benchmark.
type table struct {
	rows [][]string // the first is the head
	note string
}

func newTable(head ...string) *table { return &table{rows: [][]string{head}} }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// String returns the table as Markdown.
func (t *table) String() string {
	var out strings.Builder
	for i, row := range t.rows {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&out, "|%s\n", strings.Repeat("---|", len(row)))
		}
	}
	if t.note != "" {
		fmt.Fprintf(&out, "\n%s\n", t.note)
	}
	return out.String()
}

// absent stands for a figure of a peer that was left out.
const absent = "–"

func target(text string, met bool) string {
	if met {
		return text
	}
	return text + ": **missed**"
}

func millis(d time.Duration) string  { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
func megabytes(bytes int64) string   { return fmt.Sprintf("%d MB", bytes/1e6) }

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }
