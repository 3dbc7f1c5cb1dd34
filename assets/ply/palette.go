package ply

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
	"driftview/scenes"
	"driftview/scenes/colormap"
)

// scalarNames lists the properties that can be shown through a colour map.
func (t *table) scalarNames() (names []string) {
	for _, p := range t.properties {
		if !p.isList() && !strings.HasPrefix(p.name, "f_rest_") && !strings.HasPrefix(p.name, "packed_") {
			names = append(names, p.name)
		}
	}
	return names
}

// A palette gives the colours of one property's values.
type palette struct {
	*colormap.Map
	name      string
	low, high float64
}

// newPalette offers the tables' scalars to the scene. It returns nil unless the style chooses one of them.
func newPalette(scene *scenes.Scene, style scenes.DataStyle, tables ...*table) *palette {
	for _, t := range tables {
		scene.AddScalars(t.scalarNames())
	}
	if style.Scalar == scenes.NoScalar || !slices.Contains(scene.Scalars, style.Scalar) {
		return nil
	}
	p := &palette{colormap.New(style.Colormap), style.Scalar, style.ScalarRange[0], style.ScalarRange[1]}
	if p.low != p.high {
		return p
	}
	p.low, p.high = math.Inf(1), math.Inf(-1)
	for _, t := range tables {
		if c, ok := t.columns[p.name]; ok {
			low, high := t.extremes(c)
			p.low, p.high = min(p.low, low), max(p.high, high)
		}
	}
	if p.low > p.high {
		scene.Warnf("the scalar %.60q has no finite value", p.name)
		return p
	}
	if p.Diverges && p.low < 0 && p.high > 0 {
		p.high = max(-p.low, p.high)
		p.low = -p.high
	}
	scene.Warnf("the colours show %.60q from %.7g to %.7g", p.name, p.low, p.high)
	return p
}

// extremes are those of the finite values. Without any, low is above high.
func (t *table) extremes(c column) (low, high float64) {
	var mutex sync.Mutex
	low, high = math.Inf(1), math.Inf(-1)
	parallel.Runs(t.count, pointsPerJob, func(first, end int) {
		least, most := math.Inf(1), math.Inf(-1)
		for row := first; row < end; row++ {
			if value := t.value(t.row(row), c); value*0 == 0 {
				least, most = min(least, value), max(most, value)
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		low, high = min(low, least), max(high, most)
	})
	return low, high
}

// shares returns what tells how far along the map a row lies. That is nil if there
// is no palette, or the table lacks its property.
func (p *palette) shares(t *table) func(row int) float64 {
	if p == nil || !t.has(p.name) {
		return nil
	}
	c := t.columns[p.name]
	return func(row int) float64 {
		value := t.value(t.row(row), c)
		if p.low == p.high && value == p.low {
			return 0.5
		}
		return (value - p.low) / (p.high - p.low)
	}
}

// colorSplats gives a scene's Gaussians, which are the table's rows, the colours of a scalar.
func colorSplats(scene *scenes.Scene, t *table, style scenes.DataStyle) *scenes.Scene {
	p := newPalette(scene, style, t)
	if shares := p.shares(t); shares != nil && len(scene.Splats) > 0 {
		cloud := scene.Splats[0].Cloud
		read := cloud.Read
		cloud.SHDegree, cloud.Read = 0, func(first int, chunk []scenes.Splat) {
			read(first, chunk)
			for i := range chunk {
				chunk[i].SetColor(p.At(shares(first + i)))
			}
		}
	}
	return scene
}

// colorMesh makes the map a texture, so that values are interpolated across a
// triangle and not their colours, which would leave the map.
func (p *palette) colorMesh(instance *scenes.Instance, shares func(vertex int) float64) {
	pixels := image.NewNRGBA(image.Rect(0, 0, colormap.Steps, 2))
	for x, mapped := range p.Colors {
		for y, c := range []mgl32.Vec3{mapped, colormap.Missing} {
			pixels.SetNRGBA(x, y, color.NRGBA{uint8(255*c[0] + 0.5), uint8(255*c[1] + 0.5), uint8(255*c[2] + 0.5), 255})
		}
	}
	texture := scenes.NewTexture(pixels)
	texture.Sampler = scenes.Sampler{WrapU: scenes.WrapClamp, WrapV: scenes.WrapClamp, NoMipmaps: true}
	instance.Material.BaseColor, instance.Material.BaseColorTexture = mgl32.Vec4{1, 1, 1, 1}, texture

	const farOff = 1000 // beyond it, a sampler has too few digits
	uvs := make([]mgl32.Vec2, len(instance.Mesh.Positions))
	for i := range uvs {
		uvs[i] = mgl32.Vec2{0.5, 1}
		if share := shares(i); !math.IsNaN(share) {
			uvs[i] = mgl32.Vec2{float32((0.5 + min(max(share, -farOff), farOff)*(colormap.Steps-1)) / colormap.Steps), 0}
		}
	}
	instance.Mesh.UVs[0], instance.Mesh.Colors = uvs, nil
}
