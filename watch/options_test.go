package watch_test

import (
	"strings"
	"testing"

	"pagefeed/watch"
)

// Lines of the first release may hold the newer keys by chance, so a mistake in one never costs the watch.
func TestNewerOptions(t *testing.T) {
	for _, c := range []struct{ heading, words, want, warning string }{
		{"", "mode=price variant=Blue by=10% only=drops", `mode=price only=drops variant=Blue by="10%"`, ""},
		{"", "by=2.50 only=restock mode=price", "mode=price only=restock by=2.50", ""},
		{"", "item=li title=h2 link=a.more date=time pages=3 full=yes", "item=li title=h2 link=a.more date=time pages=3 full=yes", ""},
		{"", "full=yes", "full=yes", ""},
		{"", "click=.ok click=.more scroll=2", "render=browser click=.ok click=.more scroll=2", ""},
		{"", "by=Smith pages=12-30", "", "by= is ignored"},
		{"", "mode=price by=0", "mode=price", "above zero"},
		{"", "mode=items pages=21", "mode=items", "from 1 to 20"},
		{"", "mode=items title=Publications", "mode=items", "not a CSS selector"},
		{"", "click=here", "", "not a CSS selector"},
		{"", "pages=2", "", "only with mode=items"},
		{"", "only=drops", "", "only with mode=price"},
		{"", "mode=price full=yes", "mode=price", "only on lists and feeds"},
		{"", "render=http scroll=2", "", "only with render=browser"},
		{"", "scroll=2 render=http", "", "does not work with render=http"},
		{"pages=2 by=5", "mode=items", "mode=items pages=2", ""},
		{"", "private=yes", "private=yes", ""},
		{"private=yes", "", "private=yes", ""},
		{"private=yes", "private=no", "", ""},
		{"private=yes", "private=", "private=yes", "no value"},
		{"", "private=false", "private=yes", "counts as private=yes"},
		{"", "private=yes private=no", "private=yes", "given twice"},
		{"", "Private=yes", "private=yes", "in lower case"},
		{"", "private = yes", "private=yes", "without spaces"},
		{"", "] private=yes and more", "private=yes", "after the link"},
	} {
		t.Run(c.heading+"/"+c.words, func(t *testing.T) {
			list := watch.Parse("== Group "+c.heading+" ==\n* [https://a.test Page "+c.words+"]", watch.ParseOptions{})
			if len(list.Watches) != 1 || list.Watches[0].Options.String() != c.want {
				t.Fatalf("got %+v, want one watch with %q", list, c.want)
			}
			if warned := len(list.Problems) > 0; warned != (c.warning != "") || warned && (!list.Problems[0].Warning || !strings.Contains(list.Problems[0].Message, c.warning)) {
				t.Errorf("got %+v, want a warning with %q", list.Problems, c.warning)
			}
			if again := watch.Parse(list.Watches[0].String(), watch.ParseOptions{}); again.Watches[0].Options.String() != c.want {
				t.Errorf("written and read again, it is %+v", again)
			}
		})
	}
}

func TestAHeadingThatIsNotClosedKeepsItsLinksPrivate(t *testing.T) {
	for _, heading := range []string{"== Board private=yes", "== Board == private=yes"} {
		list := watch.Parse("== Town ==\n[https://a.example A]\n"+heading+"\n[https://b.example B]\n=== Old ===\n[https://c.example C]\n== Shops ==\n[https://d.example D]", watch.ParseOptions{})
		for i, want := range []bool{false, true, true, false} {
			if w := list.Watches[i]; w.Options.Private != want {
				t.Errorf("with %q, %s has private=%v", heading, w.Title, w.Options.Private)
			}
		}
	}
}
