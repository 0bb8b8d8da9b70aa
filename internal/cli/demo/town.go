package demo

import (
	"crypto/rand"
	"fmt"
	"time"
)

// How often each page has news. None is faster than two checks, and they differ
// so that the entries do not arrive together.
const (
	priceEvery   = 4 * time.Second
	ferryEvery   = 5 * time.Second
	storyEvery   = 7 * time.Second
	libraryEvery = 24 * time.Second

	listed = 5 // stories on a page
)

// town is the site at one moment. The templates call its methods.
type town struct {
	start, now time.Time
	response   int // how often the page has been served
}

// turn counts the periods that have passed since the start.
func (t town) turn(period time.Duration) int {
	return int(max(t.now.Sub(t.start), 0) / period)
}

func cycle(n int, values ...string) string { return values[n%len(values)] }

// Price is the kettle's.
func (t town) Price() string {
	return cycle(t.turn(priceEvery), "44.90", "38.50", "41.00", "36.95", "42.50", "39.90", "47.00")
}

// Ferry is the state of the island ferry, which keeps returning to "On time".
func (t town) Ferry() string {
	return cycle(t.turn(ferryEvery), "On time", "Delayed by fog", "On time", "Cancelled")
}

// ClosingDay is the one word on the library's page that is news.
func (t town) ClosingDay() string {
	return cycle(int(t.libraryAge()/libraryEvery), "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays")
}

// libraryAge starts halfway through a period, so that the first news comes soon.
func (t town) libraryAge() time.Duration { return max(t.now.Sub(t.start), 0) + libraryEvery/2 }

// The rest of the library's page is noise.

// Now is the time that the page prints.
func (t town) Now() time.Time { return t.now.UTC() }

// Views is a counter that always rises.
func (t town) Views() int { return 1200 + t.turn(time.Second/3) }

// Age is how long ago the notice was posted.
func (t town) Age() string {
	since := t.libraryAge()%libraryEvery + 2*time.Second
	return fmt.Sprintf("%d seconds ago", since/time.Second)
}

// Token differs in every response.
func (town) Token() string { return rand.Text() }

// Advert moves on with every response.
func (t town) Advert() string {
	return cycle(t.response,
		"Umbrellas at half price while it rains", "Try our smoked mackerel", "Wool socks, knitted on the island",
		"Sea charts framed in a day", "Heather honey is back in stock", "Learn to sail this summer",
		"Bicycles for hire by the hour", "Fresh bread from six each morning", "Rooms with a view of the bay",
		"Rope sold by the metre", "Hot chocolate at the lighthouse café")
}

// story is an item of the news page or of the bird log.
type story struct {
	Number      int
	Title, Text string
	Time        time.Time
}

func (t town) latestStory() int { return listed + t.turn(storyEvery) }

// News is the news page's stories, newest first.
func (t town) News() []story { return t.latest(t.news) }

// Sightings is the bird log's stories, newest first.
func (t town) Sightings() []story { return t.latest(t.sighting) }

func (t town) latest(find func(number int) story) []story {
	stories := make([]story, listed)
	for i := range stories {
		stories[i] = find(t.latestStory() - i)
	}
	return stories
}

// The lists of words have lengths with no common factor, so titles are slow to repeat.

func (t town) news(n int) story {
	what := cycle(n, "Night market", "Open-air cinema", "Repair café", "Choir concert", "Seed swap", "Chess evening", "Lantern walk")
	where := cycle(n, "the old pier", "the boat shed", "the town square", "the lighthouse", "the school yard")
	when := cycle(n, "on Friday", "this weekend", "next week")
	return t.story(n, fmt.Sprintf("%s at %s %s", what, where, when),
		cycle(n, "Entry is free and everyone is welcome.", "Bring a warm coat and something to sit on.", "Helpers are wanted for setting up.", "It goes ahead whatever the weather."))
}

func (t town) sighting(n int) story {
	birds := cycle(n, "puffins", "grey herons", "curlews", "gannets", "oystercatchers", "eider ducks", "terns")
	where := cycle(n, "off the north cliff", "in the salt marsh", "by the breakwater", "over the dunes", "on the mudflats")
	return t.story(n, fmt.Sprintf("%s %s %s", cycle(n, "Two", "Five", "Three"), birds, where),
		cycle(n, "Seen from the hide at low tide.", "Heard first, then seen against the light."))
}

func (t town) story(n int, title, text string) story {
	return story{n, title, text, t.start.Add(time.Duration(n-listed) * storyEvery).UTC()}
}
