package data

import (
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"pagefeed/internal/read/metered"
)

// meterQueries rewrites every query in a syntax tree, innermost first, to pay for what it builds.
func meterQueries(node reflect.Value) error {
	var children []reflect.Value
	switch node.Kind() {
	case reflect.Pointer:
		if !node.IsNil() {
			for _, field := range node.Elem().Fields() {
				children = append(children, field)
			}
		}
	case reflect.Slice:
		for _, element := range node.Seq2() {
			children = append(children, element)
		}
	default:
		return nil
	}
	for _, child := range children {
		if err := meterQueries(child); err != nil {
			return err
		}
	}
	if call, _ := reflect.TypeAssert[*gojq.Func](node); call != nil && strings.HasPrefix(call.Name, "_") {
		return errors.New("names that start with _ are reserved")
	}
	if definition, _ := reflect.TypeAssert[*gojq.FuncDef](node); definition != nil {
		reserved := func(name string) bool {
			name = strings.TrimPrefix(name, "$")
			return strings.HasPrefix(name, "_") || name == "getpath"
		}
		if reserved(definition.Name) || slices.ContainsFunc(definition.Args, reserved) {
			return errors.New("getpath and names that start with _ are reserved")
		}
	}
	if query, _ := reflect.TypeAssert[*gojq.Query](node); query != nil {
		meterQuery(query)
	}
	return nil
}

func meterQuery(query *gojq.Query) {
	if query.Op == gojq.OpMul || query.Op == gojq.OpUpdateMul {
		query.Left, query.Right = jqPipe(query.Left, jqCall("_factor")), jqPipe(query.Right, jqCall("_factor"))
	}
	switch query.Op {
	case gojq.OpPipe, gojq.OpComma, gojq.OpAlt:
		return
	case gojq.OpAssign, gojq.OpModify, gojq.OpUpdateAdd, gojq.OpUpdateSub, gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt:
		query.Left = jqCall("getpath", jqPipe(jqCall("path", query.Left), jqCall("_reach")))
	}
	if term := query.Term; term != nil && !buildsValue(term) {
		return
	}
	inner := *query
	*query = gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeQuery, Query: jqPipe(&inner, jqCall("_weigh"))}}
}

// buildsValue is false for the terms that only pass on a part of what exists.
func buildsValue(term *gojq.Term) bool {
	switch term.Type {
	case gojq.TermTypeArray, gojq.TermTypeObject, gojq.TermTypeFormat:
		return true
	case gojq.TermTypeString:
		return len(term.Str.Queries) > 0
	case gojq.TermTypeFunc:
		return !strings.HasPrefix(term.Func.Name, "$") && term.Func.Name != "select"
	}
	return false
}

func jqPipe(left, right *gojq.Query) *gojq.Query {
	return &gojq.Query{Left: left, Op: gojq.OpPipe, Right: right}
}

func jqCall(name string, args ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}}}
}

// jqBudget is a context that ends when a query has spent its allowance.
type jqBudget struct {
	context.Context
	cancel  context.CancelFunc
	steps   int
	bytes   float64
	maxHeap uint64

	allowance metered.Allowance
	patterns  map[string]*metered.Pattern
}

// tryPattern runs a search that may be slow against the clock first, since gojq's own cannot be interrupted.
func (b *jqBudget) tryPattern(expression, flags, text string) error {
	const bytesPerStep = 256 // gojq keeps two programs for each pattern, and so do we
	if strings.Contains(flags, "i") {
		expression = "(?i)" + expression
	}
	if strings.Contains(flags, "m") {
		expression = "(?s)" + expression
	}
	pattern := b.patterns[expression]
	if pattern == nil {
		var err error
		if pattern, err = b.allowance.Pattern(expression); err != nil {
			return err
		}
		b.patterns[expression] = pattern
		b.spend(float64(pattern.Size() * bytesPerStep))
	}
	if !pattern.Quick(text) {
		pattern.FindAll(text)
	}
	if b.allowance.Err() != nil {
		b.cancel()
	}
	return b.allowance.Err()
}

// Done counts instructions: gojq asks before each one.
func (b *jqBudget) Done() <-chan struct{} {
	if b.steps--; b.steps < 0 || b.steps%(1<<16) == 1 && metered.LiveHeap() > b.maxHeap {
		b.cancel()
	}
	return b.Context.Done()
}

func (b *jqBudget) spend(bytes float64) {
	if bytes > 0 {
		b.bytes -= bytes
	}
	if b.bytes < 0 {
		b.cancel()
	}
}

// weigh charges for a value as if written out, since [., .] costs nothing to build and doubles it.
func (b *jqBudget) weigh(value any, depth int) {
	if depth > 2*maxNesting {
		b.spend(b.bytes + 1)
	}
	if b.spend(jqValueSize); b.bytes < 0 {
		return
	}
	switch value := value.(type) {
	case string:
		b.spend(float64(len(value)))
	case json.Number:
		b.spend(float64(len(value)))
	case *big.Int:
		b.spend(float64(value.BitLen()) * jqValueSize) // slow to multiply and to print
	case []any:
		for _, element := range value {
			b.weigh(element, depth+1)
		}
	case map[string]any:
		for key, element := range value {
			b.spend(float64(len(key)))
			b.weigh(element, depth+1)
		}
	}
}

// magnitude returns a jq number as a float, and 0 for any other value.
func magnitude(value any) float64 {
	switch value := value.(type) {
	case int:
		return float64(value)
	case float64:
		return value
	case json.Number:
		number, _ := value.Float64()
		return number
	}
	return 0
}
