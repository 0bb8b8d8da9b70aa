package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pagefeed/internal/plain"
)

var jobKey = plain.Pattern(`(?m)(?:^|\r|[{,])[ \t-]*["']?(?:url|navigate|command)["']?\s*:`)

// readJobs reads the job file of urlwatch or of its fork, webchanges.
func (im *Import) readJobs(text, dir string) error {
	jobs, lines, err := decodeJobs(text)
	if err != nil {
		return fmt.Errorf("%w; YAML takes plain spaces, not tabs or no-break spaces, and a line of --- goes between jobs", err)
	}
	im.Format = "urlwatch"
	for _, job := range jobs {
		if slices.ContainsFunc([]string{"filters", "diff_filters", "use_browser", "additions_only", "differ"}, job.has) {
			im.Format = "webchanges"
		}
	}
	defaults := im.readSettings(dir)
	for i, job := range jobs {
		kind := "url"
		if usesBrowser(job) {
			kind = "browser"
		}
		merged := mapping{}
		for _, layer := range []mapping{defaults["all"], defaults[kind], job} {
			maps.Copy(merged, layer)
		}
		d := draftJob(merged, im.Format == "webchanges")
		d.place = fmt.Sprintf("the job on line %d", lines[i])
		im.add(d)
	}
	return nil
}

func decodeJobs(text string) (jobs []mapping, lines []int, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return jobs, lines, nil
		} else if err != nil {
			return nil, nil, err
		}
		for _, node := range members(*document.Content[0]) {
			job, err := asMapping(node)
			switch {
			case err != nil:
				return nil, nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
			case job != nil:
				jobs, lines = append(jobs, job), append(lines, node.Line)
			case scalar(node) != "":
				return nil, nil, fmt.Errorf("line %d is not a job", node.Line)
			}
		}
	}
}

// readSettings adds the reporters in the settings beside a job file, and returns the keys that those give to every job.
func (im *Import) readSettings(dir string) map[string]mapping {
	defaults := map[string]mapping{}
	for _, name := range []string{"config.yaml", "urlwatch.yaml"} {
		text, err := readTextFile(os.DirFS(dir), name)
		if err != nil || !strings.Contains(text, "job_defaults") && !strings.Contains(text, "report") {
			continue
		}
		var settings struct {
			Defaults  mapping `yaml:"job_defaults"`
			Reporters mapping `yaml:"report"`
		}
		if yaml.Unmarshal([]byte(text), &settings) != nil {
			im.note("%s: not valid YAML, so its job_defaults and reporters are left out", name)
		}
		im.addReporters(settings.Reporters)
		for kind, node := range settings.Defaults {
			defaults[kind], _ = asMapping(node) // what is not a mapping gives no defaults
		}
	}
	return defaults
}

func draftJob(job mapping, markdown bool) draft {
	d := draft{title: job.text("name"), url: cmp.Or(job.text("url"), job.text("navigate"))}
	for _, tag := range members(job["tags"]) {
		if title := scalar(tag); title != "" {
			d.groups = append(d.groups, []string{title})
		}
	}
	switch method := strings.ToUpper(job.text("method")); {
	case job.has("command"):
		d.refuse("it runs a command, which a watchlist cannot")
	case job.is("enabled", false):
		d.refuse("it is disabled")
	case job.has("data") || method != "" && method != "GET":
		d.refuse("it sends data, and pagefeed only makes GET requests")
	}
	if usesBrowser(job) {
		d.set("the browser", "render", "browser")
		d.addWait(job)
	}
	d.addParams(job["params"])
	d.set("encoding", "charset", job.text("encoding"))
	if job.has("additions_only") && strings.Trim(job.text("additions_only"), "0.") != "" {
		d.omitAdditions("additions_only")
	}
	d.addFilters(append(steps(job["filter"]), steps(job["filters"])...), markdown)
	d.addDiffFilters(append(steps(job["diff_filter"]), steps(job["diff_filters"])...))

	for _, key := range slices.Sorted(maps.Keys(job)) {
		switch key {
		case "name", "url", "navigate", "kind", "tags", "enabled", "method", "use_browser", "wait_for", "wait_for_selector",
			"params", "encoding", "additions_only", "filter", "filters", "diff_filter", "diff_filters", "_note":
		case "headers", "cookies":
			if job.has(key) {
				d.omit(key + " (use auth=)")
			}
		default:
			if job.has(key) {
				d.omit(fmt.Sprintf("%.40s", key))
			}
		}
	}
	return d
}

// usesBrowser also takes a browser's name for use_browser.
func usesBrowser(job mapping) bool {
	return job.has("navigate") || job.has("use_browser") || job.text("kind") == "browser"
}

// addWait carries over one wait for an element to appear, which is a selector or Playwright's arguments.
func (d *draft) addWait(job mapping) {
	for _, key := range []string{"wait_for", "wait_for_selector"} {
		arguments, _ := asMapping(job[key]) // what is not a mapping is named below
		selector := cmp.Or(job.text(key), arguments.text("selector"))
		if state := arguments.text("state"); job.has(key) && (selector == "" || state == "hidden" || state == "detached") {
			d.omit(key + " (wait= takes one selector, of an element that appears)")
		} else {
			d.set(key, "wait", selector)
		}
	}
}

// addParams puts webchanges' params into the address.
func (d *draft) addParams(node yaml.Node) {
	query := scalar(node)
	if params, err := asMapping(node); err == nil && params != nil {
		values := url.Values{}
		for name, value := range params {
			for _, member := range members(value) {
				values.Add(name, scalar(member))
			}
		}
		query = values.Encode()
	} else if len(resolved(node).Content) > 0 {
		d.refuse("its params are not a plain mapping; put them in its url")
	}
	if query == "" {
		return
	}
	address, fragment, hasFragment := strings.Cut(d.url, "#")
	if d.url = address + "?" + query; strings.Contains(address, "?") {
		d.url = address + "&" + query
	}
	if hasFragment {
		d.url += "#" + fragment
	}
}
