package watch_test

import (
	"fmt"
	"log"

	"pagefeed/watch"
)

func ExampleParse() {
	list := watch.Parse(`
== Shopping every=6h ==
* [https://example.org/kettle Steel Kettle select=".price" below=40]
* [https://example.org/toaster Toaster mode=quick]
`, watch.ParseOptions{})

	for _, w := range list.Watches {
		fmt.Println(w.Feed, w.Groups[0].Name, w.Schedules[0].Every, w.Options)
	}
	for _, problem := range list.Problems {
		fmt.Printf("line %d: %s\n", problem.Line, problem.Message)
	}
	// Output:
	// steel_kettle shopping 6h0m0s select=.price below=40
	// line 4: mode=: "quick" is not a choice; use auto, text, exact, items or price
}

func ExampleAdd() {
	link, err := watch.Link("https://example.org/jobs", "Jobs", "select=main ul")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(watch.Add("== Work ==\n<!-- Ask before removing any. -->\n", link, "Work"))
	// Output:
	// == Work ==
	// <!-- Ask before removing any. -->
	// * [https://example.org/jobs Jobs select="main ul"]
}
