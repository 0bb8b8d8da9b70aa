package editor

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestProblemsStandAtTheirLines(t *testing.T) {
	const old, bad = "\n[https://example.org/a A every=never]\n", "[https://example.org/b B select=[]\n"
	r := newRig(t, old)
	text := r.open("/edit/").follow("1 problem").want(200, ".problems", "Line 2", "every=")
	text = text.press("Save", "text", "Notes"+old).want(200, "main", "Saved.")
	text.press("Look for problems", "text", "[https://example.org/c C]").want(200, "main", "No problems")

	refused := text.press("Save", "text", old+bad).want(422, ".problems", "Line 2", "Line 3", "B select=[")
	r.wantList("Notes" + old)
	if numbers := strings.Split(refused.Find(".gutter").Text(), "\n"); numbers[2] != "3" || refused.text("mark#line3.bad") != "3" {
		t.Errorf("the lines are numbered %q", numbers)
	}
	refused.press("Save anyway").want(200, "main", "Saved.")
	r.wantList(old + bad)
}

func TestSavingMakesAMissingList(t *testing.T) {
	r := newRig(t, "")
	must(t, os.Remove(r.options.List.Source.Location))
	r.open("/edit/").want(200, "main", "Nothing is watched yet").follow("List text").press("Save", "text", "</textarea> é").want(200, "textarea", "</textarea> é")
	r.wantList("</textarea> é\n")
}

func TestSavesAtOnceLoseNothing(t *testing.T) {
	const people = 6
	r := newRig(t, "Shared\n")
	opened := r.open("/edit/text")
	var saves sync.WaitGroup
	for i := range people {
		saves.Go(func() {
			opened.press("Save", "text", fmt.Sprintf("Shared\nLine %d\n", i))
		})
	}
	saves.Wait()
	for i := range people {
		if list := r.list(); strings.Count(list, fmt.Sprintf("Line %d\n", i)) != 1 {
			t.Errorf("want line %d once in:\n%s", i, list)
		}
	}
}
