package plain

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression at its first use. Compiling all of them
// at the start would cost a pass with no news a twentieth of its time.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
