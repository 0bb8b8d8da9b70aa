package monitor

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/change"
	"pagefeed/internal/document"
)

// The parts that the store keeps for a watch.
const (
	baselinePart = "baseline" // the body that the next change is measured from
	heldPart     = "held"     // the body behind a held change, for when later checks get a 304
	memoryPart   = "memory"   // what package change has learnt
)

const (
	maxWithheld  = 20
	keepWithheld = 30 * day
)

// A storedBody is kept as one line of JSON, the bytes of the page, and for a baseline its document.
type storedBody struct {
	ContentType  string `json:"type"`
	Cut          bool   `json:"cut,omitzero"`
	Browser      bool   `json:"browser,omitzero"`
	ReadWith     string `json:"read_with,omitzero"`
	DocumentSize uint   `json:"document,omitzero"`

	body, document []byte
}

func (c *check) stored(page document.Page) storedBody {
	return storedBody{ContentType: page.ContentType, Cut: page.Cut, Browser: c.line.Options.Browser, body: page.Body}
}

func (s storedBody) encode() []byte {
	s.DocumentSize = uint(len(s.document))
	header, _ := json.Marshal(s) // plain fields cannot fail
	return slices.Concat(header, []byte("\n"), s.body, s.document)
}

func (c *check) loadBody(ctx context.Context, part string) (storedBody, error) {
	var stored storedBody
	data, err := c.loadPart(ctx, part)
	if err != nil {
		return stored, err
	}
	header, rest, _ := bytes.Cut(data, []byte("\n"))
	if err = json.Unmarshal(header, &stored); stored.DocumentSize > uint(len(rest)) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return stored, fmt.Errorf("its stored %s is damaged; `pagefeed purge` starts it afresh: %w", part, err)
	}
	end := uint(len(rest)) - stored.DocumentSize
	stored.body, stored.document = rest[:end:end], rest[end:]
	return stored, nil
}

func (c *check) loadPart(ctx context.Context, part string) ([]byte, error) {
	data, err := c.m.Store.Part(ctx, c.Watch.ID, part)
	return data, c.abortOn(err)
}

// abortOn drops the check if the store has failed, which is no fault of the page.
func (c *check) abortOn(err error) error {
	if err != nil {
		c.aborted = err
	}
	return err
}

// noteWithheld keeps a sample of what each rule has held back lately. A sample
// stands for a day, so that steady noise does not rewrite the history page at every check.
func (c *check) noteWithheld(ctx context.Context, fresh []change.Withheld) error {
	if len(fresh) == 0 {
		return nil
	}
	notes, err := c.m.Store.Withheld(ctx, c.Watch.ID)
	if err != nil {
		return c.abortOn(err)
	}
	added := false
	for _, w := range slices.Backward(fresh[:min(len(fresh), maxWithheld)]) {
		alike := func(note hashstore.Withheld) bool { return note.Rule == w.Rule && note.Place == w.Place }
		if i := slices.IndexFunc(notes, alike); i >= 0 && c.began.Sub(notes[i].Time).Abs() < day {
			continue
		}
		note := hashstore.Withheld{Time: c.began, Rule: w.Rule, Place: w.Place, Text: w.Text, Advice: w.Advice}
		notes, added = slices.Insert(slices.DeleteFunc(notes, alike), 0, note), true
	}
	if !added {
		return nil
	}
	notes = slices.DeleteFunc(notes, func(note hashstore.Withheld) bool { return c.began.Sub(note.Time) > keepWithheld })
	c.Watch.Status.Withheld = c.began
	return c.Parts.SetWithheld(notes[:min(len(notes), maxWithheld)])
}
