package manual

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Scripts holds the completion script of each shell. A script only passes the
// typed words to the program, which answers with Complete.
var Scripts = map[string]string{
	"bash": `_pagefeed() {
	mapfile -t COMPREPLY < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1)
	if [[ ${COMPREPLY-} == /files ]]; then compopt -o default; COMPREPLY=(); fi
}
complete -F _pagefeed pagefeed
`,
	"zsh": `#compdef pagefeed
local -a offers=(${(f)"$($words[1] __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
offers=("${(@)offers/$'\t'/:}")
if [[ $offers == /files ]]; then compset -P '--*='; _files; else _describe pagefeed offers; fi
`,
	"fish": `function __pagefeed
	set -l words (commandline -opc) (commandline -ct)
	$words[1] __complete $words[2..] 2>/dev/null
end
complete -c pagefeed --no-files -a '(__pagefeed | string match -v /files)'
complete -c pagefeed --force-files -n 'contains -- /files (__pagefeed)'
`,
}

// Complete returns a line for each way to finish the last word, with its help
// after a tab. Where the word is a path it returns "/files", and the shell completes it.
func Complete(parser *kong.Kong, words []string) string {
	// Bash splits --flag=value into three words, and the other shells leave it as one.
	typed, before := words[len(words)-1], slices.DeleteFunc(words[:len(words)-1], func(w string) bool { return w == "=" })
	typed, prefix := strings.TrimPrefix(typed, "="), ""
	if name, value, found := strings.Cut(typed, "="); found {
		before, typed, prefix = append(before, name), value, name+"="
	}
	line, _ := kong.Trace(parser, before) // an unfinished line is read as far as it goes
	command, flags := cmp.Or(line.Selected(), parser.Model.Node), line.Flags()
	var offers strings.Builder
	offer := func(word, help string, hidden bool) {
		if !hidden && strings.HasPrefix(word, typed) {
			fmt.Fprintf(&offers, "%s%s\t%s\n", prefix, word, help)
		}
	}
	open := slices.IndexFunc(flags, func(f *kong.Flag) bool {
		return !f.IsBool() && len(before) > 0 && before[len(before)-1] == "--"+f.Name
	})
	switch {
	case open >= 0 && isPath(flags[open].Value):
		return "/files\n"
	case open >= 0:
		for _, value := range flags[open].EnumSlice() {
			offer(value, "", value == "")
		}
	case strings.HasPrefix(typed, "-"):
		for _, flag := range flags {
			offer("--"+flag.Name, flag.Help, flag.Hidden)
		}
	case slices.ContainsFunc(command.Positional, isPath):
		return "/files\n"
	default:
		for _, child := range command.Children {
			offer(child.Name, child.Help, child.Hidden)
		}
	}
	return offers.String()
}

func isPath(value *kong.Value) bool { return value.Tag.Type == "location" }
