// Command driftview draws glTF meshes and Gaussian splats under thousands of lights.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"driftview/internal/app"
)

// Exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	started := false
	root := &cobra.Command{
		Use:           "driftview",
		Short:         "Draw glTF meshes and Gaussian splats under thousands of lights",
		SilenceErrors: true, SilenceUsage: true,
		// cobra has parsed the arguments by now, so later errors are not its own.
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.AddCommand(renderCommand(), compareCommand(), benchCommand(), infoCommand(), devicesCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteC()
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
