package watch_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"pagefeed/watch"
)

// TestSharedCases runs the grammar's reference cases, where they are checked out
// beside the repository.
func TestSharedCases(t *testing.T) {
	data, err := os.ReadFile("../../shared/cases/watchlist.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("../shared/cases/watchlist.json is not there")
	}
	var cases []struct {
		About, Text string
		Watches     []struct {
			Feed, URL    string
			Tags, Groups []string
		}
	}
	if err := errors.Join(err, json.Unmarshal(data, &cases)); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.About, func(t *testing.T) {
			list := watch.Parse(c.Text, watch.ParseOptions{})
			if len(list.Watches) != len(c.Watches) {
				t.Fatalf("got %v, want %v; problems: %v", list.Watches, c.Watches, list.Problems)
			}
			for i, want := range c.Watches {
				got := list.Watches[i]
				if got.Feed != want.Feed || got.URL != want.URL ||
					want.Tags != nil && !slices.Equal(got.Options.Tags(), want.Tags) ||
					want.Groups != nil && !slices.Equal(groupNames(got), want.Groups) {
					t.Errorf("got %s in %v, want %+v", got, got.Groups, want)
				}
			}
		})
	}
}

func groupNames(w watch.Watch) []string {
	var names []string
	for _, group := range w.Groups {
		names = append(names, group.Name)
	}
	return names
}
