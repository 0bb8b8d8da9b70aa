package plain

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		" two\r\n lines\t":        "two lines",
		"\x1b[31mred\x07\u009b":   "[31mred",
		"left\u202eright":         "leftright",
		"bad \xff byte":           "bad \ufffd byte",
		"joined\u200demoji stays": "joined\u200demoji stays",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCut(t *testing.T) {
	for text, want := range map[string]string{
		"fits!":   "fits!",
		"longer":  "long…",
		"日本語の文章":  "日本語の…",
		"one two": "one…",
	} {
		if got := Cut(text, 5); got != want {
			t.Errorf("Cut(%q, 5) = %q, want %q", text, got, want)
		}
	}
}
