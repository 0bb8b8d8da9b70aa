package manual

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// commandTree returns a command and all that are under it.
func commandTree(node *kong.Node) []*kong.Node {
	nodes := []*kong.Node{node}
	for _, child := range subcommands(node) {
		nodes = append(nodes, commandTree(child)...)
	}
	return nodes
}

func subcommands(node *kong.Node) []*kong.Node {
	return slices.DeleteFunc(slices.Clone(node.Children), func(child *kong.Node) bool { return child.Hidden })
}

func ownFlags(node *kong.Node) []*kong.Flag {
	return slices.DeleteFunc(slices.Clone(node.Flags), func(flag *kong.Flag) bool { return flag.Hidden })
}

func allFlags(node *kong.Node) []*kong.Flag {
	return slices.Concat(node.AllFlags(true)...)
}

// choices returns the values that a flag is limited to, with spaces between them.
func choices(flag *kong.Flag) string {
	return strings.TrimSpace(strings.Join(flag.EnumSlice(), " "))
}

func isPath(value *kong.Value) bool {
	return value.Tag.Type == "location"
}

func takesPath(node *kong.Node) bool {
	return slices.ContainsFunc(node.Positional, isPath)
}
