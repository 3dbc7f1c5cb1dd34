// Command driftview draws glTF meshes and Gaussian splats under thousands of lights.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftview/internal/app"
	"driftview/internal/parallel"
)

// Exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	handleSignals(os.Stderr)
	os.Exit(run(os.Args[1:], app.Stdout{}, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	started := false
	root := &cobra.Command{
		Use:           "driftview [view] [INPUT...]",
		Short:         "Draw glTF meshes and Gaussian splats under thousands of lights",
		SilenceErrors: true, SilenceUsage: true,
		// cobra has parsed the arguments by now, so later errors are not its own.
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.AddCommand(viewCommand(), renderCommand(), compareCommand(), benchCommand(), infoCommand(), devicesCommand())
	root.SetArgs(withDefaultCommand(root, args))
	root.SetOut(stdout)
	root.SetErr(stderr)

	var cmd *cobra.Command
	err := parallel.CatchFaults(func() (err error) {
		cmd, err = root.ExecuteC()
		return err
	})
	if err == nil {
		return 0
	}
	message := app.OneLine(err.Error())
	if _, isUsage := errors.AsType[app.UsageError](err); isUsage || !started {
		fmt.Fprintf(stderr, "driftview: %s (see %s --help)\n", message, cmd.CommandPath())
		return exitUsage
	}
	fmt.Fprintln(stderr, "driftview:", message)
	return exitFailure
}

// withDefaultCommand puts "view" before arguments that name no command. A bare word
// that is no file is left for cobra to report, since it is likely a mistyped command.
func withDefaultCommand(root *cobra.Command, args []string) []string {
	if len(args) > 0 {
		first := args[0]
		_, err := os.Stat(first)
		isInput := err == nil || strings.ContainsAny(first, "./:") || strings.HasPrefix(first, "--") && first != "--help"
		if !isInput || slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == first }) {
			return args
		}
	}
	return append([]string{"view"}, args...)
}
