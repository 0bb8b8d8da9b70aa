package strip

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
)

// NamedAttributes returns the attributes that attributes.go says Extract reads.
func NamedAttributes(t testing.TB) []string {
	file, err := parser.ParseFile(token.NewFileSet(), "../page/attributes.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || !strings.HasPrefix(spec.Names[0].Name, "Attr") {
			continue
		}
		name, err := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		t.Fatal("attributes.go names no attribute")
	}
	return names
}

func TestEveryNamedAttributeIsKept(t *testing.T) {
	for _, name := range NamedAttributes(t) {
		keptOn := func(tag atom.Atom) bool { return (&skimmedTag{atom: tag}).counts([]byte(name)) }
		if !keptOn(atom.Span) && !keptOn(atom.Input) && name != page.AttrRel { // which counts only in a link that stays whole
			t.Errorf("Extract reads %s= and Markup would take it out: add it to skimmedTag.counts", name)
		}
	}
}
