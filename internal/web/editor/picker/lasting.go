package picker

import (
	"context"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Lasting returns a selector that will find an element again once its text has changed.
// label is text of its own that stays. If nothing names the element, the selector goes by its place and lasts is false.
func Lasting(ctx context.Context, root, element *html.Node, label string) (selector string, lasts bool, err error) {
	if selector, err = selectorFor(ctx, root, element); err != nil || !mayMove(selector, element) {
		return selector, err == nil, err
	}
	const shortestLabel = 4 // bytes
	if len(label) >= shortestLabel && !strings.ContainsAny(label, `"'\[]<>{}|`) {
		for _, test := range []string{":contains(", ":containsOwn("} {
			byLabel := tagOf(element) + test + strconv.Quote(label) + ")"
			if match, err := cascadia.Compile(byLabel); err == nil && len(match.MatchAll(root)) == 1 && match(element) {
				return strings.ReplaceAll(byLabel, `"`, "'"), true, nil
			}
		}
	}
	return selector, false, nil
}

// ForField returns a selector for the same part of every record, if the element has a class that names it.
func ForField(element *html.Node) (selector string, ok bool) {
	if classes := classesOf(element); len(classes) > 0 {
		return tagOf(element) + classes[0], true
	}
	return "", false
}
