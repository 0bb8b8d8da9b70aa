package list

import (
	"cmp"
	"testing"
	"time"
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

func TestItemDates(t *testing.T) {
	for text, want := range map[string]string{
		"2024-03-05": "2024-03-05", "at 2024/3/5 10:00": "2024-03-05", "5.3.2024": "2024-03-05", "05-Mar-2024": "2024-03-05", "05/Mar/2024": "2024-03-05",
		"March 5th, 2024": "2024-03-05", "Tue, 5 Mar 2024": "2024-03-05", "5. März 2024": "2024-03-05", "5 de marzo de 2024": "2024-03-05",
		"5 марта 2024": "2024-03-05", "2024年3月5日": "2024-03-05", "Sept. 2024": "2024-09-01", "[2024.03] news": "2024-03-01",
		"03/25/2024": "2024-03-25", "25/03/2024": "2024-03-25", "2024-03-05T10:00": "2024-03-05",
		"03/05/2024": "", "2024": "", "30 February 2024": "", "pages 12-13, 2024": "", "2024-2025": "", "CVE-2024-1234": "",
	} {
		t.Run(text, func(t *testing.T) {
			date, _ := findItemDate(text)
			if got := date.time.Format(time.DateOnly); got != cmp.Or(want, "0001-01-01") {
				t.Errorf("got %s, want %q", got, want)
			}
		})
	}
}
