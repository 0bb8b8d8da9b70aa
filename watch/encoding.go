package watch

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// fileFormat is how a file was saved, so that an edit can save it the same way.
type fileFormat struct {
	start   string // its first bytes, which hold any byte order mark
	lineEnd string // empty for "\n", and for a mixture, which is left as it is
}

func decode(data []byte) (string, fileFormat, error) {
	if len(data) > maxListBytes {
		return "", fileFormat{}, errTooLarge
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fileFormat{}, err
	}
	text, saved := string(decoded), fileFormat{start: string(data[:min(len(data), 3)])}
	switch newlines := strings.Count(text, "\n"); {
	case newlines == 0 && strings.Contains(text, "\r"):
		saved.lineEnd = "\r"
	case newlines > 0 && newlines == strings.Count(text, "\r\n"):
		saved.lineEnd = "\r\n"
	}
	if saved.lineEnd != "" {
		text = strings.ReplaceAll(text, saved.lineEnd, "\n")
	}
	return text, saved, checkText(text)
}

func checkText(text string) error {
	if strings.HasPrefix(text, `{\rtf`) {
		return errors.New("this is rich text; save the list as plain text, in UTF-8")
	}
	number := 1
	for line := range strings.Lines(text) {
		if strings.Contains(line, "\x00") {
			return fmt.Errorf("line %d has a NUL byte, which text does not; remove it, or save the list as UTF-8", number)
		}
		if !utf8.ValidString(line) {
			return fmt.Errorf("line %d is not UTF-8 text; save the list as UTF-8", number)
		}
		number++
	}
	return nil
}

// encode refuses what decode would, so that an edited list can always be read.
func (s fileFormat) encode(text string) ([]byte, error) {
	if err := checkText(text); err != nil {
		return nil, err
	}
	data := []byte(text)
	if s.lineEnd != "" {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte(s.lineEnd))
	}
	encoding := unicode.UTF8
	switch {
	case strings.HasPrefix(s.start, "\xef\xbb\xbf"):
		encoding = unicode.UTF8BOM
	case strings.HasPrefix(s.start, "\xff\xfe"):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(s.start, "\xfe\xff"):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	data, err := encoding.NewEncoder().Bytes(data)
	if len(data) > maxListBytes {
		return nil, errTooLarge
	}
	return data, err
}
