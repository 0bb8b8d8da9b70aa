package change

import (
	"cmp"
	"errors"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/read/metered"
	"pagefeed/watch"
)

// Decide compares the latest document with the baseline. An error is a failed
// check, and names its cause.
//
// Noise and held changes leave the baseline where it is. Every check therefore
// weighs all that has not been reported yet, and a rule that stops applying
// gives back what it withheld.
func Decide(in Input) (Decision, error) {
	if hasItems(in.Latest) {
		return decideItems(in)
	}
	if err := standIn(in.Baseline, in.Latest, in.Options); err != nil {
		return Decision{}, err
	}
	if in.Baseline != nil && in.Baseline.Kind == document.KindFeed {
		return Decision{}, errors.New("the address served a feed before and now serves something else; look for its new address, or run `pagefeed purge` on it to watch the page")
	}
	if _, _, err := bounded(in.Options, in.Latest); err != nil {
		return Decision{}, err
	}
	in.Date = cmp.Or(in.Date, in.Now)
	switch {
	case in.Baseline == nil || hasItems(in.Baseline):
		return startPage(in), nil
	case in.Options.Filter.Mode != filter.ModeAuto || in.Latest.Kind == document.KindFile:
		edits := diff.Align(in.Baseline.Blocks, in.Latest.Blocks)
		if len(edits) == 0 {
			return Decision{Verdict: Unchanged, Memory: in.Memory}, nil
		}
		return report(in, Decision{Baseline: TakeLatest, Memory: pageMemory{Taken: in.Date.Unix()}.encode()}, in.Latest, edits)
	}
	return decideAuto(in)
}

func hasItems(doc *document.Document) bool {
	return doc.Kind == document.KindList || doc.Kind == document.KindFeed
}

// picked reports whether the user chose the part of the page that counts.
func picked(o watch.Options) bool {
	return o.Filter.Select != "" || o.Filter.XPath != "" || o.Filter.JQ != ""
}

// startPage decides a first check. It has news only if a bound is already passed.
func startPage(in Input) Decision {
	decision := Decision{Verdict: Started, Baseline: TakeLatest, Memory: pageMemory{Taken: in.Date.Unix()}.encode()}
	if beyond, _, _ := bounded(in.Options, in.Latest); beyond && (in.Options.Below != nil || in.Options.Above != nil) {
		_, line, _ := documentNumber(in.Latest)
		decision.News = []News{{Title: conditionSample(line), Link: in.URL, HTML: diff.Excerpt(in.Latest.Blocks)}}
	}
	return decision
}

func decideAuto(in Input) (Decision, error) {
	memory := decodePageMemory(in.Memory, in.Now)
	c := compare(in, in.Latest, memory)
	decision := Decision{Baseline: TakeLatest}
	if !picked(in.Options) {
		if in.Again == nil && c.needsSecondLook(memory) {
			return Decision{Verdict: AskAgain, Memory: in.Memory}, nil
		}
		// A second download that was turned away is no evidence of anything.
		if in.Again != nil && !hasItems(in.Again) && standIn(in.Baseline, in.Again, in.Options) == nil {
			again := compare(in, in.Again, memory)
			if c = askTwice(c, again, memory); c == again {
				decision.Baseline = TakeAgain
			}
		}
	}
	ripe, holding := c.age(memory)
	if !ripe {
		decision = Decision{Verdict: Unchanged, Holding: holding, Restless: len(c.edits) > 0 && !holding, Memory: memory.encode(), Withheld: c.withheld()}
		if len(decision.Withheld) > 0 {
			decision.Verdict = Noise
		}
		return decision, nil
	}
	edits := c.publish(memory)
	memory.Taken = in.Date.Unix()
	decision.Memory, decision.Withheld = memory.encode(), c.withheld()
	return report(in, decision, c.doc, edits)
}

// report completes a decision with the edits as news, if the watch's conditions
// let them through. The baseline moves either way.
func report(in Input, decision Decision, doc *document.Document, edits []diff.Edit) (Decision, error) {
	described := diff.Describe(in.Baseline.Blocks, doc.Blocks, edits)
	ok, why, err := bounded(in.Options, doc)
	if err != nil {
		return Decision{}, err
	}
	if ok {
		var allowance metered.Allowance
		if ok, why = reportPasses(in.Options, &allowance, described); allowance.Err() != nil {
			return Decision{}, allowance.Err()
		}
	}
	if !ok {
		decision.Verdict, decision.Withheld = Noise, append(decision.Withheld, why)
		return decision, nil
	}
	if in.Options.OnlyAdded {
		described = diff.DescribeAdditions(in.Baseline.Blocks, doc.Blocks, edits)
	}
	link := in.URL
	if described.Fragment != "" && doc.Kind == document.KindPage && in.Options.Filter.Mode != filter.ModeExact {
		// After a fragment of the page's own, the directive follows without a second "#".
		if strings.Contains(link, "#") {
			described.Fragment = strings.TrimPrefix(described.Fragment, "#")
		}
		link += described.Fragment
	}
	decision.Verdict = Changed
	decision.News = []News{{Title: described.Title, Link: link, HTML: described.HTML}}
	return decision, nil
}

// Explain returns what the rules would leave out of doc, and the error that
// Decide would give for it at a first check.
func Explain(doc *document.Document, o watch.Options) (leftOut []Withheld, err error) {
	if !hasItems(doc) {
		if err := standIn(nil, doc, o); err != nil {
			return nil, err
		}
	}
	if _, _, err := bounded(o, doc); err != nil {
		return nil, err
	}
	if o.Filter.Mode != filter.ModeAuto {
		return nil, nil
	}
	var found notes
	v := newVersion(doc, o)
	for i, block := range doc.Blocks {
		if block.Chrome != "" {
			found.add(chromeRule(block.Chrome), block)
		} else if _, by := v.maskedText(i); len(by) > 0 {
			found.add(by[0], block)
		}
	}
	return found, nil
}
