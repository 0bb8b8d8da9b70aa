package manual

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// The function tells whether the words typed so far, less flags and their values,
// match a pattern. The last word given to argparse stands in for a value that is yet to come.
const fishScript = `# fish completion for %[1]s

function __%[1]s_at --argument-names pattern
	set -l words (commandline -opc)
	argparse --ignore-unknown %[2]s -- $words[2..] --being-typed
	string match --quiet --regex -- $pattern (string join ' ' -- '' (string match --invert -- '-*' $argv))' '
end

complete -c %[1]s --no-files
`

// Fish returns completions for fish 3.2 or later.
func Fish(app *kong.Application) string {
	var rules strings.Builder
	var valued []string
	for _, node := range commandTree(app.Node) {
		path := strings.TrimPrefix(node.FullPath(), app.Name) + " "
		rule := func(pattern, rest string) {
			fmt.Fprintf(&rules, "complete -c %[1]s -n \"__%[1]s_at '%s'\" %s\n", app.Name, pattern, rest)
		}
		for _, child := range subcommands(node) {
			rule("^"+path+`\z`, "-a "+child.Name+" -d "+fishQuote(child.Help))
		}
		if takesPath(node) {
			rule("^"+path, "--force-files")
		}
		for _, flag := range ownFlags(node) {
			rule("^"+path, "-l "+flag.Name+fishValue(flag)+" -d "+fishQuote(flag.Help))
			if !flag.IsBool() {
				valued = append(valued, flag.Name+"=")
			}
		}
	}
	slices.Sort(valued)
	return fmt.Sprintf(fishScript, app.Name, strings.Join(slices.Compact(valued), " ")) + rules.String()
}

func fishValue(flag *kong.Flag) string {
	switch {
	case flag.IsBool():
		return ""
	case isPath(flag.Value):
		return " --require-parameter --force-files"
	case flag.Enum != "":
		return " --exclusive -a " + fishQuote(choices(flag))
	}
	return " --exclusive"
}

func fishQuote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}
