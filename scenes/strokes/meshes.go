package strokes

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/srgb"
	"driftview/scenes"
)

// MaxWidened is the most lines, and the most points, of one file's meshes that can have a
// size. Instances multiply them, so a small file can ask for any number.
const MaxWidened = 1 << 26

// Widen turns a scene's meshes of lines into one cloud of that name, if the style has a
// line width, and likewise its meshes of points.
func Widen(scene *scenes.Scene, name string, style scenes.DataStyle) error {
	for _, kind := range []struct {
		topology scenes.Topology
		noun     string
		diameter float32
	}{{scenes.Lines, "lines", style.LineWidth}, {scenes.Points, "points", style.PointSize}} {
		if kind.diameter == 0 {
			continue
		}
		parts := meshParts{starts: []int{0}, radius: kind.diameter / 2}
		scene.Instances = slices.DeleteFunc(scene.Instances, func(instance scenes.Instance) bool {
			switch {
			case instance.Mesh.Topology != kind.topology || len(instance.Mesh.Indices) == 0:
				return false
			case instance.Mount != nil || instance.Mesh.Deformation != nil:
				scene.Warnf("%s: animated %s stay one pixel wide", name, kind.noun)
				return false
			case instance.Material.BaseColorTexture != nil || instance.Material.EmissiveTexture != nil:
				scene.Warnf("%s: %s that have a size are drawn without their textures", name, kind.noun)
			}
			parts.add(instance)
			return true
		})
		count := parts.starts[len(parts.instances)] / kind.topology.Corners()
		if count > MaxWidened {
			return fmt.Errorf("it has %d %s, and at most %d can be given a size", count, kind.noun, MaxWidened)
		}
		if count > 0 {
			scene.Splats = append(scene.Splats, scenes.SplatObject{
				Name: name, Cloud: parts.cloud(kind.topology, count), Transform: mgl32.Translate3D(parts.origin.Elem()),
			})
		}
	}
	return nil
}

// meshParts numbers the corners of several instances in one run.
type meshParts struct {
	instances []scenes.Instance
	// starts has each instance's first corner, and then the number of all.
	starts []int
	// origin is taken out of the transforms, so that far models keep their digits.
	origin mgl32.Vec3
	radius float32
}

func (p *meshParts) add(instance scenes.Instance) {
	if len(p.instances) == 0 {
		p.origin = instance.Transform.Col(3).Vec3()
	}
	instance.Transform.SetCol(3, instance.Transform.Col(3).Sub(p.origin.Vec4(0)))
	p.starts = append(p.starts, p.starts[len(p.instances)]+len(instance.Mesh.Indices))
	p.instances = append(p.instances, instance)
}

func (p *meshParts) cloud(topology scenes.Topology, count int) *scenes.SplatCloud {
	if topology == scenes.Points {
		return Discs(count, func(point int, position *mgl32.Vec3, look *Look) {
			*position, *look = p.position(point), p.look(point)
		})
	}
	return Lines{
		Count: count,
		Ends:  func(line int) (from, to mgl32.Vec3) { return p.position(2 * line), p.position(2*line + 1) },
		Look:  func(line int, share float32) Look { return p.look(2*line).Mix(p.look(2*line+1), share) },
	}.Cloud()
}

func (p *meshParts) find(corner int) (instance *scenes.Instance, vertex uint32) {
	after, _ := slices.BinarySearch(p.starts, corner+1)
	instance = &p.instances[after-1]
	return instance, instance.Mesh.Indices[corner-p.starts[after-1]]
}

func (p *meshParts) position(corner int) mgl32.Vec3 {
	instance, vertex := p.find(corner)
	return instance.Transform.Mul4x1(instance.Mesh.Positions[vertex].Vec4(1)).Vec3()
}

func (p *meshParts) look(corner int) Look {
	instance, vertex := p.find(corner)
	material, color := instance.Material, instance.Material.BaseColor
	if instance.Mesh.Colors != nil {
		for channel, factor := range instance.Mesh.Colors[vertex] {
			color[channel] *= factor
		}
	}
	look := Look{Color: Encode(color.Vec3().Add(material.Emissive)), Opacity: 1, Radius: p.radius}
	if material.AlphaMode == scenes.AlphaBlend {
		look.Opacity = color.W()
	} else if material.AlphaMode == scenes.AlphaMask && color.W() < material.AlphaCutoff {
		look.Opacity = 0
	}
	return look
}

// Encode turns a linear colour into that of a [Look].
func Encode(linear mgl32.Vec3) (encoded mgl32.Vec3) {
	for channel, value := range linear {
		encoded[channel], _ = srgb.Encode(value)
	}
	return encoded
}
