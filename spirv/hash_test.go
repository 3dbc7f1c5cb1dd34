package spirv

import (
	"os/exec"
	"strings"
	"testing"
)

func TestHashIsWhatSha256sumGives(t *testing.T) {
	if _, err := exec.LookPath("sha256sum"); err != nil {
		t.Skip(err)
	}
	want, err := exec.Command("env", "LC_ALL=C", "sh", "-c", "sha256sum */*.spv | sha256sum").Output()
	if err != nil || !strings.HasPrefix(string(want), Hash()+" ") {
		t.Errorf("got %s, want %s (%v)", Hash(), want, err)
	}
}
