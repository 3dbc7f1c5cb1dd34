package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"driftview/internal/app"
	"driftview/internal/compare"
)

func compareCommand() *cobra.Command {
	var job compare.Job
	cmd := &cobra.Command{
		Use:   "compare INPUT...",
		Short: "Find which lighting mode or setting is faster, and whether the picture is the same",
		Example: `  driftview compare builtin:atrium --report atrium.html
  driftview compare model.glb --lights 32,128,1024 --light-layout dense --csv frames.csv
  driftview compare builtin:atrium --vary binner=gpu,cpu
  driftview compare model.glb --vary 'camera_position=0,1,5;0,1,20'`,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&job.Modes, "modes", nil, "lighting modes `A,B`, of forward, tiled, clustered and auto; the first is the baseline (default: the first three, unless --vary is given)")
	flags.StringArrayVar(&job.Vary, "vary", nil, "compare the values of another setting, as `KEY=A,B`, or as 'KEY=A;B' if they hold commas; may be repeated")
	flags.IntSliceVar(&job.Lights, "lights", nil, "compare at each of these counts `N,N` of added lights")
	flags.IntVar(&job.Frames, "frames", 0, fmt.Sprintf("time `N` frames of each variant in a run (default: %d, or fewer if they are slow)", compare.DefaultFrames))
	flags.IntVar(&job.Runs, "runs", compare.DefaultRuns, "take the median of `N` fresh runs")
	flags.BoolVar(&job.JSON, "json", false, "print JSON, with every frame")
	flags.StringVar(&job.CSV, "csv", "", "write every frame to this `FILE`; - prints them")
	flags.StringVar(&job.Report, "report", "", "write a page with pictures and plots to this HTML `FILE`")
	defaults := app.DefaultOptions()
	defaults.Config.Samples = 1 // more would only repeat the frame
	request := takeDrawingFlags(cmd, defaults)
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		if job.Runs < 1 || flags.Changed("frames") && job.Frames < 1 {
			return app.Usagef("--frames and --runs must be at least 1")
		}
		job.Request = request(inputs)
		return job.Run(cmd.OutOrStdout())
	}
	return cmd
}
