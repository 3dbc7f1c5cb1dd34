package main

import (
	"github.com/spf13/cobra"

	"driftview/internal/app"
	"driftview/internal/viewer"
)

func viewCommand() *cobra.Command {
	var job viewer.Job
	cmd := &cobra.Command{
		Use:     "view [INPUT...]",
		Short:   "Show a scene in a window (the default command)",
		Example: "  driftview\n  driftview model.glb\n  driftview capture.ply lights.toml --up +Z",
	}
	cmd.Flags().StringVar(&job.ShaderDir, "shader-dir", "", "compile the shaders in this copy of shaders/glsl, a `FOLDER`, whenever they change")
	request := takeDrawingFlags(cmd, app.DefaultOptions())
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		for _, name := range []string{"orbit", "camera-path", "viewport"} {
			if cmd.Flags().Changed(name) {
				return app.Usagef("--%s does not apply to a window: use it with `driftview render`", name)
			}
		}
		if len(inputs) == 0 {
			inputs = []string{"builtin:atrium"}
		}
		job.Request, job.Out = request(inputs), cmd.OutOrStdout()
		return job.Run()
	}
	return cmd
}

func renderCommand() *cobra.Command {
	var job app.RenderJob
	cmd := &cobra.Command{
		Use:   "render INPUT... -o OUT.png",
		Short: "Draw a scene into a PNG file, without a display",
		Example: `  driftview render builtin:atrium -o atrium.png
  driftview render model.glb -o model.png --camera-azimuth-angle 30 --no-background
  driftview render fox.glb --animation Run --frame-rate 30 -o 'run{n}.png'
  driftview render capture.ply --camera cameras.json --camera-index all -o 'view{n}.png'`,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&job.Output, "output", "o", "", "the `FILE` to write, or - for stdout; {n} in it is the camera's index, or the frame's")
	var sequence app.Sequence
	sequence.Flags(cmd.Flags())
	job.Shard.Flags(cmd.Flags())
	cmd.Flags().BoolVar(&job.SkipExisting, "skip-existing", false, "leave the pictures that are there already, to resume a job")
	job.Reference.Flags(cmd.Flags())
	cmd.Flags().StringVar(&job.Graph, "graph", "", "also write the frame graph to this Graphviz `FILE`")
	request := takeDrawingFlags(cmd, app.DefaultOptions())
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		job.Request = request(inputs)
		job.Options.Sequence = sequence
		return job.Run(cmd.OutOrStdout())
	}
	return cmd
}

func benchCommand() *cobra.Command {
	var job app.BenchJob
	cmd := &cobra.Command{
		Use:   "bench INPUT...",
		Short: "Time a scene's frames, pass by pass",
		Example: `  driftview bench builtin:atrium --samples 1
  driftview bench capture.ply --camera cameras.json --camera-index all --json`,
	}
	cmd.Flags().IntVar(&job.Frames, "frames", 20, "time `N` frames of each view, after 5 to warm up")
	cmd.Flags().BoolVar(&job.JSON, "json", false, "print JSON")
	request := takeDrawingFlags(cmd, app.DefaultOptions())
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		if job.Frames < 1 {
			return app.Usagef("--frames must be at least 1")
		}
		job.Request = request(inputs)
		return job.Run(cmd.OutOrStdout())
	}
	return cmd
}

func infoCommand() *cobra.Command {
	var job app.InfoJob
	cmd := &cobra.Command{
		Use:     "info INPUT...",
		Short:   "Count what is in a scene, or describe a luminaire, without a GPU",
		Example: "  driftview info model.glb --json\n  driftview info downlight.ies",
	}
	cmd.Flags().BoolVar(&job.JSON, "json", false, "print JSON")
	request := takeInputs(cmd, new(app.DefaultOptions()))
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		job.Request = request(inputs)
		return job.Run(cmd.OutOrStdout())
	}
	return cmd
}

func devicesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "devices",
		Short:   "List the Vulkan devices",
		Example: "  driftview devices",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return app.ListDevices(cmd.OutOrStdout()) },
	}
}
