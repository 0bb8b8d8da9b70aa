package dates

import (
	"cmp"
	"testing"
	"time"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"2024-03-05": "2024-03-05", "at 2024/3/5 10:00": "2024-03-05", "5.3.2024": "2024-03-05", "05-Mar-2024": "2024-03-05", "05/Mar/2024": "2024-03-05",
		"March 5th, 2024": "2024-03-05", "Tue, 5 Mar 2024": "2024-03-05", "5. März 2024": "2024-03-05", "5 de marzo de 2024": "2024-03-05",
		"5 марта 2024": "2024-03-05", "2024年3月5日": "2024-03-05", "Sept. 2024": "2024-09-01", "[2024.03] news": "2024-03-01",
		"03/25/2024": "2024-03-25", "25/03/2024": "2024-03-25", "2024-03-05T10:00": "2024-03-05",
		"03/05/2024": "", "2024": "", "30 February 2024": "", "pages 12-13, 2024": "", "2024-2025": "", "CVE-2024-1234": "",
	} {
		t.Run(text, func(t *testing.T) {
			date, _ := Find(text)
			if got := date.Time.Format(time.DateOnly); got != cmp.Or(want, "0001-01-01") {
				t.Errorf("got %s, want %q", got, want)
			}
		})
	}
}
