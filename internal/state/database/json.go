package database

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A pass reads and writes a few JSON values for every watch. This library, which is the standard
// library's next, does that in half the time. With these options, it and encoding/json read each other's output.
var jsonOptions = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true))

// EncodeJSON returns the stored form of a value.
func EncodeJSON[T any](value *T) ([]byte, error) { return json.Marshal(value, jsonOptions) }

// DecodeJSON reads the stored form of a value.
func DecodeJSON[T any](data []byte, value *T) error { return json.Unmarshal(data, value, jsonOptions) }
