package filter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"pagefeed/internal/plain"
)

// A query comes from the list, which anyone may edit, and jq is a whole
// programming language. A query is therefore charged for each instruction and
// for each value that it builds; both allowances grow with the page. The deadline
// is a last resort, for slow built-in functions called in a loop.
const (
	jqSteps, jqStepsPerByte = 1_000_000, 2
	jqBytes, jqBytesPerByte = 64 << 20, 16
	jqDeadline              = 10 * time.Second
	jqValueSize             = 16
)

// jqPrelude makes the functions that can build much from little pay first, and
// withdraws those whose result is not a function of the page.
const jqPrelude = `
def _join($s): join($s);
def join($s): _afford(length * ($s | tostring | length)) | _join($s);
def _setpath($p; $v): setpath($p; $v);
def setpath($p; $v): _setpath($p | _reach; $v);
def _pick(f): pick(f);
def pick(f): _pick(getpath(path(f) | _reach));
def _fromstream(f): fromstream(f);
def fromstream(f): _fromstream(f | [(.[0] | _reach)] + .[1:]);
def _transpose: transpose;
def transpose: _afford(length * (map(length) | max // 0) * 16) | _transpose;
def _sub($re; s; $flags): sub($re; s; $flags);
def sub($re; s; $flags): _sub($re; s | _weigh; $flags);
def gsub($re; s; $flags): sub($re; s; $flags + "g");
def gsub($re; s): sub($re; s; "g");
def now: error("now is not available: a query sees only the page");
def localtime: gmtime;
def strflocaltime($format): strftime($format);
.`

var errJQCost = errors.New("takes too much time or memory on this page; simplify it")

// runJQ returns what the query gives for each input. It sees no environment, files or modules.
func runJQ(source string, inputs []any, pageSize int) ([]any, error) {
	deadline, cancel := context.WithTimeout(context.Background(), jqDeadline)
	defer cancel()
	budget := &jqBudget{Context: deadline, cancel: cancel, steps: jqSteps + jqStepsPerByte*pageSize, bytes: float64(jqBytes + jqBytesPerByte*pageSize)}
	code, err := compileJQ(source, budget)
	if err != nil {
		return nil, fmt.Errorf("cannot be used: %w", err)
	}
	var results []any
	for _, input := range inputs {
		outputs := code.RunWithContext(budget, input)
		for result, more := outputs.Next(); more; result, more = outputs.Next() {
			if budget.weigh(result, 0); budget.Err() != nil {
				return nil, errJQCost
			}
			if err, failed := result.(error); failed {
				return nil, fmt.Errorf("fails on this page: %s", plain.Cut(plain.Line(err.Error()), 200))
			}
			results = append(results, result)
		}
	}
	// A missing key gives null, so that is what a query that matches nothing looks like.
	if !slices.ContainsFunc(results, func(result any) bool { return result != nil }) {
		return nil, errors.New("matches nothing on the page; if that is to be expected, put the query in [ ]")
	}
	return results, nil
}

func compileJQ(source string, budget *jqBudget) (*gojq.Code, error) {
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, err
	}
	if err := meterQueries(reflect.ValueOf(query)); err != nil {
		return nil, err
	}
	program, err := gojq.Parse(jqPrelude)
	if err != nil {
		return nil, err
	}
	program.Term = &gojq.Term{Type: gojq.TermTypeQuery, Query: query}
	return gojq.Compile(program,
		gojq.WithFunction("_weigh", 0, 0, func(value any, _ []any) any {
			budget.weigh(value, 0)
			return value
		}),
		gojq.WithFunction("_afford", 1, 1, func(value any, args []any) any {
			budget.spend(magnitude(args[0]))
			return value
		}),
		// Assigning to .[n] makes an array of n elements.
		gojq.WithFunction("_reach", 0, 0, func(path any, _ []any) any {
			steps, _ := path.([]any)
			for _, step := range steps {
				budget.spend(magnitude(step) * jqValueSize)
			}
			return path
		}),
		gojq.WithFunction("_factor", 0, 0, func(value any, _ []any) any {
			if _, ok := value.(string); ok {
				return errors.New("a string cannot be multiplied; use tonumber")
			}
			return value
		}),
	)
}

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
	*query = *jqPipe(&inner, jqCall("_weigh"))
}

// buildsValue is false for the terms that only pass on a part of what exists.
func buildsValue(term *gojq.Term) bool {
	switch term.Type {
	case gojq.TermTypeArray, gojq.TermTypeObject, gojq.TermTypeString, gojq.TermTypeFormat:
		return true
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
	cancel context.CancelFunc
	steps  int
	bytes  float64
}

// Done counts instructions: gojq asks before each one.
func (b *jqBudget) Done() <-chan struct{} {
	if b.steps--; b.steps < 0 {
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
