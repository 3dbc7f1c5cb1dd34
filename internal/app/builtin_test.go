package app

import (
	"testing"

	"driftview/internal/gpu/gputest"
	"driftview/scenes"
	"driftview/scenes/builtin"
)

func TestTheBuiltInScenesHaveAShadowSlotForEachLightThatWantsOne(t *testing.T) {
	for _, name := range builtin.Names() {
		wanted := 0
		for _, light := range gputest.Must(builtin.Load(name)).Lights {
			if !light.NoShadow && light.Kind != scenes.DirectionalLight {
				wanted++
			}
		}
		if slots := DefaultOptions().Config.ShadowSlots; wanted > slots {
			t.Errorf("in %s, %d lights want one of %d shadow slots", name, wanted, slots)
		}
	}
}
