package document

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"slices"
)

// Hash returns the SHA-256, in hexadecimal, of all that a decision about the
// document could depend on. Documents with equal hashes need no comparing.
func (d *Document) Hash() string {
	sum := sha256.New()
	w := &writer{flush: func(data []byte) { _, _ = sum.Write(data) }} // a hash cannot fail
	w.text(string(d.Kind), d.Title, d.ItemSelector, string(d.Gate))
	w.flag(d.NeedsBrowser, d.Product != nil)
	if p := d.Product; p != nil {
		w.text(Reading{Amount: p.Price}.String(), string(p.Stock))
	}
	w.blocks(d.Blocks)
	for _, item := range d.Items {
		w.text(item.ID, item.Title, item.Link, item.Author, item.Text, item.HTML)
		w.number(int(item.Published.Unix()), int(item.Updated.Unix()), len(item.Enclosures))
		for _, enclosure := range item.Enclosures {
			w.text(enclosure.URL, enclosure.Type)
			w.number(int(enclosure.Length))
		}
		w.endPart()
	}
	w.flush(w.data)
	return hex.EncodeToString(sum.Sum(nil))
}

// rareParts are those of a document that most pages lack.
type rareParts struct {
	Items   []Item
	Product *Product
}

// Append adds a document to data, in a form that only the same build of the program can decode.
// What every page has is written by hand, which is several times faster than gob.
func Append(data []byte, d *Document) ([]byte, error) {
	size := 1000
	for i := range d.Blocks {
		size += len(d.Blocks[i].Text) + 100*len(d.Blocks[i].Links) + 40
	}
	w, hasRare := &writer{data: slices.Grow(data, size)}, d.Items != nil || d.Product != nil
	w.text(string(d.Kind), d.Title, d.Language, d.ItemSelector, d.AssumedCharset, string(d.Gate))
	w.flag(d.NeedsBrowser, hasRare)
	w.number(len(d.Feeds))
	w.text(d.Feeds...)
	if w.blocks(d.Blocks); !hasRare {
		return w.data, nil
	}
	out := bytes.NewBuffer(w.data)
	err := gob.NewEncoder(out).Encode(rareParts{d.Items, d.Product})
	return out.Bytes(), err
}

// Decode reads what Append added.
func Decode(data []byte) (d *Document, err error) {
	r, hasRare := reader{data: data, shared: string(data)}, false
	d = &Document{Kind: Kind(r.text()), Title: r.text(), Language: r.text(), ItemSelector: r.text(), AssumedCharset: r.text(), Gate: Gate(r.text())}
	r.flag(&d.NeedsBrowser, &hasRare)
	for range r.count() {
		d.Feeds = append(d.Feeds, r.text())
	}
	if d.Blocks = r.blocks(); r.broken {
		return nil, errors.New("the stored document breaks off")
	}
	if hasRare {
		var rare rareParts
		err = gob.NewDecoder(bytes.NewReader(data[r.at:])).Decode(&rare)
		d.Items, d.Product = rare.Items, rare.Product
	}
	return d, err
}

// A writer writes fields so that no two sequences of them give the same bytes.
type writer struct {
	data  []byte
	flush func([]byte) // if set, it takes the data in pieces
}

func (w *writer) blocks(blocks []Block) {
	w.number(len(blocks))
	last := &Block{}
	for i := range blocks {
		b := &blocks[i]
		sameHeading, samePlace, newRecord := b.Heading == last.Heading, b.Place == last.Place, b.Record != nil && (last.Record == nil || *b.Record != *last.Record)
		w.flag(b.Ranked, b.Header, sameHeading, samePlace, b.Record != nil, newRecord)
		w.text(b.Text, b.Chrome, b.Time.Value, b.Time.Text)
		if !sameHeading {
			w.text(b.Heading)
		}
		if !samePlace {
			w.text(b.Place)
		}
		if newRecord {
			w.number(b.Record.Number)
			w.text(b.Record.Name, b.Record.Link)
		}
		w.data = binary.AppendUvarint(w.data, b.Field)
		w.number(int(b.Region), len(b.Links), len(b.Images), len(b.Cells))
		for _, link := range b.Links {
			w.text(link.URL)
			w.number(link.Start, link.End)
		}
		for _, image := range b.Images {
			w.text(image.URL, image.Alt)
		}
		for _, cell := range b.Cells {
			w.text(cell.Column)
			w.number(cell.Start, cell.End)
		}
		w.endPart()
		last = b
	}
}

func (w *writer) text(fields ...string) {
	for _, field := range fields {
		w.data = append(binary.AppendUvarint(w.data, uint64(len(field))), field...)
	}
}

func (w *writer) number(fields ...int) {
	for _, field := range fields {
		w.data = binary.AppendUvarint(w.data, uint64(field))
	}
}

func (w *writer) flag(fields ...bool) {
	bits := 0
	for i, field := range fields {
		if field {
			bits |= 1 << i
		}
	}
	w.number(bits)
}

func (w *writer) endPart() {
	if w.flush != nil && len(w.data) > 2048 {
		w.flush(w.data)
		w.data = w.data[:0]
	}
}

// A reader takes the fields of a writer apart. Past the end it gives zero values.
type reader struct {
	data   []byte
	shared string // the same bytes, of which every text is a part
	at     int
	broken bool
}

func (r *reader) blocks() []Block {
	blocks, records := listOf[Block](r.count()), map[int]*Record{}
	last := &Block{}
	for i := range blocks {
		b := &blocks[i]
		var sameHeading, samePlace, inRecord, newRecord bool
		r.flag(&b.Ranked, &b.Header, &sameHeading, &samePlace, &inRecord, &newRecord)
		b.Text, b.Chrome, b.Time, b.Heading, b.Place = r.text(), r.text(), Time{Value: r.text(), Text: r.text()}, last.Heading, last.Place
		if !sameHeading {
			b.Heading = r.text()
		}
		if !samePlace {
			b.Place = r.text()
		}
		if newRecord {
			record := Record{Number: r.number(), Name: r.text(), Link: r.text()}
			if records[record.Number] == nil {
				records[record.Number] = &record
			}
			b.Record = records[record.Number]
		} else if inRecord {
			b.Record = last.Record
		}
		b.Field, b.Region = r.unsigned(), Region(r.number())
		b.Links, b.Images, b.Cells = listOf[Link](r.count()), listOf[Image](r.count()), listOf[Cell](r.count())
		for j := range b.Links {
			b.Links[j] = Link{URL: r.text(), Start: r.number(), End: r.number()}
		}
		for j := range b.Images {
			b.Images[j] = Image{URL: r.text(), Alt: r.text()}
		}
		for j := range b.Cells {
			b.Cells[j] = Cell{Column: r.text(), Start: r.number(), End: r.number()}
		}
		last = b
	}
	return blocks
}

// listOf returns nil for a length of zero, as the readers of pages do.
func listOf[T Block | Link | Image | Cell](length int) []T {
	if length == 0 {
		return nil
	}
	return make([]T, length)
}

func (r *reader) unsigned() uint64 {
	value, size := binary.Uvarint(r.data[r.at:])
	r.at, r.broken = r.at+max(size, 0), r.broken || size <= 0
	return value
}

func (r *reader) number() int { return int(r.unsigned()) }

// count reads the number of things that follow, each of which takes a byte at least.
func (r *reader) count() int {
	count := r.unsigned()
	if r.broken = r.broken || count > uint64(len(r.data)-r.at); r.broken {
		return 0
	}
	return int(count)
}

func (r *reader) text() string {
	length := r.count()
	r.at += length
	return r.shared[r.at-length : r.at]
}

func (r *reader) flag(fields ...*bool) {
	bits := r.number()
	for i, field := range fields {
		*field = bits&(1<<i) != 0
	}
}
