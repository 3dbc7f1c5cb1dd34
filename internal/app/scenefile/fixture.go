package scenefile

import (
	"cmp"
	"image"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets"
	"driftview/assets/ies"
	"driftview/scenes"
)

// parallel is the sine of the angle within which two directions count as one.
const parallel = 1e-4

// countLights fails if there would be too many.
func countLights(fixtures []*fixture) error {
	for _, f := range fixtures {
		if err := cmp.Or(f.table.get("count"), f.table.node).spend(lightCount, f.grid.size()); err != nil {
			return err
		}
	}
	return nil
}

// installFixtures makes the lights. Each profile or cookie is read once.
func installFixtures(scene *scenes.Scene, fixtures []*fixture) error {
	total := 0
	for _, f := range fixtures {
		total += f.grid.size()
	}
	scene.Lights = make([]scenes.Light, 0, total)
	luminaires, cookies := map[string]*ies.Luminaire{}, map[string]*image.NRGBA{}
	for _, f := range fixtures {
		luminaire, err := openOnce(luminaires, f.ies, assets.Luminaire)
		if err != nil {
			return f.table.get("ies").errorf("%w", err)
		}
		if f.light.Cookie, err = openOnce(cookies, f.cookie, assets.Image); err != nil {
			return f.table.get("cookie").errorf("%w", err)
		}
		if luminaire != nil {
			f.light.Profile = luminaire.Profile
			for _, warning := range luminaire.Warnings {
				scene.Warnf("%s: %s", filepath.Base(f.ies), warning)
			}
		}
		if f.install(scene, luminaire); f.table.node.doc.fault != nil {
			return f.table.node.doc.fault
		}
	}
	scene.Sources = slices.AppendSeq(slices.Collect(maps.Keys(luminaires)), maps.Keys(cookies))
	slices.Sort(scene.Sources)
	return nil
}

// openOnce returns nil for an empty path.
func openOnce[T any](opened map[string]*T, path string, open func(string) (*T, error)) (_ *T, err error) {
	if path != "" && opened[path] == nil {
		opened[path], err = open(path)
	}
	return opened[path], err
}

// install adds the fixture's copies, or records a fault.
func (f *fixture) install(scene *scenes.Scene, luminaire *ies.Luminaire) {
	t, light := f.table, f.light
	if t.has("lumens") {
		candela := float64(f.lumens) / solidAngle(&light, luminaire)
		if !(candela <= huge) {
			t.failf("lumens", "the cone lets out too little light to carry any flux")
		}
		light.Intensity = float32(candela)
	}
	asMeasured := luminaire != nil && !t.has("lumens") && !t.has("intensity")
	aimsEach, target := t.has("target"), t.vector("target")
	for position := range f.grid.positions(light.Position) {
		light.Position = position
		if aimsEach {
			light.Direction = aimAt(t, position, target)
		}
		if asMeasured {
			light.Intensity = luminaire.Intensity(light.Direction)
		}
		if light.Profile != nil || light.Cookie != nil {
			light.Azimuth = f.azimuthFor(light.Direction)
		}
		if t.node.doc.fault != nil {
			return
		}
		scene.Lights = append(scene.Lights, light)
	}
}

// azimuthFor starts where a profile's 0° plane is on top, as when a floodlight is
// swung up from straight down, and where a cookie alone is upright.
func (f *fixture) azimuthFor(aim mgl32.Vec3) mgl32.Vec3 {
	if f.azimuth != (mgl32.Vec3{}) {
		if aim.Cross(f.azimuth).Len() < parallel {
			f.table.failf("azimuth", "this lies along the light's aim; it must point across it")
		}
		return f.azimuth
	}
	start := mgl32.Vec3{1, 0, 0}
	if right := straightDown.Cross(aim); right.Len() >= parallel {
		if start = right.Normalize(); f.ies != "" {
			start = start.Cross(aim)
		}
	}
	sin, cos := math.Sincos(float64(f.turn))
	return start.Mul(float32(cos)).Add(start.Cross(aim).Mul(float32(sin)))
}
