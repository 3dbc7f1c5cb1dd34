package app

import (
	"fmt"
	"io"
	"text/tabwriter"

	"driftview/internal/gpu"
)

// ListDevices is `driftview devices`.
func ListDevices(out io.Writer) error {
	adapters, err := gpu.Adapters()
	if err != nil {
		return err
	}
	best, noneUsable := gpu.Choose(adapters, "")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "INDEX\tNAME\tKIND\tMEMORY\tDRIVER\tSTATUS")
	for _, adapter := range adapters {
		status := "usable"
		if adapter.Lacks != "" {
			status = "lacks " + adapter.Lacks
		} else if noneUsable == nil && adapter.Index == best.Index {
			status = "default"
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%d MiB\t%s\t%s\n", adapter.Index, adapter.Name, adapter.Kind, adapter.Memory>>20, adapter.Driver, status)
	}
	return table.Flush()
}
