package spirv

import (
	"testing"

	"driftview/spirv/internal/build"
)

func TestCompiledShadersAreFresh(t *testing.T) {
	tree := build.Tree{Sources: "../shaders/glsl", Out: "."}
	folders, err := tree.Folders()
	if err != nil || len(folders) == 0 {
		t.Fatalf("no shader folders: %v", err)
	}
	for _, folder := range folders {
		if stale, err := tree.Stale(folder); stale || err != nil {
			t.Errorf("shaders/glsl/%s has changed: run go generate ./spirv (%v)", folder, err)
		}
	}
}

func TestReflect(t *testing.T) {
	module, err := Load("selftest/scale.comp")
	if err != nil {
		t.Fatal(err)
	}
	if module.PushSize != 8 || len(module.Bindings) != 2 || module.UsesSubgroups {
		t.Fatalf("got %d bytes of push constants and the bindings %+v", module.PushSize, module.Bindings)
	}
	names := []string{"Other", "Target", "Source"}
	code := module.Renumbered(names)
	for _, b := range module.Bindings {
		isSource := b.Name == "Source"
		if b.Kind != StorageBuffer || b.Reads != isSource || b.Writes == isSource || names[code[b.numberAt]] != b.Name {
			t.Errorf("binding %+v has number %d", b, code[b.numberAt])
		}
	}
	if _, err := Reflect("text", []byte("this is not a compiled shader")); err == nil {
		t.Error("text passes as SPIR-V")
	}
}
