package data

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/itchyny/gojq"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/metered"
)

// A query comes from the list, which anyone may edit, and jq is a whole
// programming language. A query is therefore charged for each instruction and
// for each value that it builds; both allowances grow with the page. The deadline
// and the heap's growth are last resorts: for slow built-in functions called in
// a loop, and for the stack of a recursion.
const (
	jqSteps, jqStepsPerByte = 1_000_000, 16
	jqMostSteps             = 20_000_000
	jqBytes, jqBytesPerByte = 64 << 20, 8
	jqDeadline              = 10 * time.Second
	jqHeapGrowth            = 192 << 20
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
def sub($re; s; $flags): _try($re; $flags) | _sub($re; s | _weigh; $flags);
def sub($re; s): sub($re; s; null);
def gsub($re; s; $flags): sub($re; s; $flags + "g");
def gsub($re; s): sub($re; s; "g");
def _find($re; $flags): match($re; $flags);
def match($re; $flags): _try($re; $flags) | _find($re; $flags);
def _test($re; $flags): test($re; $flags);
def test($re; $flags): _try($re; $flags) | _test($re; $flags);
def _capture($re; $flags): capture($re; $flags);
def capture($re; $flags): _try($re; $flags) | _capture($re; $flags);
def _scan($re; $flags): scan($re; $flags);
def scan($re; $flags): _try($re; $flags) | _scan($re; $flags);
def _splits($re; $flags): splits($re; $flags);
def splits($re; $flags): _try($re; $flags) | _splits($re; $flags);
def _pair: if type == "array" then . else [.] end;
def match($re): ($re | _pair) as [$re, $flags] | match($re; $flags);
def test($re): ($re | _pair) as [$re, $flags] | test($re; $flags);
def capture($re): ($re | _pair) as [$re, $flags] | capture($re; $flags);
def scan($re): scan($re; null);
def splits($re): splits($re; null);
def split($re; $flags): [splits($re; $flags)];
def now: error("now is not available: a query sees only the page");
def localtime: gmtime;
def strflocaltime($format): strftime($format);
.`

var errJQCost = errors.New("takes too much time or memory on this page; simplify it")

// runJQ returns what the query gives for each input. It sees no environment, files or modules.
func runJQ(source string, inputs []any, pageSize int) ([]any, error) {
	deadline, cancel := context.WithTimeout(context.Background(), jqDeadline)
	defer cancel()
	budget := &jqBudget{
		Context:  deadline,
		cancel:   cancel,
		steps:    min(jqSteps+jqStepsPerByte*pageSize, jqMostSteps),
		bytes:    float64(jqBytes + jqBytesPerByte*pageSize),
		maxHeap:  metered.LiveHeap() + jqHeapGrowth,
		patterns: map[string]*metered.Pattern{},
	}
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
		gojq.WithFunction("_try", 2, 2, func(value any, args []any) any {
			text, _ := value.(string)
			expression, _ := args[0].(string)
			flags, _ := args[1].(string)
			if err := budget.tryPattern(expression, flags, text); err != nil {
				return err
			}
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
