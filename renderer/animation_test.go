package renderer

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
	"driftview/scenes/shapes"
)

// mounted follows one property of a node from one value to another in a second, and back.
func mounted(property scenes.Property, from, to mgl32.Vec3, outer mgl32.Mat4) *scenes.Mount {
	rig := &scenes.Rig{
		Nodes:    []scenes.Node{{Parent: -1, Scale: white}},
		Channels: []scenes.Channel{{Property: property, Times: []float32{0, 1, 2}, Values: slices.Concat(from[:], to[:], from[:])}},
	}
	return &scenes.Mount{Rig: rig, Outer: outer, Inner: mgl32.Ident4()}
}

func TestSetTimeGivesThePictureOfThePosedScene(t *testing.T) {
	box := func(mount *scenes.Mount) scenes.Instance {
		return scenes.Instance{Mesh: shapes.Box(), Material: matte(0.8), Mount: mount}
	}
	lift := mgl32.Translate3D(0, 1, 0)
	for name, animate := range map[string]func(*scenes.Scene){
		"a box that comes into view": func(s *scenes.Scene) {
			s.Instances = append(s.Instances, box(mounted(scenes.NodeTranslation, mgl32.Vec3{-30, 0, 0}, mgl32.Vec3{}, lift)))
		},
		"a box that turns inside out": func(s *scenes.Scene) {
			still := place(shapes.Box(), matte(0.8), mgl32.Vec3{2, 1, 0}, 1)
			flipping := still
			flipping.Mount = mounted(scenes.NodeScale, white, mgl32.Vec3{-2, 1, 1}, lift)
			s.Instances = append(s.Instances, still, flipping)
		},
		"a skinned box": func(s *scenes.Scene) {
			skinned := place(shapes.Box(), matte(0.8), up, 1)
			skinned.Mesh.Deformation = &scenes.Deformation{
				Rig:       mounted(scenes.NodeTranslation, mgl32.Vec3{-30, 0, 0}, mgl32.Vec3{}, lift).Rig,
				Positions: skinned.Mesh.Positions, Normals: skinned.Mesh.Normals, Tangents: skinned.Mesh.Tangents,
				Joints:     []scenes.Joint{{InverseBind: mgl32.HomogRotate3DY(1)}},
				Influences: slices.Repeat([]scenes.Influence{{Weight: 1}}, len(skinned.Mesh.Positions)),
			}
			s.Instances = append(s.Instances, skinned)
		},
		"a lamp": func(s *scenes.Scene) {
			s.Instances = append(s.Instances, place(shapes.Box(), matte(0.8), up, 1))
			s.Lights[0].Mount = mounted(scenes.NodeTranslation, mgl32.Vec3{-30, 3, 0}, mgl32.Vec3{1, 3, 0}, lift)
		},
	} {
		t.Run(name, func(t *testing.T) {
			scene := floorScene(pointLight(mgl32.Vec3{1, 4, 1}, 30, 9))
			animate(scene)
			config, view := plainConfig(), facingOrigin(mgl32.Vec3{0, 5, 6}).View(48, 32)
			config.Shadows = true
			r := upload(t, scene.Posed(1))
			frame, last := inEveryVisibility(t, r, config, view.Width, view.Height), []byte(nil)
			for _, seconds := range []float64{0, 1, 0.95} {
				r.SetTime(seconds)
				got := frame(fmt.Sprint(seconds, " s"), view)
				if want := draw(t, upload(t, scene.Posed(seconds)), config, view); !bytes.Equal(got, want.Pix) || bytes.Equal(got, last) || !r.Animated() {
					t.Errorf("at %g s the picture is not that of the posed scene, or has not changed", seconds)
				}
				last = got
			}
		})
	}
}
