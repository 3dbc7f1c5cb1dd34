package builtin

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/internal/parallel"
	"driftview/internal/scalar"
	"driftview/scenes"
)

// paint makes a square picture from a function of (u, v) in the unit square.
func paint(size int, colorAt func(u, v float32) vec) *image.NRGBA {
	return paintTexels(size, func(x, y int) vec { return colorAt(cellCenter(x, size), cellCenter(y, size)) })
}

// cellCenter is the middle of one of the equal parts of the range from 0 to 1.
func cellCenter(i, size int) float32 { return (float32(i) + 0.5) / float32(size) }

func paintTexels(size int, colorAt func(x, y int) vec) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	toByte := func(value float32) uint8 { return uint8(255*mgl32.Clamp(value, 0, 1) + 0.5) }
	parallel.For(size, func(y int) {
		for x := range size {
			c := colorAt(x, y)
			picture.SetNRGBA(x, y, color.NRGBA{R: toByte(c[0]), G: toByte(c[1]), B: toByte(c[2]), A: 255})
		}
	})
	return picture
}

// grain is a point of a textured surface.
type grain struct {
	color     vec // sRGB
	roughness float32
	height    float32 // metres
}

// textured bakes a pattern that repeats every so many metres into a material's maps.
func textured(size int, metres float32, pattern func(u, v float32) grain) *scenes.Material {
	grains := make([]grain, size*size)
	parallel.For(size, func(y int) {
		for x := range size {
			grains[y*size+x] = pattern(cellCenter(x, size), cellCenter(y, size))
		}
	})
	bake := func(colorAt func(x, y int) vec) *scenes.Texture {
		return repeating(paintTexels(size, colorAt), metres)
	}
	height := func(x, y int) float32 { return grains[(y+size)%size*size+(x+size)%size].height }
	material := plain(vec{1, 1, 1}, 1)
	material.BaseColorTexture = bake(func(x, y int) vec { return grains[y*size+x].color })
	material.MetallicRoughnessTexture = bake(func(x, y int) vec { return vec{0, grains[y*size+x].roughness, 1} })
	material.NormalTexture = bake(func(x, y int) vec {
		normal := vec{height(x-1, y) - height(x+1, y), height(x, y+1) - height(x, y-1), 2 * metres / float32(size)}
		return normal.Normalize().Add(vec{1, 1, 1}).Mul(0.5)
	})
	return material
}

func repeating(picture *image.NRGBA, metres float32) *scenes.Texture {
	texture := scenes.NewTexture(picture)
	texture.Transform = mgl32.Scale2D(1/metres, 1/metres)
	return texture
}

func plain(color vec, roughness float32) *scenes.Material {
	material := scenes.NewMaterial()
	material.BaseColor, material.Metallic, material.Roughness = color.Vec4(1), 0, roughness
	return material
}

func glowing(radiance vec) *scenes.Material {
	material := plain(vec{}, 1)
	material.Emissive = radiance
	return material
}

// speckle is a fixed value from 0 to 1 for each cell of a grid.
func speckle(x, y int) float32 {
	h := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca77 + 0x27d4eb2f
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return float32(h>>8) / (1 << 24)
}

// noise runs smoothly between 0 and 1, with that many cells across a unit square that tiles.
func noise(u, v float32, cells int) float32 {
	u, v = u*float32(cells), v*float32(cells)
	x, y := int(u), int(v)
	s, t := scalar.Smoothstep(0, 1, u-float32(x)), scalar.Smoothstep(0, 1, v-float32(y))
	row := func(y int) float32 { return scalar.Lerp(speckle(x%cells, y%cells), speckle((x+1)%cells, y%cells), s) }
	return scalar.Lerp(row(y), row(y+1), t)
}

// toJoint is the distance to the nearest whole number.
func toJoint(x float32) float32 { return 0.5 - mgl32.Abs(fract(x)-0.5) }

// star is the distance outside the eight-pointed star in each unit cell. The
// stars touch, and leave crosses between them.
func star(u, v float32) float32 {
	x, y := 0.5-toJoint(u), 0.5-toJoint(v)
	return min(max(x, y), (x+y)/math.Sqrt2) - math.Sqrt2/4
}

// ashlar is eight courses of dressed sandstone.
func ashlar(u, v float32) grain {
	course := int(8 * v)
	along := 4*u + 0.5*float32(course%2)
	face := scalar.Smoothstep(0, 0.05, min(2*toJoint(along), toJoint(8*v)))
	tone, pits := speckle(int(along)%4, course), noise(u, v, 64)
	stone := mix(vec{0.74, 0.65, 0.55}, vec{0.84, 0.78, 0.69}, tone).Mul(0.94 + 0.08*pits)
	return grain{stone.Mul(0.8 + 0.2*face), 0.85, 0.006*face + 0.003*pits + 0.006*noise(u, v, 16)}
}

// paving is four by four marble stars among slate crosses, wet in patches.
func paving(u, v float32) grain {
	edge := star(4*u, 4*v)
	stone := vec{0.34, 0.36, 0.4}.Mul(0.85 + 0.3*speckle(int(4*u+0.5)%4, int(4*v+0.5)%4))
	if edge < 0 {
		stone = vec{0.6, 0.57, 0.53}.Mul(0.85 + 0.25*speckle(int(4*u), int(4*v)+7))
		stone = mix(stone, vec{0.46, 0.38, 0.33}, scalar.Smoothstep(-0.22, -0.23, edge))
	}
	face, mottle := scalar.Smoothstep(0, 0.014, mgl32.Abs(edge)), noise(u, v, 40)
	dry := scalar.Smoothstep(0.3, 0.8, 0.7*noise(u, v, 5)+0.3*mottle)
	return grain{stone.Mul((0.5 + 0.5*face) * (0.9 + 0.15*mottle)), scalar.Lerp(0.6, scalar.Lerp(0.17, 0.3, dry), face), 0.0008*face + 0.0012*mottle}
}

// faience is glazed tile: turquoise stars with gold hearts, on lapis.
func faience(u, v float32) grain {
	edge := star(u, v)
	glaze := mix(vec{0.16, 0.3, 0.58}, vec{0.2, 0.62, 0.68}, scalar.Smoothstep(0.01, -0.01, edge))
	glaze = mix(glaze, vec{0.9, 0.7, 0.32}, scalar.Smoothstep(-0.21, -0.23, edge))
	strap := scalar.Smoothstep(0.035, 0.02, mgl32.Abs(edge))
	return grain{mix(glaze, vec{0.88, 0.86, 0.78}, strap), 0.4, 0.003 * strap}
}

// fluting is one glazed rib of a dome.
func fluting(u, _ float32) grain {
	swell := sin(math.Pi * u)
	return grain{mix(vec{0.12, 0.35, 0.55}, vec{0.3, 0.68, 0.72}, scalar.Sqrt(swell)), 0.4, 0.006 * swell}
}

func ripples(u, v float32) grain {
	return grain{vec{0.36, 0.46, 0.52}, 0.14, 0.02*noise(u, v, 8) + 0.007*noise(v, u, 21)}
}

// lattice is the light that comes through a screen of stars.
func lattice(u, v float32) vec {
	edge := mgl32.Abs(star(u, v))
	return vec{1, 1, 1}.Mul(scalar.Smoothstep(0.04, 0.07, edge))
}

// paper is the glow of a ribbed lantern, from top to bottom.
func paper(u, v float32) vec {
	belly := sin(math.Pi * v)
	return mix(vec{0.3, 0.15, 0.1}, vec{1, 1, 1}, belly*belly*belly).Mul(0.86 + 0.14*scalar.Smoothstep(0, 0.3, toJoint(10*u)))
}
