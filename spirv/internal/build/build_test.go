package build

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAChangedIncludeMakesItsUsersStale(t *testing.T) {
	tree := Tree{Sources: t.TempDir(), Out: t.TempDir()}
	write := func(name, text string) {
		path := filepath.Join(tree.Sources, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when string, want bool) {
		if stale, err := tree.Stale("pass"); stale != want || err != nil {
			t.Errorf("%s: stale is %v (%v)", when, stale, err)
		}
	}
	write("common/size.glsl", "const uint Size = 64;\n")
	write("pass/empty.comp", "#version 460\n#include \"common/size.glsl\"\nlayout(local_size_x = Size) in;\nvoid main() {}\n")
	expect("before building", true)
	if err := tree.Build("pass"); err != nil {
		t.Fatal(err)
	}
	expect("after building", false)
	write("common/size.glsl", "const uint Size = ;\n")
	expect("after a change", true)
	if err := tree.Build("pass"); err == nil {
		t.Error("a broken shader builds")
	}
	if _, err := os.Stat(filepath.Join(tree.Out, "pass", "empty.comp.spv")); err != nil {
		t.Errorf("a failed build took the old output: %v", err)
	}
}

func TestTranslateLayout(t *testing.T) {
	got, err := translateLayout("#ifndef X\nconst uint Size = 2u * 0x10u;\nstruct S {\n  vec3 at; // where\n  float by;\n  uvec2 ids[2];\n};")
	want := "const Size = 2 * 0x10 type S struct { At [3]float32 // where By float32 Ids [2][2]uint32 }"
	if got = strings.Join(strings.Fields(got), " "); got != want || err != nil {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	for _, padded := range []string{"float a;\nvec3 b;", "vec3 a;", "vec3 a[4];", "mat3 a;"} {
		if _, err := translateLayout("struct S {\n" + padded + "\n};"); err == nil {
			t.Errorf("%q is accepted, though Go and std430 lay it out differently", padded)
		}
	}
}
