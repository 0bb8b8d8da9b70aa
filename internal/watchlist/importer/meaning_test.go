package importer

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/internal/cli/config"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

// changedetection is a state with one watch that has these keys besides.
func changedetection(keys string) string {
	return `{"watching": {"a": {"url": "https://a.test", "title": "A", ` + keys + `}}}`
}

func job(keys string) string { return "name: A\nurl: https://a.test\n" + keys }

func TestSettingsAreKeptOrNamed(t *testing.T) {
	for _, c := range []struct{ content, options, note string }{
		{changedetection(`"processor": "restock_diff"`), "mode=price", ""},
		{changedetection(`"processor": "restock_diff", "restock_settings": {"follow_price_changes": false}`), "mode=price only=restock", ""},
		{changedetection(`"processor": "restock_diff", "restock_settings": {"price_change_min": 5, "price_change_max": 9}`), "mode=price below=5 above=9", ""},
		{changedetection(`"trigger_text": ["Sale"]`), "", "add when=(?i)Sale"},
		{changedetection(`"text_should_not_be_present": ["Sold"]`), `unless="(?i)Sold"`, "only its arrival"},
		{changedetection(`"conditions": [{"field": "extracted_number", "operator": "<", "value": 5}]`), "", "add below=5"},
		{changedetection(`"conditions": [{"field": "word_count", "operator": "<", "value": 5}]`), "", "conditions"},
		{changedetection(`"filter_text_removed": false`), "", "add only=added"},
		{changedetection(`"browser_steps": [{"operation": "Click element", "selector": ".more"}, {"operation": "Scroll down"}]`), "click=.more scroll=1", ""},
		{changedetection(`"browser_steps": [{"operation": "Click element", "selector": "xpath://a"}]`), "", "click= takes CSS"},
		{changedetection(`"browser_steps": [{"operation": "Click element", "selector": "a"}, {"operation": "Execute JS"}]`), "", "browser_steps"},
		{job("use_browser: firefox"), "render=browser", ""},
		{job("use_browser: no"), "", ""},
		{job("kind: browser\nwait_for_selector: {selector: .list, state: visible}"), "render=browser wait=.list", ""},
		{job("kind: browser\nwait_for_selector: {selector: .spinner, state: hidden}"), "render=browser", "wait_for_selector"},
		{job("additions_only: disable_safeguard"), "", "add only=added"},
		{job("additions_only: 0.5"), "", "add only=added"},
		{job(`filter: [{re.sub: '^\d+'}]`), "", "re.sub"},
		{job(`filter: [{re.sub: '(?m)^\d+'}]`), `mask="(?m)^\d+"`, ""},
		{job(`filter: [{re.sub: '\$[^a]'}]`), `mask="\$[^a&#93;"`, ""},
		{job(`filter: [{re.sub: {pattern: 'Price: (\d+)', repl: '\1'}}, {grepi: Price}]`), "", "the filter grepi"},
		{job(`filter: [sort, {grepi: Price}]`), `mask=".*Price.*"`, "the filter sort"},
		{job("additions_only: 0"), "", ""},
		{job(`filters: [html2text, {keep_lines_containing: "* ["}]`), "", "every change is reported"},
		{job(`filter: [{jq: .a}, {grep: '"price":'}]`), "jq=.a", "every change is reported"},
		{job("filter: [{css: 'a, b'}, {css: c}]"), `select="a, b"`, "the filter css"},
	} {
		im := read(t, save(t, c.content))
		want := watch.Parse("[https://a.test A "+c.options+"]", watch.ParseOptions{}).Watches[0].String()
		notes := strings.ReplaceAll(strings.Join(im.Notes, "\n"), `"`, "")
		if im.Lines[0].Link != want || !strings.Contains(notes, c.note) || (c.note == "") != (notes == "") {
			t.Errorf("%s\ngave %s with %q, want %s with %q", c.content, im.Lines[0].Link, notes, want, c.note)
		}
	}
}

func TestAnImportedWatchReadsWhatItReadBefore(t *testing.T) {
	const page = `<html><p>Outside<div id="box" class="a"><p>One<div class="b"><p>Two</div></div>
		<script>var x = 1</script><script type="application/json">[1]</script><script type="application/ld+json">{"offers": {"price": "38.50"}}</script>`
	for _, c := range []struct{ content, body, want string }{
		{job("filter: [{css: '#box'}, {css: div.a}]"), page, "One Two"},
		{job("filter: [{css: div.a}, {css: div}]"), page, "One Two"},
		{job("filter: [{element-by-id: box}, {css: 'div > div'}, {css: .b}]"), page, "Two"},
		{job("filter: [{css: div.a}, {css: body p}]"), page, "One Two"},
		{job("filter: [{css: 'script[type*=ld]'}, html2text, {jq: .offers.price}]"), page, "38.50"},
		{changedetection(`"include_filters": ["json:$..price"]`), page, "38.50"},
		{changedetection(`"conditions": [{"field": "extracted_number", "operator": "<", "value": 40}]`), "<html><p>12.5% off, now 35", "12.5% off, now 35"},
		{changedetection(`"include_filters": ["json:$.offers.price"]`), page, "38.50"},
		{changedetection(`"include_filters": ["json:$..price"]`), `{"price": "38.50"}`, "38.50"},
	} {
		link := read(t, save(t, c.content)).Lines[0].Link
		doc, err := filter.Extract(document.Page{Body: []byte(c.body)}, watch.Parse(link, watch.ParseOptions{}).Watches[0].Options.Filter)
		if err != nil {
			t.Errorf("%s: %v", link, err)
			continue
		}
		var lines []string
		for _, block := range doc.Blocks {
			lines = append(lines, block.Text)
		}
		if got := strings.Join(lines, " "); got != c.want {
			t.Errorf("%s reads %q, want %q", link, got, c.want)
		}
	}
}

// checkSettings wants tables that show no secret, and that are valid once their variables are set.
func checkSettings(t *testing.T, im Import) string {
	t.Helper()
	settings := im.Settings("")
	if strings.Contains(settings+strings.Join(im.Notes, ""), "SECRET") {
		t.Errorf("a secret is in %s or %q", settings, im.Notes)
	}
	filled := os.Expand(settings, func(name string) string {
		return cmp.Or(map[string]string{
			"TELEGRAM_TOKEN": "1:a", "GOTIFY_TOKEN": "Aaaaaaaaaaaaaaa", "SLACK_TOKEN": strings.Repeat("a", 24),
			"PUSHBULLET_TOKEN": strings.Repeat("a", 34),
			"SLACK_BOT_TOKEN":  "xoxb:123456789012-1234567890123-" + strings.Repeat("a", 24), "SLACK_WEBHOOK_URL": "https://hook.test",
		}[name], "value")
	})
	file, err := config.Read(save(t, filled), nil)
	must(t, err)
	if _, err := file.Notify(); err != nil {
		t.Errorf("%s: %v", settings, err)
	}
	return settings
}

func TestAppriseAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"tgram://123:SECRET/-100/@shop/?format=html":    "telegram://${TELEGRAM_TOKEN}@telegram?chats=-100,@shop",
		"discord://bot@42/SECRET":                       "discord://${DISCORD_TOKEN}@42",
		"https://discord.com/api/webhooks/42/SECRET":    "discord://${DISCORD_TOKEN}@42",
		"slack://T00000000/B00000000/SECRET/#news":      "slack://hook:T00000000-B00000000-${SLACK_TOKEN}@webhook",
		"slack://xoxb-1-2-SECRET/#news":                 "slack://${SLACK_BOT_TOKEN}@news",
		"pover://SECRET@SECRET":                         "pushover://shoutrrr:${PUSHOVER_TOKEN}@${PUSHOVER_USER_KEY}/",
		"pover://SECRET@SECRET/phone":                   "pushover://shoutrrr:${PUSHOVER_TOKEN}@${PUSHOVER_USER_KEY}/?devices=phone",
		"pbul://o.SECRET":                               "pushbullet://${PUSHBULLET_TOKEN}",
		"gotify://push.test:8080/sub/SECRET":            "gotify://push.test:8080/sub/${GOTIFY_TOKEN}?disabletls=true",
		"ntfy://SECRET":                                 "ntfy://ntfy.sh/${NTFY_TOPIC}",
		"ntfys://push.test/SECRET":                      "ntfy://push.test/${NTFY_TOPIC}?disabletls=false",
		"ntfys://me:SEC@SECRET@push.test/SECRET":        "ntfy://${NTFY_USER}:${NTFY_PASSWORD}@push.test/${NTFY_TOPIC}?disabletls=false",
		"matrixs://me:SECRET@chat.test/#a:chat.test/#b": "matrix://${MATRIX_USER}:${MATRIX_PASSWORD}@chat.test/?rooms=#a:chat.test,#b&disabletls=false",
		"matrixs://SECRET@chat.test/!a:chat.test":       "matrix://:${MATRIX_TOKEN}@chat.test/?rooms=!a:chat.test&disabletls=false",
		"mmosts://chat.test/SECRET":                     "mattermost://chat.test/${MATTERMOST_TOKEN}?disabletls=false",
		"rockets://SECRET/SECRET@chat.test/#news":       "rocketchat://chat.test/${ROCKETCHAT_TOKEN_A}/${ROCKETCHAT_TOKEN_B}",
		"signal://api.test:8080/+15550100/+15550101":    "signal://api.test:8080/+15550100/+15550101?disabletls=true",
		"barks://push.test/SECRET":                      "bark://:${BARK_DEVICE_KEY}@push.test",
		"gchat://space/SECRET/SECRET":                   "googlechat://chat.googleapis.com/v1/spaces/space/messages?key=${GOOGLECHAT_KEY}&token=${GOOGLECHAT_TOKEN}",
		"ifttt://SECRET@changed":                        "ifttt://${IFTTT_KEY}/?events=changed",
		"join://SECRET/group.all":                       "join://shoutrrr:${JOIN_API_KEY}@join/?devices=group.all",
		"posts://hook.test/SECRET":                      "",
		"SECRET":                                        "",
	} {
		var im Import
		im.addAppriseTarget(address, "")
		if settings := checkSettings(t, im); want == "" && len(im.Notes) != 1 || want != "" && !strings.Contains(settings, `"`+want+`"`) {
			t.Errorf("%s gave %s with %q", address, settings, im.Notes)
		}
	}
}

func TestReporters(t *testing.T) {
	path := save(t, job(""))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(path), "urlwatch.yaml"), []byte(`report:
  stdout: {enabled: true}
  pushover: {enabled: false, app: SECRET}
  email: {enabled: true, smtp: {insecure_password: SECRET}}
  telegram: {enabled: true, bot_token: "1:SECRET", chat_id: [7, 8]}
  matrix: {enabled: true, homeserver: "https://chat.test", access_token: SECRET, room_id: "!a:chat.test"}
  slack: {enabled: true, webhook_url: "https://hook.test/SECRET"}
`), 0o600))
	im := read(t, path)
	want := `
[notify.matrix]
service = "matrix://:${MATRIX_TOKEN}@chat.test/?rooms=!a:chat.test"

[notify.slack]
webhook = "${SLACK_WEBHOOK_URL}"

[notify.telegram]
service = "telegram://${TELEGRAM_TOKEN}@telegram?chats=7,8"
`
	if got := checkSettings(t, im); got != want || len(im.Notes) != 1 || !strings.Contains(im.Notes[0], "reporter email") {
		t.Errorf("got %s with %q", got, im.Notes)
	}
}
