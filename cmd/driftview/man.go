package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// manCommand is for packagers, so the help does not list it.
func manCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man FOLDER",
		Short:   "Write the man pages into a folder",
		Example: "  driftview man ~/.local/share/man/man1",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := os.MkdirAll(args[0], 0o755)
			for _, page := range documented(cmd.Root()) {
				if err == nil {
					err = os.WriteFile(filepath.Join(args[0], pageName(page)+".1"), []byte(manPage(page)), 0o644)
				}
			}
			return err
		},
	}
}

// documented is the root and the commands that its help lists.
func documented(root *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{root}
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			commands = append(commands, cmd)
		}
	}
	return commands
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

var (
	helpSection = regexp.MustCompile(`(?m)^(\S.*):\n((?: .*\n)+)`)
	// A flag or a command has its description beside it or below it.
	helpEntry = regexp.MustCompile(`(?m)^ +(\S.*?)\s{2,}(\S.*)$`)
	// The empty \& keeps a line's first dot or quote from being read as a request.
	roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "\n\n", "\n.PP\n\\&", "\n", "\n\\&")
)

func roff(text string) string { return `\&` + roffEscapes.Replace(strings.TrimSpace(text)) }

// manPage sets the command's help in roff, so that the two cannot differ.
// cobra's own generator would lose the groups of flags and the forms of their values.
func manPage(cmd *cobra.Command) string {
	var page, synopsis, examples, entries strings.Builder
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for _, section := range helpSection.FindAllStringSubmatch(cmd.UsageString(), -1) {
		title, body := section[1], strings.ReplaceAll(section[2], "\n  ", "\n")
		switch title {
		case "Usage":
			fmt.Fprintf(&synopsis, ".SH SYNOPSIS\n.nf\n%s\n.fi\n", roff(body))
		case "Examples":
			fmt.Fprintf(&examples, ".SH EXAMPLES\n%s\n", strings.ReplaceAll(roff(body), "\n", "\n.PP\n"))
		default:
			fmt.Fprintf(&entries, ".SS %s\n", roff(title))
			for _, entry := range helpEntry.FindAllStringSubmatch(section[2], -1) {
				fmt.Fprintf(&entries, ".TP\n\\fB%s\\fR\n%s\n", strings.ReplaceAll(roff(entry[1]), "|", `|\:`), roff(entry[2]))
			}
		}
	}
	var others []string
	for _, other := range documented(cmd.Root()) {
		if other != cmd {
			others = append(others, `\fB`+roff(pageName(other))+`\fR(1)`)
		}
	}
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"driftview %s\" \"User Commands\"\n.ad l\n.nh\n", strings.ToUpper(pageName(cmd)), release)
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n%s", pageName(cmd), cmd.Short, &synopsis)
	fmt.Fprintf(&page, ".SH DESCRIPTION\n%s\n.SH OPTIONS\n%s%s", roff(cmp.Or(cmd.Long, cmd.Short+".")), &entries, &examples)
	fmt.Fprintf(&page, ".SH \"SEE ALSO\"\n%s\n", strings.Join(others, ",\n"))
	return page.String()
}
