package obj

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/mapped"
	"driftview/assets/internal/picture"
	"driftview/assets/internal/plainmesh"
	"driftview/assets/internal/text"
	"driftview/internal/parallel"
	"driftview/scenes"
)

var mapKeywords = []string{"map_kd", "map_d", "map_ke", "map_pr", "map_pm", "norm", "map_bump", "bump"}

// The channels of a pixel.
const (
	red = iota
	green
	blue
	alpha
)

// A textureMap is a statement such as "map_Kd -s 2 2 1 old oak.png".
type textureMap struct {
	file                    string
	offset, scale, strength mgl32.Vec3
	clamped                 bool
}

func parseMap(words text.Words) textureMap {
	m := textureMap{scale: mgl32.Vec3{1, 1, 1}, strength: mgl32.Vec3{1}}
	for {
		m.file = words.Name()
		switch option := string(words.Next()); option {
		case "-o":
			takeNumbers(&words, &m.offset)
		case "-s":
			takeNumbers(&words, &m.scale)
		case "-bm":
			takeNumbers(&words, &m.strength)
		case "-t", "-mm", "-boost", "-texres":
			takeNumbers(&words, &mgl32.Vec3{})
		case "-clamp":
			m.clamped = string(words.Next()) == "on"
		case "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace":
			words.Next()
		default:
			return m
		}
	}
}

// takeNumbers reads up to three, and stops before any other word.
func takeNumbers(words *text.Words, into *mgl32.Vec3) {
	for i := range into {
		rest, next := *words, *into
		if _, err := rest.Floats(next[i:i+1], 1); err != nil || !plainmesh.Finite(next) {
			return
		}
		*words, *into = rest, next
	}
}

// images holds each texture file's pixels by its path, or nil if they could not be read.
type images struct {
	pixels map[string]*image.NRGBA
	merged map[[2]layer]*image.NRGBA
	total  atomic.Int64
}

func (s *images) request(d definition) {
	if s.pixels == nil {
		s.pixels, s.merged = map[string]*image.NRGBA{}, map[[2]layer]*image.NRGBA{}
	}
	for _, keyword := range mapKeywords {
		if file := parseMap(d.statements[keyword]).file; file != "" {
			path, _ := locate(d.dir, file)
			s.pixels[path] = nil
		}
	}
}

func (s *images) decode(scene *scenes.Scene) {
	paths := slices.Sorted(maps.Keys(s.pixels))
	decoded, errs := make([]*image.NRGBA, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(i int) {
		errs[i] = mapped.With(paths[i], func(data []byte) error {
			size, err := picture.Size(data)
			if err = cmp.Or(err, s.reserve(size)); err == nil {
				decoded[i], err = picture.Decode(data)
			}
			return err
		})
	})
	for i, path := range paths {
		if s.pixels[path] = decoded[i]; errs[i] != nil {
			scene.Warnf("the texture %.200q is skipped: %v", path, errs[i])
		} else {
			scene.Sources = append(scene.Sources, path)
		}
	}
}

func (s *images) reserve(size image.Point) error {
	if s.total.Add(int64(size.X*size.Y)) > picture.MaxTotalPixels {
		return fmt.Errorf("the images together have more than %d pixels", picture.MaxTotalPixels)
	}
	return nil
}

// texture is nil if the material has no such map, or its file could not be read.
func (s *images) texture(d definition, keyword string) *scenes.Texture {
	m := parseMap(d.statements[keyword])
	path, _ := locate(d.dir, m.file)
	if s.pixels[path] == nil {
		return nil
	}
	texture := scenes.NewTexture(s.pixels[path])
	// The options count V from the bottom, and a mesh from the top.
	texture.Transform = mgl32.Translate2D(m.offset[0], 1-m.offset[1]-m.scale[1]).Mul3(mgl32.Scale2D(m.scale[0], m.scale[1]))
	if m.clamped {
		texture.Sampler.WrapU, texture.Sampler.WrapV = scenes.WrapClamp, scenes.WrapClamp
	}
	return texture
}

// apply lets each map replace its factor, which exporters leave at any value.
func (s *images) apply(m *scenes.Material, d definition, scene *scenes.Scene) {
	if m.BaseColorTexture = s.texture(d, "map_kd"); m.BaseColorTexture != nil {
		m.BaseColor = mgl32.Vec4{1, 1, 1, m.BaseColor[alpha]}
	}
	if opacity := s.texture(d, "map_d"); opacity != nil {
		source := alpha
		if opacity.Image.Opaque() {
			source = red
		}
		m.BaseColorTexture = s.merge(m.BaseColorTexture, opacity, source, alpha, scene)
		if m.AlphaMode == scenes.AlphaOpaque {
			m.AlphaMode = alphaModeOf(opacity.Image, source)
		}
	}
	if m.EmissiveTexture = s.texture(d, "map_ke"); m.EmissiveTexture != nil {
		m.Emissive = cmp.Or(m.Emissive, mgl32.Vec3{1, 1, 1})
	}
	if roughness := s.texture(d, "map_pr"); roughness != nil {
		m.Roughness, m.MetallicRoughnessTexture = 1, s.merge(nil, roughness, red, green, scene)
	}
	if metalness := s.texture(d, "map_pm"); metalness != nil {
		m.Metallic, m.MetallicRoughnessTexture = 1, s.merge(m.MetallicRoughnessTexture, metalness, red, blue, scene)
	}
	for _, keyword := range []string{"bump", "map_bump", "norm"} {
		switch texture := s.texture(d, keyword); {
		case texture == nil:
		case strings.HasSuffix(keyword, "bump") && !holdsNormals(texture.Image):
			scene.Warnf("bump maps that hold heights and not normals are skipped")
		default:
			m.NormalTexture, m.NormalScale = texture, parseMap(d.statements[keyword]).strength[0]
		}
	}
}

// A layer is one channel of an image.
type layer struct {
	image   *image.NRGBA
	channel int
}

// merge returns base, or white for nil, with one channel taken from another texture.
func (s *images) merge(base, other *scenes.Texture, from, to int, scene *scenes.Scene) *scenes.Texture {
	merged, under := *cmp.Or(base, other), &image.NRGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	key := [2]layer{{nil, to}, {other.Image, from}}
	if base != nil {
		under, key[0].image = base.Image, base.Image
	}
	if key[0] == key[1] {
		return base
	}
	if s.merged[key] == nil {
		box := under.Rect.Union(other.Image.Rect)
		if err := s.reserve(box.Max); err != nil {
			scene.Warnf("some textures are skipped: %v", err)
			return base
		}
		pixels := image.NewNRGBA(box)
		nearest := func(source *image.NRGBA, x, y int) []byte {
			return source.Pix[source.PixOffset(x*source.Rect.Max.X/box.Max.X, y*source.Rect.Max.Y/box.Max.Y):][:4]
		}
		parallel.For(box.Max.Y, func(y int) {
			for x := range box.Max.X {
				pixel := pixels.Pix[pixels.PixOffset(x, y):]
				copy(pixel, nearest(under, x, y))
				pixel[to] = nearest(other.Image, x, y)[from]
			}
		})
		s.merged[key] = pixels
	}
	merged.Image = s.merged[key]
	return &merged
}

// alphaModeOf takes a map that is nearly all clear or solid for a cut-out, which needs no sorting.
func alphaModeOf(pixels *image.NRGBA, channel int) scenes.AlphaMode {
	partial := 0
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		if pixel[channel] > 16 && pixel[channel] < 240 {
			partial++
		}
	}
	if 10*partial < len(pixels.Pix)/4 {
		return scenes.AlphaMask
	}
	return scenes.AlphaBlend
}

// holdsNormals tells a normal map, which is far more blue than red, from a height map.
func holdsNormals(pixels *image.NRGBA) bool {
	excess := 0
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		excess += int(pixel[blue]) - int(pixel[red])
	}
	return excess > 48*len(pixels.Pix)/4
}
