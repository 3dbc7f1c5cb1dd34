package gputest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"driftview/internal/gpu"
)

// RerunWithSubgroupsOfFour runs the tests whose names start with the prefixes again in a child
// process, in which lavapipe's subgroups have four lanes. It skips on a GPU.
func RerunWithSubgroupsOfFour(t *testing.T, prefixes ...string) {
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
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", strings.Join(prefixes, "|")+"|^"+t.Name()+"$")
	// Mesa's disk cache does not keep the widths apart.
	child.Env = append(os.Environ(), variable+"="+width, "MESA_SHADER_CACHE_DISABLE=true")
	output, err := child.CombinedOutput()
	for _, prefix := range prefixes {
		if err != nil || !strings.Contains(string(output), "--- PASS: "+prefix) {
			t.Fatalf("%s did not pass: %v\n%s", prefix, err, output)
		}
	}
}
