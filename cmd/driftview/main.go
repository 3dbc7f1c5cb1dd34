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

func rootCommand(stdout, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:   "driftview",
		Short: "Draw glTF meshes and Gaussian splats under thousands of lights",
		Long: `Draw glTF meshes and Gaussian splats under thousands of lights.

With inputs and no command, driftview shows them in a window, as "driftview view" does.
The exit status is 0, 1 for a failure, and 2 for wrong usage.`,
		Example: `  driftview model.glb capture.ply
  driftview render model.glb -o model.png
  driftview compare model.glb --lights 32,1024 --report modes.html`,
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetVersionTemplate("driftview {{.Version}}\n")
	root.AddCommand(viewCommand(), renderCommand(), compareCommand(), benchCommand(), infoCommand(), devicesCommand(), manCommand())
	addCompletions(root)
	return root
}

func run(args []string, stdout, stderr io.Writer) int {
	root, started := rootCommand(stdout, stderr), false
	// cobra has parsed the arguments by now, so later errors are not its own.
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(withDefaultCommand(root, args))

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

// withDefaultCommand puts "view" before arguments that name no command, also where a shell asks how they go on.
func withDefaultCommand(root *cobra.Command, args []string) []string {
	if len(args) > 1 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		if onlyWord := len(args) == 2; onlyWord && !strings.HasPrefix(args[1], "--") {
			return args // it may yet become a command
		}
		return append(args[:1:1], withDefaultCommand(root, args[1:])...)
	}
	if len(args) > 0 && !belongsToView(root, args[0]) {
		return args
	}
	return append([]string{"view"}, args...)
}

// belongsToView leaves a bare word that is no file for cobra to report, since it is likely a mistyped command.
func belongsToView(root *cobra.Command, first string) bool {
	if slices.Contains([]string{"help", "--help", "--version"}, first) ||
		slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == first }) {
		return false
	}
	_, err := os.Stat(first)
	return err == nil || strings.ContainsAny(first, "./:") || strings.HasPrefix(first, "--")
}
