package gputest

import (
	"os"
	"os/exec"
	"testing"

	"driftview/internal/gpu"
)

// RerunWithSubgroupsOfFour runs the tests that match pattern again in a child
// process, in which lavapipe's subgroups have four lanes. It skips on a GPU.
func RerunWithSubgroupsOfFour(t *testing.T, pattern string) {
	t.Helper()
	const variable, width = "LP_NATIVE_VECTOR_WIDTH", "128"
	device := Open(t)
	switch {
	case device.Kind != gpu.Software:
		t.Skip("only lavapipe can change its subgroup size")
	case os.Getenv(variable) == width && device.SubgroupSize != 4:
		t.Fatalf("the subgroups have %d lanes", device.SubgroupSize)
	case os.Getenv(variable) == width:
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", pattern+"|^"+t.Name()+"$")
	// Mesa's disk cache does not keep the widths apart.
	child.Env = append(os.Environ(), variable+"="+width, "MESA_SHADER_CACHE_DISABLE=true")
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
