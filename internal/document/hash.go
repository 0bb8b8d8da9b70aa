package document

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"
)

// Hash returns the SHA-256, in hexadecimal, of all that a decision about the
// document could depend on. Documents with equal hashes need no comparing.
func (d *Document) Hash() string {
	sum := sha256.New()
	w := fieldWriter{bufio.NewWriter(sum)}
	w.text(string(d.Kind), d.Title, d.ItemSelector, string(d.Gate))
	if d.NeedsBrowser {
		w.text("needs browser")
	}
	if p := d.Product; p != nil {
		w.text("product", Reading{Amount: p.Price}.String(), string(p.Stock))
	}
	w.number(int64(len(d.Blocks)), int64(len(d.Items)))
	for _, block := range d.Blocks {
		w.text(block.Text, block.Heading, block.Place, block.Chrome, strconv.FormatBool(block.Ranked))
		w.structure(block)
		w.number(int64(len(block.Links)), int64(len(block.Images)))
		for _, link := range block.Links {
			w.text(link.URL)
			w.number(int64(link.Start), int64(link.End))
		}
		for _, image := range block.Images {
			w.text(image.URL, image.Alt)
		}
	}
	for _, item := range d.Items {
		w.text(item.ID, item.Title, item.Link, item.Author, item.Text, item.HTML)
		w.number(item.Published.UnixMilli(), item.Updated.UnixMilli(), int64(len(item.Enclosures)))
		for _, enclosure := range item.Enclosures {
			w.text(enclosure.URL, enclosure.Type)
			w.number(enclosure.Length)
		}
	}
	_ = w.out.Flush()
	return hex.EncodeToString(sum.Sum(nil))
}

// fieldWriter writes fields so that no two sequences of them give the same
// bytes. It writes to a hash, which cannot fail.
type fieldWriter struct{ out *bufio.Writer }

// structure writes what the analysis of the page says of a block. A record's name
// and link are those of one of its lines.
func (w fieldWriter) structure(block Block) {
	record := 0
	if block.Record != nil {
		record = block.Record.Number
	}
	w.text(block.Time.Value, block.Time.Text, strconv.FormatBool(block.Header))
	w.number(int64(block.Region), int64(record), int64(block.Field), int64(len(block.Cells)))
	for _, cell := range block.Cells {
		w.text(cell.Column)
		w.number(int64(cell.Start), int64(cell.End))
	}
}

func (w fieldWriter) text(fields ...string) {
	for _, field := range fields {
		w.number(int64(len(field)))
		_, _ = w.out.WriteString(field)
	}
}

func (w fieldWriter) number(fields ...int64) {
	for _, field := range fields {
		_, _ = w.out.Write(binary.AppendVarint(w.out.AvailableBuffer(), field))
	}
}
