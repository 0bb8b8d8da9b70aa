package monitor

import (
	"encoding/json"
	"time"
)

// seen describes a good download, so that the next check can stop early. It is stored as Status.Seen.
type seen struct {
	Recipe       string    `json:"recipe,omitzero"` // hash of the URL, the options and the extractor's version
	ETag         string    `json:"etag,omitzero"`
	LastModified string    `json:"last_modified,omitzero"`
	Downloaded   time.Time `json:"downloaded,omitzero"` // when the server last sent a body
	BodyHash     string    `json:"body,omitzero"`
	Fingerprint  string    `json:"fingerprint,omitzero"`
	DocumentHash string    `json:"document,omitzero"`
	IsBaseline   bool      `json:"is_baseline,omitzero"` // its document is the baseline's
}

// decodeSeen gives the zero value for anything that encode did not write, which only costs a whole check.
func decodeSeen(data json.RawMessage) (s seen) {
	if json.Unmarshal(data, &s) != nil {
		return seen{}
	}
	return s
}

func (s seen) encode() json.RawMessage {
	data, _ := json.Marshal(s) // plain fields cannot fail
	return data
}
