// Package manual writes the man page and the shell completions from the model
// that parses the command line, so that neither can go stale.
package manual

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// A Section of the man page is written like help: paragraphs, and examples indented by four spaces.
type Section struct{ Title, Text string }

// Man returns the man page in roff. The first paragraph of the program's help
// is its summary, and the given sections come last.
func Man(app *kong.Application, version, date string, more ...Section) string {
	var page roff
	summary, description, _ := strings.Cut(app.Help, "\n\n")
	page.macro("TH", strings.ToUpper(app.Name), "1", date, app.Name+" "+version, "User Commands")
	page.WriteString(".nh\n.ad l\n") // a flag is not to be hyphenated
	page.macro("SH", "NAME")
	page.line(app.Name + " - " + strings.TrimSuffix(strings.TrimPrefix(summary, app.Name+" "), "."))
	page.macro("SH", "SYNOPSIS")
	page.macro("B", app.Name)
	page.line("<command> [flags]")
	page.macro("SH", "DESCRIPTION")
	page.prose(description)

	page.macro("SH", "COMMANDS")
	for _, command := range app.Leaves(true) {
		page.macro("SS", app.Name+" "+command.Summary())
		page.prose(command.Help)
		for _, argument := range command.Positional {
			page.term(argument.Summary(), argument.Help)
		}
		page.flags(command)
		page.prose(command.Detail)
	}
	page.macro("SH", "OPTIONS")
	page.line("Every command takes these. A value shown in place of a name is the default.")
	page.flags(app.Node)
	for _, section := range more {
		page.macro("SH", strings.ToUpper(section.Title))
		page.prose(section.Text)
	}
	return page.String()
}

type roff struct {
	strings.Builder
	afterHeading bool
}

// Unescaped, these would be commands to roff, or be printed as typographic marks that no shell takes.
var roffEscapes = strings.NewReplacer(`\`, `\e`, `-`, `\-`, `'`, `\(aq`, `"`, `\(dq`, "`", `\(ga`, `~`, `\(ti`, `^`, `\(ha`, "…", "...")

func (r *roff) macro(name string, arguments ...string) {
	r.WriteString("." + name)
	for _, argument := range arguments {
		if name != "TH" { // whose date is read by programs
			argument = roffEscapes.Replace(argument)
		}
		fmt.Fprintf(r, ` "%s"`, argument)
	}
	r.WriteString("\n")
	r.afterHeading = name == "SH" || name == "SS"
}

func (r *roff) line(text string) {
	if strings.HasPrefix(text, ".") {
		r.WriteString(`\&`)
	}
	r.WriteString(roffEscapes.Replace(text) + "\n")
	r.afterHeading = false
}

func (r *roff) term(name, meaning string) {
	r.macro("TP")
	r.macro("B", name)
	r.line(meaning)
}

func (r *roff) flags(node *kong.Node) {
	for _, flag := range node.Flags {
		r.term(flag.String(), flag.Help)
	}
}

func (r *roff) prose(text string) {
	if text == "" {
		return
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if !r.afterHeading {
			r.macro("PP")
		}
		if !strings.HasPrefix(paragraph, "    ") {
			r.line(strings.ReplaceAll(paragraph, "\n", " "))
			continue
		}
		// An example may fold, since a line that is too long would be cut off.
		r.macro("RS", "4")
		for i, example := range strings.Split(paragraph, "\n") {
			if i > 0 {
				r.macro("br")
			}
			r.line(strings.TrimPrefix(example, "    "))
		}
		r.macro("RE")
	}
}
