package feed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/net/html"

	"pagefeed/internal/plain"
)

var jsonFeedVersion = plain.Pattern(`^"https?:\\?/\\?/jsonfeed\.org\\?/version`)

// IsJSON reports whether an object's own "version" names JSON Feed.
func IsJSON(body []byte) bool {
	if !bytes.Contains(body, []byte("jsonfeed.org")) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return false
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return false
		}
		if key == "version" {
			return jsonFeedVersion().Match(value)
		}
	}
	return false
}

// splitJSON reads the whole items of a JSON Feed, and reports whether the feed came to its end.
func (r *feedReader) splitJSON(text []byte) (whole bool, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err = decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); err != nil {
			break
		}
		if key == "items" {
			err = r.addJSONItems(decoder)
			continue
		}
		var value json.RawMessage
		var text string
		if err = decoder.Decode(&value); json.Unmarshal(value, &text) != nil {
			continue
		}
		switch key {
		case "title":
			r.doc.Title = r.plainText(html.EscapeString(text))
		case "home_page_url":
			r.setSite(text)
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return false, nil
	}
	return true, err
}

func (r *feedReader) addJSONItems(decoder *json.Decoder) error {
	if token, err := decoder.Token(); err != nil || token == nil {
		return err
	} else if token != json.Delim('[') {
		return errors.New(`"items" is not an array`)
	}
	for decoder.More() {
		var text json.RawMessage
		if err := decoder.Decode(&text); err != nil {
			return err
		}
		item, err := parseJSONItem(text)
		if err == nil {
			err = r.add(item, nil)
		}
		if err != nil {
			return fmt.Errorf("item %d: %w", len(r.doc.Items)+1, err)
		}
	}
	_, err := decoder.Token()
	return err
}
