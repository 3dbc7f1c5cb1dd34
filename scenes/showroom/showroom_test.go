package showroom

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/scenes"
)

// axial has samples at equal steps from straight down to straight up.
func axial(values ...float32) *scenes.Profile {
	return &scenes.Profile{Vertical: len(values), Horizontal: 1, Values: values}
}

func hang(profile *scenes.Profile) scenes.Light {
	return Room(scenes.Light{Profile: profile}).Lights[0]
}

func TestEverySurfaceFacesTheLightAndIsInView(t *testing.T) {
	for _, profile := range []*scenes.Profile{nil, axial(0, 0), axial(1, 0, 0), axial(0, 0, 1), axial(1, 1, 1)} {
		room := Room(scenes.Light{Profile: profile, Intensity: 5, Position: mgl32.Vec3{9, 9, 9}})
		light, view := room.Lights[0], room.Cameras[0].View(1280, 720)
		if light.Profile != profile || light.Intensity != 5 {
			t.Errorf("the light became %+v", light)
		}
		for _, surface := range room.Instances {
			normal := mgl32.TransformNormal(surface.Mesh.Normals[0], surface.Transform).Normalize()
			distance := normal.Dot(light.Position.Sub(surface.Bounds().Center()))
			nearest := view.ToCamera(light.Position.Sub(normal.Mul(distance)))
			if row := view.Fy*nearest.Y()/nearest.Z() + view.Cy; !(distance > 0.04 && row > 0 && row < 720) {
				t.Errorf("%v: the %s is %g m behind the light, on row %g", profile, surface.Name, distance, row)
			}
		}
	}
}

func TestTheLightHangsWhereItsBeamHasRoom(t *testing.T) {
	down, both, up := hang(axial(1, 0, 0)).Position, hang(axial(1, 0, 1)).Position, hang(axial(0, 0, 1)).Position
	if down.Y() < 2.5 || both.Y() != 1.5 || up.Y() > 0.5 {
		t.Errorf("down at %v, both ways at %v, up at %v", down, both, up)
	}
	if narrow := hang(axial(append([]float32{1}, make([]float32, 18)...)...)).Position; narrow.Z() > down.Z()/4 {
		t.Errorf("a narrow beam is at %v, and a wide one at %v", narrow, down)
	}
}

func TestALeaningBeamFacesTheWall(t *testing.T) {
	for plane := range 4 {
		values := slices.Repeat([]float32{0.1, 0.1, 0}, 4)
		values[3*plane+1] = 1
		light := hang(&scenes.Profile{Vertical: 3, Horizontal: 4, Values: values})
		side := light.Azimuth
		for range plane {
			side = side.Cross(light.Direction)
		}
		if side != (mgl32.Vec3{0, 0, -1}) {
			t.Errorf("the bright plane %d faces %v", plane, side)
		}
	}
	if got := hang(axial(1, 1, 0)).Azimuth; got != (mgl32.Vec3{1, 0, 0}) {
		t.Errorf("an even beam is turned to %v", got)
	}
}
