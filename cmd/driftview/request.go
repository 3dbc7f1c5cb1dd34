package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"driftview/internal/app"
	"driftview/scenes/builtin"
)

const helpWidth = 110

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
	fmt.Fprintf(&help, "Usage:\n  driftview %s [flags]\n\nExamples:\n%s\n\nFlags:\n%s", cmd.Use, cmd.Example, cmd.Flags().FlagUsagesWrapped(helpWidth))
	for _, group := range options.Flags() {
		cmd.Flags().AddFlagSet(group.FlagSet)
		fmt.Fprintf(&help, "\n%s:\n%s", group.Title, group.FlagUsagesWrapped(helpWidth))
	}
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		_, err := fmt.Fprint(cmd.OutOrStderr(), help.String())
		return err
	})
	return takeInputs(cmd, &options)
}
