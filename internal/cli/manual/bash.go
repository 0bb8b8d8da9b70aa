package manual

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// Bash splits --flag=value into three words, of which the value may be missing yet.
const bashScript = `# bash completion for %[1]s

_%[1]s() {
	local current=$2 command='' flag='' word words='' paths=''
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		if [[ $flag ]]; then
			[[ $word == = ]] || flag=''
			continue
		fi
		case "$command/$word" in
%[2]s		esac
	done
	if [[ $flag ]]; then
		current=${current#=}
		case $flag in
%[3]s		esac
	elif [[ $current == -* ]]; then
		case "$command/" in
%[4]s		esac
	else
		case "$command/" in
%[5]s		esac
	fi
	if [[ $paths ]]; then
		compopt -o default
		COMPREPLY=()
	else
		mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
	fi
}

complete -F _%[1]s %[1]s
`

// Bash returns completions for bash 4 or later.
func Bash(app *kong.Application) string {
	var steps, values, flags, arguments strings.Builder
	arm := func(to *strings.Builder, pattern, action string) { fmt.Fprintf(to, "\t\t%s) %s ;;\n", pattern, action) }
	for _, node := range commandTree(app.Node) {
		path := bashPath(node)
		var names []string
		for _, child := range subcommands(node) {
			arm(&steps, bashPath(child), "command="+bashPath(child))
			names = append(names, child.Name)
		}
		if takesPath(node) {
			arm(&arguments, path+"/", "paths=yes")
		} else if names != nil {
			arm(&arguments, path+"/", "words="+quote(strings.Join(names, " ")))
		}

		names = nil
		for _, flag := range allFlags(node) {
			names = append(names, "--"+flag.Name)
		}
		arm(&flags, path+"/", "words="+quote(strings.Join(names, " ")))

		for _, flag := range ownFlags(node) {
			key := path + "/--" + flag.Name
			if !flag.IsBool() {
				arm(&steps, path+"*/--"+flag.Name, "flag="+key)
			}
			if isPath(flag.Value) {
				arm(&values, key, "paths=yes")
			} else if flag.Enum != "" {
				arm(&values, key, "words="+quote(choices(flag)))
			}
		}
	}
	return fmt.Sprintf(bashScript, app.Name, &steps, &values, &flags, &arguments)
}

// bashPath is "" for the program and "/notify/test" for a command.
func bashPath(node *kong.Node) string {
	if node.Parent == nil {
		return ""
	}
	return bashPath(node.Parent) + "/" + node.Name
}

// quote makes text one word in bash and zsh.
func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
