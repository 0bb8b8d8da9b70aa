package importer

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/watch"
)

// A Target is a place to which the other program sent notifications.
type Target struct {
	Name    string
	Setting string // a line of TOML, with a variable in the place of each secret

	source string   // what the other program has, secrets and all
	links  []string // of the watches that use it
	forAll bool
}

// Pieces of the patterns below. What a pattern captures is shown, so no group may hold a secret.
const (
	appriseHost   = `([\w.-]+(?::\d+)?)`
	appriseSecret = `[^/@]+`
)

// appriseServices turn Apprise's addresses, as changedetection.io has them, into Shoutrrr's.
// In a service, $1 is a part that is no secret, <PLAIN> tells whether TLS is off, and any other <NAME> becomes a variable.
var appriseServices = []struct {
	name    string
	pattern func() *regexp.Regexp
	service string
}{
	{"telegram", plain.Pattern(`^tgram://(?:bot)?\d+:[\w-]+/([@\w:/-]+)$`), "telegram://<TOKEN>@telegram?chats=$1"},
	{"discord", plain.Pattern(`^discord://(?:\w+@)?(\d+)/` + appriseSecret + `$`), "discord://<TOKEN>@$1"},
	{"discord", plain.Pattern(`^https://discord(?:app)?\.com/api/webhooks/(\d+)/` + appriseSecret + `$`), "discord://<TOKEN>@$1"},
	{"slack", plain.Pattern(`^(?:slack://(?:\w+@)?|https://hooks\.slack\.com/services/)(T\w+)/(B\w+)/\w+(?:/.*)?$`), "slack://hook:$1-$2-<TOKEN>@webhook"},
	{"slack", plain.Pattern(`^slack://(?:\w+@)?xoxb-` + appriseSecret + `/#?([\w-]+)$`), "slack://<BOT_TOKEN>@$1"},
	{"pushover", plain.Pattern(`^pover://\w+@\w+(?:/|$)([\w/-]*)$`), "pushover://shoutrrr:<TOKEN>@<USER_KEY>/?devices=$1"},
	{"pushbullet", plain.Pattern(`^pbul://` + appriseSecret + `$`), "pushbullet://<TOKEN>"},
	{"gotify", plain.Pattern(`^gotifys?://` + appriseHost + `((?:/[\w.-]+)*)/` + appriseSecret + `$`), "gotify://$1$2/<TOKEN>?disabletls=<PLAIN>"},
	{"ntfy", plain.Pattern(`^(?:ntfys?://(?:ntfy\.sh/)?|https://ntfy\.sh/)[\w-]+$`), "ntfy://ntfy.sh/<TOPIC>"},
	{"ntfy", plain.Pattern(`^ntfys?://` + appriseHost + `/[\w-]+$`), "ntfy://$1/<TOPIC>?disabletls=<PLAIN>"},
	{"ntfy", plain.Pattern(`^ntfys?://[^/:]+:[^/]+@` + appriseHost + `/[\w-]+$`), "ntfy://<USER>:<PASSWORD>@$1/<TOPIC>?disabletls=<PLAIN>"},
	{"matrix", plain.Pattern(`^matrixs?://[^/:]+:[^/]+@` + appriseHost + `/([#!][\w#!:./-]+)$`), "matrix://<USER>:<PASSWORD>@$1/?rooms=$2&disabletls=<PLAIN>"},
	{"matrix", plain.Pattern(`^matrixs?://[^/:]+@` + appriseHost + `/([#!][\w#!:./-]+)$`), "matrix://:<TOKEN>@$1/?rooms=$2&disabletls=<PLAIN>"},
	{"mattermost", plain.Pattern(`^mmosts?://(?:\w+@)?` + appriseHost + `/` + appriseSecret + `$`), "mattermost://$1/<TOKEN>?disabletls=<PLAIN>"},
	{"rocketchat", plain.Pattern(`^rockets://\w+/\w+@` + appriseHost + `(?:/.*)?$`), "rocketchat://$1/<TOKEN_A>/<TOKEN_B>"},
	{"signal", plain.Pattern(`^signals?://` + appriseHost + `/(\+\d+)((?:/\+\d+)+)$`), "signal://$1/$2$3?disabletls=<PLAIN>"},
	{"bark", plain.Pattern(`^barks://` + appriseHost + `/` + appriseSecret + `$`), "bark://:<DEVICE_KEY>@$1"},
	{"googlechat", plain.Pattern(`^gchat://([\w-]+)/` + appriseSecret + `/` + appriseSecret + `$`), "googlechat://chat.googleapis.com/v1/spaces/$1/messages?key=<KEY>&token=<TOKEN>"},
	{"ifttt", plain.Pattern(`^ifttt://[\w-]+[@/]([\w/-]+)$`), "ifttt://<KEY>/?events=$1"},
	{"join", plain.Pattern(`^join://\w+/([\w./]+)$`), "join://shoutrrr:<API_KEY>@join/?devices=$1"},
}

var (
	variablePlace = plain.Pattern(`<(\w+)>`)
	schemeOf      = plain.Pattern(`^[a-z]{1,20}://`)
)

// addAppriseTarget adds the target for an address. link is the watch that uses it, or "" for all.
func (im *Import) addAppriseTarget(address, link string) {
	bare, _, _ := strings.Cut(address, "?") // its options are about the look of a message
	bare = strings.TrimRight(bare, "/")
	scheme := schemeOf().FindString(bare)
	for _, s := range appriseServices {
		if !s.pattern().MatchString(bare) {
			continue
		}
		service := strings.Replace(s.pattern().ReplaceAllString(bare, s.service), "<PLAIN>", strconv.FormatBool(!strings.HasSuffix(scheme, "s://")), 1)
		if start, query, found := strings.Cut(service, "?"); found {
			service = start + "?" + strings.ReplaceAll(query, "/", ",") // Apprise lists its recipients in the path
		}
		im.addTarget(s.name, "service", strings.TrimSuffix(service, "?devices="), address, link)
		return
	}
	const note = "the notifications to %s are not carried over (set up [notify] in pagefeed.toml)"
	if text := fmt.Sprintf(note, cmp.Or(scheme, "an unknown address")); !slices.Contains(im.Notes, text) {
		im.Notes = append(im.Notes, text)
	}
}

// addReporters adds the targets for the reporters that urlwatch or webchanges has switched on.
func (im *Import) addReporters(reporters mapping) {
	for _, name := range slices.Sorted(maps.Keys(reporters)) {
		reporter, _ := asMapping(reporters[name]) // what is not a mapping is not switched on
		if !reporter.is("enabled", true) || name == "stdout" {
			continue
		}
		host := func(key string) string {
			if address, err := url.Parse(reporter.text(key)); err == nil {
				return address.Host + strings.TrimRight(address.Path, "/")
			}
			return ""
		}
		var chats []string
		for _, chat := range members(reporter["chat_id"]) {
			chats = append(chats, scalar(chat))
		}
		switch service := map[string]string{
			"telegram":   "telegram://<TOKEN>@telegram?chats=" + strings.Join(chats, ","),
			"pushover":   "pushover://shoutrrr:<TOKEN>@<USER_KEY>/",
			"pushbullet": "pushbullet://<TOKEN>",
			"matrix":     "matrix://:<TOKEN>@" + host("homeserver") + "/?rooms=" + reporter.text("room_id"),
			"gotify":     "gotify://" + host("server_url") + "/<TOKEN>?disabletls=" + strconv.FormatBool(strings.HasPrefix(reporter.text("server_url"), "http:")),
		}[name]; {
		case service != "":
			im.addTarget(name, "service", service, name, "")
		case name == "slack" || name == "discord":
			im.addTarget(name, "webhook", "<WEBHOOK_URL>", name, "")
		default:
			im.note("the reporter %.40s is not carried over (set up [notify] in pagefeed.toml)", name)
		}
	}
}

func (im *Import) addTarget(name, key, value, source, link string) {
	i := slices.IndexFunc(im.Targets, func(t Target) bool { return t.source == source })
	if i < 0 {
		if i = len(im.Targets); slices.ContainsFunc(im.Targets, func(t Target) bool { return t.Name == name }) {
			name += "_" + strconv.Itoa(i+1)
		}
		value = variablePlace().ReplaceAllString(plain.Line(value), "$${"+strings.ToUpper(name)+"_$1}")
		im.Targets = append(im.Targets, Target{Name: name, Setting: key + " = " + strconv.Quote(value), source: source})
	}
	if link == "" {
		im.Targets[i].forAll = true
	} else {
		im.Targets[i].links = append(im.Targets[i].links, link)
	}
}

// Settings returns the targets as tables for pagefeed.toml. list is the watchlist after Merge, which names the feeds.
func (im Import) Settings(list string) string {
	feedsByURL := map[string][]string{}
	for _, w := range listedWatches(list) {
		feedsByURL[w.URL] = append(feedsByURL[w.URL], strconv.Quote(w.Feed))
	}
	var text strings.Builder
	for _, target := range im.Targets {
		fmt.Fprintf(&text, "\n[notify.%s]\n%s\n", target.Name, target.Setting)
		if target.forAll {
			continue
		}
		var feeds []string
		for _, w := range watch.Parse(strings.Join(target.links, "\n"), watch.ParseOptions{}).Watches {
			feeds = append(feeds, feedsByURL[w.URL]...)
		}
		slices.Sort(feeds)
		fmt.Fprintf(&text, "feeds = [%s]\n", strings.Join(slices.Compact(feeds), ", "))
	}
	return text.String()
}
