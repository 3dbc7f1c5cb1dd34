package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"driftview/internal/app"
	"driftview/scenes/builtin"
)

// takeInputs makes the command accept inputs, and returns what gives its request once it runs.
func takeInputs(cmd *cobra.Command, options *app.Options) func(inputs []string) app.Request {
	cmd.Long = cmd.Short + ".\n\nAn input is a model, a splat file, a luminaire, an environment, a TOML scene file, or one of\nbuiltin:" +
		strings.Join(builtin.Names(), ", builtin:") + ". Several inputs form one scene."
	cmd.Args = func(_ *cobra.Command, inputs []string) error {
		if len(inputs) == 0 {
			return errors.New("name at least one input")
		}
		return nil
	}
	return func(inputs []string) app.Request {
		return app.Request{Inputs: inputs, Options: *options, Given: cmd.Flags().Changed, Notes: &app.Notes{Out: cmd.ErrOrStderr()}}
	}
}

// takeDrawingFlags is takeInputs with the flags that all drawing commands share.
// It comes after the command's own flags, which the help lists first.
func takeDrawingFlags(cmd *cobra.Command, options app.Options) func(inputs []string) app.Request {
	var help strings.Builder
	fmt.Fprintf(&help, "Usage:\n  driftview %s [flags]\n\nExamples:\n%s\n\nFlags:\n%s", cmd.Use, cmd.Example, describeFlags(cmd.Flags()))
	for _, group := range options.Flags() {
		cmd.Flags().AddFlagSet(group.FlagSet)
		fmt.Fprintf(&help, "\n%s:\n%s", group.Title, describeFlags(group.FlagSet))
	}
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		_, err := fmt.Fprint(cmd.OutOrStderr(), help.String())
		return err
	})
	return takeInputs(cmd, &options)
}

// describeFlags puts each flag's help below it, since lists of choices are too wide for columns.
func describeFlags(flags *pflag.FlagSet) string {
	var text strings.Builder
	flags.VisitAll(func(flag *pflag.Flag) {
		kind, usage := pflag.UnquoteUsage(flag)
		names := "--" + flag.Name
		if flag.Shorthand != "" {
			names = "-" + flag.Shorthand + ", " + names
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default: " + flag.DefValue + ")"
		}
		fmt.Fprintf(&text, "  %s\n      %s\n", strings.TrimSpace(names+" "+kind), usage)
	})
	return text.String()
}
