package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"pagefeed/internal/read/page"
)

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(page.Attribute(n, page.AttrClass)), class)
}

var stateNames = strings.Fields("odd even alt first last active current selected open closed collapsed expanded show hidden new featured clearfix")

// lastingClasses returns n's first classes that say what it is, not which one or in what state.
func lastingClasses(n *html.Node) (classes []string) {
	for class := range strings.FieldsSeq(page.Attribute(n, page.AttrClass)) {
		if len(classes) < 8 && isLastingName(class) {
			classes = append(classes, class)
		}
	}
	return classes
}

// generatedClasses returns those of n's classes that have digits, but are no record's number.
func generatedClasses(n *html.Node) []string {
	return slices.DeleteFunc(strings.Fields(page.Attribute(n, page.AttrClass)), func(class string) bool {
		return !isPlainName(class) || !strings.ContainsAny(class, "0123456789") || longNumber().MatchString(class)
	})
}

func isLastingName(name string) bool {
	return isPlainName(name) && !strings.HasPrefix(name, "category-") && !strings.HasPrefix(name, "tag-") && (!strings.ContainsAny(name, "0123456789") || strings.HasPrefix(name, "col-")) &&
		!slices.Contains(stateNames, strings.ToLower(name[strings.LastIndexAny(name, "-_")+1:]))
}

// isPlainName reports whether name can stand in a selector without escapes.
func isPlainName(name string) bool {
	for i, r := range name {
		letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_'
		if !letter && (i == 0 || r != '-' && (r < '0' || r > '9')) {
			return false
		}
	}
	return name != "" && len(name) <= 60
}
