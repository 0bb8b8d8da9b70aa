package manual

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// Zsh returns completions for zsh, as a file for a folder on its fpath.
func Zsh(app *kong.Application) string {
	var script strings.Builder
	fmt.Fprintf(&script, "#compdef %s\n", app.Name)
	for _, node := range commandTree(app.Node) {
		fmt.Fprintf(&script, "\n%s() {\n\tlocal curcontext=$curcontext state state_descr line\n\tlocal -A opt_args\n\t_arguments -C", zshFunction(node))
		for _, flag := range allFlags(node) {
			fmt.Fprintf(&script, " \\\n\t\t%s", quote(zshFlag(flag)))
		}
		switch {
		case !node.Leaf():
			zshSubcommands(&script, node)
		case takesPath(node):
			script.WriteString(" \\\n\t\t'*:file:_files'\n")
		default:
			script.WriteString(" \\\n\t\t'*: :()'\n") // an empty action would keep zsh from inserting a flag
		}
		script.WriteString("}\n")
	}
	fmt.Fprintf(&script, "\n%s \"$@\"\n", zshFunction(app.Node))
	return script.String()
}

func zshFunction(node *kong.Node) string {
	return "_" + strings.ReplaceAll(node.FullPath(), " ", "_")
}

var zshEscapes = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`, `:`, `\:`)

func zshFlag(flag *kong.Flag) string {
	name, help := "--"+flag.Name, "["+zshEscapes.Replace(flag.Help)+"]"
	if flag.IsCumulative() {
		name = "*" + name
	}
	switch {
	case flag.IsBool():
		return name + help
	case isPath(flag.Value):
		return name + "=" + help + ":file:_files"
	case flag.Enum != "":
		return name + "=" + help + ":value:(" + choices(flag) + ")"
	}
	return name + "=" + help + ":value: "
}

// zshSubcommands hands over to a command's own function: (-) ends the parent's flags at the command's name.
func zshSubcommands(script *strings.Builder, node *kong.Node) {
	script.WriteString(" \\\n\t\t'(-)1: :->command' '(-)*:: :->rest' && return\n\tlocal -a choices=(\n")
	for _, child := range subcommands(node) {
		fmt.Fprintf(script, "\t\t%s\n", quote(child.Name+":"+child.Help))
	}
	script.WriteString("\t)\n\tcase $state:$line[1] in\n\tcommand:*) _describe command choices ;;\n")
	for _, child := range subcommands(node) {
		fmt.Fprintf(script, "\trest:%s) %s ;;\n", child.Name, zshFunction(child))
	}
	script.WriteString("\t*) return 1 ;;\n\tesac\n")
}
