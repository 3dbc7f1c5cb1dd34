package lighting

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/gpu"
	"driftview/internal/parallel"
	"driftview/scenes"
	"driftview/spirv"
)

// Set is a scene's lights on the GPU. A light's id is its index in [Set.Lights].
type Set struct {
	device *gpu.Device
	// resting holds the lights as they were given, and lights the same at the current time.
	resting, lights []scenes.Light
	packed          []spirv.Light
	locals          int
	moving          bool
	hasFixtures     bool
	seconds         float64
	shadowed        []Shadow
	// reach encloses the lights that have a range, and the positions of the rest.
	reach scenes.Bounds
	stale bool

	buffer, patterns gpu.Buffer
}

// Upload copies the lights to the device.
func Upload(scope *gpu.Scope, lights []scenes.Light) (_ *Set, err error) {
	s := &Set{device: scope.Device(), resting: inMortonOrder(lights), stale: true}
	s.lights = slices.Clone(s.resting)
	var patterns patternTable
	s.packed = make([]spirv.Light, len(lights))
	for id := range s.lights {
		light := &s.lights[id]
		s.packed[id] = pack(light)
		s.packed[id].Profile, s.packed[id].Cookie = patterns.addProfile(light.Profile), patterns.addCookie(light.Cookie)
		s.moving = s.moving || light.Orbit.Rate != 0
		s.hasFixtures = s.hasFixtures || light.Radius > 0 || light.Profile != nil || light.Cookie != nil
		if light.Kind != scenes.DirectionalLight {
			s.locals++
		}
	}
	switch directionals := len(lights) - s.locals; {
	case len(lights) > MaxLights:
		return nil, fmt.Errorf("the scene has %d lights, and the limit is %d", len(lights), MaxLights)
	case directionals > MaxDirectionalLights:
		return nil, fmt.Errorf("the scene has %d directional lights, and the limit is %d", directionals, MaxDirectionalLights)
	}
	s.measureReach()
	if s.patterns, err = scope.NewBufferWith("light patterns", gpu.Bytes(patterns.words)); err != nil {
		return nil, err
	}
	s.buffer, err = scope.NewBuffer("lights", max(len(lights), 1)*gpu.SizeOf[spirv.Light](), gpu.OnDevice)
	return s, err
}

// Lights lists the lights where they now are, point and spot lights first. It must not be changed.
func (s *Set) Lights() []scenes.Light { return s.lights }

// Moving reports whether time changes anything.
func (s *Set) Moving() bool { return s.moving }

// SetTime moves the lights along their orbits.
func (s *Set) SetTime(seconds float64) {
	if !s.moving || seconds == s.seconds {
		return
	}
	s.seconds, s.stale = seconds, true
	parallel.Runs(s.locals, 4096, func(first, end int) {
		for id := first; id < end; id++ {
			position := s.resting[id].PositionAt(seconds)
			s.lights[id].Position, s.packed[id].Position = position, position
		}
	})
}

// Shadow gives a light a word that the shaders' shadowOf understands.
type Shadow struct {
	Light int
	Word  uint32
}

// SetShadows takes the shadows from all lights but these.
func (s *Set) SetShadows(shadows []Shadow) {
	if slices.Equal(shadows, s.shadowed) {
		return
	}
	for _, old := range s.shadowed {
		s.packed[old.Light].Shadow = 0
	}
	for _, shadow := range shadows {
		s.packed[shadow.Light].Shadow = shadow.Word
	}
	s.shadowed, s.stale = append(s.shadowed[:0], shadows...), true
}

// flush uploads the lights if they have changed.
func (s *Set) flush() error {
	if !s.stale {
		return nil
	}
	s.stale = false
	return s.device.Write(s.buffer, gpu.Bytes(s.packed))
}

// measureReach takes in whole orbits, so that moving needs no new measure.
func (s *Set) measureReach() {
	s.reach = scenes.EmptyBounds()
	for _, light := range s.resting[:s.locals] {
		s.reach = s.reach.Union(scenes.Around(light.Position.Sub(light.Orbit.U), light.Range+max(light.Orbit.U.Len(), light.Orbit.V.Len())))
	}
}

// pack leaves out what lives in other tables: patterns and the shadow.
func pack(light *scenes.Light) spirv.Light {
	packed := spirv.Light{Position: light.Position, Intensity: light.PeakIntensity(), Radius: light.Radius, ConeOffset: 1}
	direction := light.Direction
	if direction == (mgl32.Vec3{}) {
		direction = mgl32.Vec3{0, -1, 0}
	}
	packed.Direction, packed.Azimuth = direction, azimuthOf(direction, light.Azimuth)
	if light.Range > 0 {
		packed.InverseRangeSquared = min(1/(light.Range*light.Range), math.MaxFloat32)
	}
	if light.Kind == scenes.SpotLight {
		outer := min(float64(light.OuterCone), math.Pi/2)
		// glTF's sample code keeps the cosines 0.001 apart, which dims any spot under 2.6°.
		scale := 1 / max(math.Cos(float64(light.InnerCone))-math.Cos(outer), 1e-6)
		packed.ConeScale, packed.ConeOffset = float32(scale), float32(-math.Cos(outer)*scale)
		packed.CookieScale = float32(1 / math.Tan(outer))
	}
	return packed
}

// azimuthOf makes the hint perpendicular. Without one it is to the right of a light that stands upright.
func azimuthOf(direction, hint mgl32.Vec3) mgl32.Vec3 {
	if hint == (mgl32.Vec3{}) {
		hint = direction.Cross(scenes.Perpendicular(direction, mgl32.Vec3{0, 1, 0}))
	}
	return scenes.Perpendicular(direction, hint)
}

// inMortonOrder returns the point and spot lights along a Z curve, and then the directional ones.
func inMortonOrder(lights []scenes.Light) []scenes.Light {
	bounds := scenes.EmptyBounds()
	for i := range lights {
		bounds = bounds.Include(lights[i].Position)
	}
	const bitsPerAxis = 14
	size := bounds.Size()
	scale := (1<<bitsPerAxis - 1) / max(size[0], size[1], size[2], 1e-30)

	type entry struct {
		code  uint64
		index int
	}
	order := make([]entry, len(lights))
	for i := range lights {
		order[i] = entry{math.MaxUint64, i}
		if lights[i].Kind != scenes.DirectionalLight {
			cell := lights[i].Position.Sub(bounds.Min).Mul(scale)
			order[i].code = 0
			for bit := range 3 * bitsPerAxis {
				order[i].code |= uint64(cell[bit%3]) >> (bit / 3) & 1 << bit
			}
		}
	}
	slices.SortFunc(order, func(a, b entry) int { return cmp.Or(cmp.Compare(a.code, b.code), a.index-b.index) })
	sorted := make([]scenes.Light, len(lights))
	for id, e := range order {
		sorted[id] = lights[e.index]
	}
	return sorted
}
