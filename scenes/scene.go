// Package scenes holds a scene as plain data: meshes, materials, lights, splats
// and cameras. File readers produce it and the renderer consumes it.
//
// Units are glTF's: metres, candela and lux. Colours are linear unless a field
// says otherwise. The renderer's world is right-handed with +Y up; a reader
// leaves data in its file's coordinates and reports the file's up in [Scene.Up].
//
// Animation is data too. A [Rig] is a file's nodes with the channels that move
// them. An instance, light or camera follows a node through its [Mount], and a mesh
// is morphed and skinned by its [Deformation]. None of these changes once made, so
// copies of a scene share them. An [Animator] tells what differs at a given time,
// and [Scene.Posed] gives the whole scene at that time.
package scenes

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Scene is everything that a picture can show.
type Scene struct {
	Instances []Instance
	Lights    []Light
	Splats    []SplatObject
	Cameras   []Camera
	// Environment is the light from far away, or nil for none.
	Environment *Environment
	// Up is the direction that points up in these coordinates. Zero means +Y.
	Up mgl32.Vec3
	// Choices has an entry for each glTF file.
	Choices []*Choices
	// Scalars names the properties that a [DataStyle] can show.
	Scalars []string
	// Sources lists the textures, buffers, materials and profiles that were read for the file. [Scene.Add] leaves it alone.
	Sources []string
	// Warnings lists what was skipped or approximated, one line each.
	Warnings []string
}

// Environment is an equirectangular map of radiance in cd/m², top row first.
// The top row is +Y; the middle column is −Z, and +X is a quarter to its right.
type Environment struct {
	Width, Height int
	Radiance      []mgl32.Vec3
}

// Warnf records a warning unless the same one is already there.
func (s *Scene) Warnf(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, text) {
		s.Warnings = append(s.Warnings, text)
	}
}

// Add moves the contents of other into s. An environment already in s stays.
func (s *Scene) Add(other *Scene) {
	s.Instances = append(s.Instances, other.Instances...)
	s.Lights = append(s.Lights, other.Lights...)
	s.Splats = append(s.Splats, other.Splats...)
	s.Cameras = append(s.Cameras, other.Cameras...)
	if s.Environment == nil {
		s.Environment = other.Environment
	}
	for _, choices := range other.Choices {
		if !slices.Contains(s.Choices, choices) {
			s.Choices = append(s.Choices, choices)
		}
	}
	s.AddScalars(other.Scalars)
	for _, warning := range other.Warnings {
		s.Warnf("%s", warning)
	}
}

// Clone can be moved and added to without changing s. It shares the meshes, materials and clouds.
func (s *Scene) Clone() *Scene {
	clone := &Scene{Up: s.Up, Sources: slices.Clone(s.Sources)}
	clone.Add(s)
	return clone
}

// Transform moves everything but the environment by m. As in glTF, scale moves
// lights and cameras but changes neither a range nor a view.
func (s *Scene) Transform(m mgl32.Mat4) {
	for i := range s.Instances {
		s.Instances[i].Transform = m.Mul4(s.Instances[i].Transform)
		s.Instances[i].Mount = s.Instances[i].Mount.transformed(m)
	}
	for i := range s.Splats {
		s.Splats[i].Transform = m.Mul4(s.Splats[i].Transform)
	}
	for i := range s.Lights {
		s.Lights[i] = s.Lights[i].Transformed(m)
	}
	for i := range s.Cameras {
		s.Cameras[i] = s.Cameras[i].Transformed(m)
	}
}

// StandUpright turns the scene so that its up is +Y, and returns the turn.
func (s *Scene) StandUpright() mgl32.Mat4 {
	turn := mgl32.Ident4()
	worldUp := mgl32.Vec3{0, 1, 0}
	switch s.Up {
	case mgl32.Vec3{}, worldUp:
		return turn
	case mgl32.Vec3{0, -1, 0}:
		// Half a turn about X leaves a capture's forward (+Z) along the default view.
		turn = mgl32.Scale3D(1, -1, -1)
	default:
		turn = mgl32.QuatBetweenVectors(s.Up, worldUp).Mat4()
	}
	s.Transform(turn)
	s.Up = worldUp
	return turn
}

// TriangleCount counts every instance's triangles.
func (s *Scene) TriangleCount() int {
	count := 0
	for _, instance := range s.Instances {
		count += instance.Mesh.TriangleCount()
	}
	return count
}

// SplatCount counts every object's splats.
func (s *Scene) SplatCount() int {
	count := 0
	for _, object := range s.Splats {
		count += object.Cloud.Count
	}
	return count
}

// MeshBounds encloses every mesh instance.
func (s *Scene) MeshBounds() Bounds {
	bounds := EmptyBounds()
	for _, instance := range s.Instances {
		bounds = bounds.Union(instance.Bounds())
	}
	return bounds
}
