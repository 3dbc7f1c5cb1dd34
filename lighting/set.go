package lighting

import (
	"fmt"
	"math"
	"slices"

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
	words           []spirv.LightWord
	fixtures        []spirv.LightFixture
	locals          int
	moving          bool
	hasFixtures     bool
	// animator is nil if no light has a mount.
	animator *scenes.Animator
	// seconds is NaN until a time is set.
	seconds  float64
	shadowed []Shadow
	// reach encloses the lights that have a range, and the positions of the rest.
	reach scenes.Bounds
	// movedSinceUpload and fixturesChanged tell which buffers are out of date.
	movedSinceUpload, fixturesChanged bool

	wordBuffer, fixtureBuffer, patternBuffer gpu.Buffer
}

// Upload copies the lights to the device.
func Upload(scope *gpu.Scope, lights []scenes.Light) (_ *Set, err error) {
	s := &Set{device: scope.Device(), resting: inSpatialOrder(lights)}
	s.lights, s.seconds = slices.Clone(s.resting), math.NaN()
	s.animator = scenes.NewAnimator(&scenes.Scene{Lights: s.resting})
	s.moving = s.animator != nil
	var patterns patternTable
	// There is always a word, so that the buffers can be bound.
	s.words, s.fixtures = make([]spirv.LightWord, len(lights)/32+1), make([]spirv.LightFixture, len(lights)+1)
	for id := range s.lights {
		light := &s.lights[id]
		pack(light, &s.words[id/32], id%32, &s.fixtures[id])
		s.fixtures[id].Profile, s.fixtures[id].Cookie = patterns.addProfile(light.Profile), patterns.addCookie(light.Cookie)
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
	if s.patternBuffer, err = scope.NewBufferWith("light patterns", gpu.Bytes(patterns.words)); err != nil {
		return nil, err
	}
	if s.fixtureBuffer, err = scope.NewBufferWith("light fixtures", gpu.Bytes(s.fixtures)); err != nil {
		return nil, err
	}
	s.wordBuffer, err = scope.NewBufferWith("lights", gpu.Bytes(s.words))
	return s, err
}

// Lights lists the lights where they now are, point and spot lights first. It must not be changed.
func (s *Set) Lights() []scenes.Light { return s.lights }

// Locals counts the point and spot lights.
func (s *Set) Locals() int { return s.locals }

// Moving reports whether time changes anything.
func (s *Set) Moving() bool { return s.moving }

// SetTime moves the lights with their mounts and along their orbits.
func (s *Set) SetTime(seconds float64) {
	if !s.moving || seconds == s.seconds {
		return
	}
	s.seconds, s.movedSinceUpload = seconds, true
	if s.animator != nil {
		s.followMounts()
	}
	const worthSpreading = 16384
	if s.locals < worthSpreading {
		s.move(0, s.locals)
	} else {
		parallel.Runs(s.locals, worthSpreading/4, s.move)
	}
}

func (s *Set) followMounts() {
	for _, moved := range s.animator.At(s.seconds).Lights {
		id, light := moved.Index, &s.resting[moved.Index]
		light.Position, light.Direction = moved.Position, moved.Direction
		s.lights[id] = *light
		pack(light, &s.words[id/32], id%32, &s.fixtures[id])
	}
	s.fixturesChanged = s.fixturesChanged || s.hasFixtures
	s.measureReach()
}

func (s *Set) move(first, end int) {
	for id := first; id < end; id++ {
		s.lights[id].Position = s.resting[id].PositionAt(s.seconds)
		copy(s.words[id/32].Spheres[id%32][:3], s.lights[id].Position[:])
	}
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
		s.fixtures[old.Light].Shadow = 0
	}
	for _, shadow := range shadows {
		s.fixtures[shadow.Light].Shadow = shadow.Word
	}
	s.shadowed, s.fixturesChanged = append(s.shadowed[:0], shadows...), true
}

// flush uploads what has changed.
func (s *Set) flush() (err error) {
	if s.movedSinceUpload {
		err = s.device.Write(s.wordBuffer, gpu.Bytes(s.words))
	}
	if s.fixturesChanged && err == nil {
		err = s.device.Write(s.fixtureBuffer, gpu.Bytes(s.fixtures))
	}
	s.movedSinceUpload, s.fixturesChanged = false, false
	return err
}

// measureReach takes in whole orbits, so that orbiting needs no new measure.
func (s *Set) measureReach() {
	s.reach = scenes.EmptyBounds()
	for _, light := range s.resting[:s.locals] {
		s.reach = s.reach.Union(scenes.Around(light.Position.Sub(light.Orbit.U), light.Range+max(light.Orbit.U.Len(), light.Orbit.V.Len())))
	}
}
