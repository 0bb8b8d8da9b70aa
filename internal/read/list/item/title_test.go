package item

import (
	"testing"
)

func TestCitedTitle(t *testing.T) {
	for line, want := range map[string]string{
		"A. Author. Folding maps. Example Letters, 2024.":                                       "Folding maps",
		"Ann B. Author, Bo van Writer, et al. Do maps fold? In Examples, 2024.":                 "Do maps fold?",
		"Author, A. B., & Writer, B. (2024, May). Maps vs. globes in U.S. schools. Letters, 3.": "Maps vs. globes in U.S. schools",
		"Ann Author and Bo Writer: Folding maps. Letters (2024)":                                "Folding maps",
		"Author, A., Writer, B. Folding Paper Maps. Example Notes. 2024.":                       "",
		"Author A, Writer BC. Folding Paper Maps. Example Notes. 2024.":                         "",
		"Spring Meeting. The board met in May 2024. Minutes follow.":                            "",
		"Ann Author and Bo Writer. They will join us. Welcome!":                                 "",
		"In 2024, we moved to a larger room. Come and see. It is bright.":                       "",
	} {
		if got := citedTitle(line); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}
