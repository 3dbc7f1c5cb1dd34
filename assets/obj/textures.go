package obj

import (
	"cmp"
	"image"
	"maps"
	"slices"
	"strings"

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
		rest := words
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
			m.file = rest.Name()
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
// What is found out about an image is kept, since many materials may share it.
type images struct {
	pixels     map[string]*image.NRGBA
	merged     map[[2]layer]*image.NRGBA
	opacities  map[*image.NRGBA]opacityMap
	normalMaps map[*image.NRGBA]bool
	total      picture.Total
}

func newImages() images {
	return images{
		pixels: map[string]*image.NRGBA{}, merged: map[[2]layer]*image.NRGBA{},
		opacities: map[*image.NRGBA]opacityMap{}, normalMaps: map[*image.NRGBA]bool{},
	}
}

func once[V any](known map[*image.NRGBA]V, pixels *image.NRGBA, find func(*image.NRGBA) V) V {
	if _, ok := known[pixels]; !ok {
		known[pixels] = find(pixels)
	}
	return known[pixels]
}

// findMap has no path if the material has no such map.
func (l *library) findMap(d definition, keyword string) (m textureMap, path string) {
	if m = parseMap(d.statements[keyword]); m.file != "" {
		path, _ = l.files.locate(d.dir, m.file)
	}
	return m, path
}

func (l *library) requestImages(d definition) {
	for _, keyword := range mapKeywords {
		if _, path := l.findMap(d, keyword); path != "" {
			l.pixels[path] = nil
		}
	}
}

func (l *library) decodeImages() {
	paths := slices.Sorted(maps.Keys(l.pixels))
	for _, path := range paths {
		_ = mapped.With(path, l.total.Add) // decoding meets the same error
	}
	if err := l.total.Check(); err != nil {
		l.scene.Warnf("all textures are skipped: %v", err)
		return
	}
	decoded, errs := make([]*image.NRGBA, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(i int) {
		errs[i] = mapped.With(paths[i], func(data []byte) (err error) {
			decoded[i], err = picture.Decode(data)
			return err
		})
	})
	for i, path := range paths {
		if l.pixels[path] = decoded[i]; errs[i] != nil {
			l.skip("the texture %.200q is skipped: %v", path, errs[i])
		} else {
			l.scene.Sources = append(l.scene.Sources, path)
		}
	}
}

// texture is nil if the material has no such map, or its file could not be read.
func (l *library) texture(d definition, keyword string) *scenes.Texture {
	m, path := l.findMap(d, keyword)
	if l.pixels[path] == nil {
		return nil
	}
	texture := scenes.NewTexture(l.pixels[path])
	// The options count V from the bottom, and a mesh from the top.
	texture.Transform = mgl32.Translate2D(m.offset[0], 1-m.offset[1]-m.scale[1]).Mul3(mgl32.Scale2D(m.scale[0], m.scale[1]))
	if m.clamped {
		texture.Sampler.WrapU, texture.Sampler.WrapV = scenes.WrapClamp, scenes.WrapClamp
	}
	return texture
}

// applyMaps lets each map replace its factor, which exporters leave at any value.
func (l *library) applyMaps(m *scenes.Material, d definition) {
	if m.BaseColorTexture = l.texture(d, "map_kd"); m.BaseColorTexture != nil {
		m.BaseColor = mgl32.Vec4{1, 1, 1, m.BaseColor[alpha]}
	}
	if opacity := l.texture(d, "map_d"); opacity != nil {
		kind := once(l.opacities, opacity.Image, classifyOpacity)
		m.BaseColorTexture = l.merge(m.BaseColorTexture, opacity, kind.channel, alpha)
		if m.AlphaMode == scenes.AlphaOpaque {
			m.AlphaMode = kind.mode
		}
	}
	if m.EmissiveTexture = l.texture(d, "map_ke"); m.EmissiveTexture != nil {
		m.Emissive = cmp.Or(m.Emissive, mgl32.Vec3{1, 1, 1})
	}
	if roughness := l.texture(d, "map_pr"); roughness != nil {
		m.Roughness, m.MetallicRoughnessTexture = 1, l.merge(nil, roughness, red, green)
	}
	if metalness := l.texture(d, "map_pm"); metalness != nil {
		m.Metallic, m.MetallicRoughnessTexture = 1, l.merge(m.MetallicRoughnessTexture, metalness, red, blue)
	}
	for _, keyword := range []string{"bump", "map_bump", "norm"} {
		switch texture := l.texture(d, keyword); {
		case texture == nil:
		case strings.HasSuffix(keyword, "bump") && !once(l.normalMaps, texture.Image, holdsNormals):
			l.scene.Warnf("bump maps that hold heights and not normals are skipped")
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
func (l *library) merge(base, other *scenes.Texture, from, to int) *scenes.Texture {
	merged, under := *cmp.Or(base, other), &image.NRGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	key := [2]layer{{nil, to}, {other.Image, from}}
	if base != nil {
		under, key[0].image = base.Image, base.Image
	}
	if key[0] == key[1] {
		return base
	}
	if l.merged[key] == nil {
		box := under.Rect.Union(other.Image.Rect)
		l.total.Pixels += box.Dx() * box.Dy()
		if err := l.total.Check(); err != nil {
			l.scene.Warnf("some textures are skipped: %v", err)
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
		l.merged[key] = pixels
	}
	merged.Image = l.merged[key]
	return &merged
}

// An opacityMap says which channel of an image is opacity, and how it is drawn.
type opacityMap struct {
	channel int
	mode    scenes.AlphaMode
}

// classifyOpacity takes a map that is nearly all clear or solid for a cut-out, which needs no sorting.
func classifyOpacity(pixels *image.NRGBA) opacityMap {
	channel, partial := alpha, 0
	if pixels.Opaque() {
		channel = red
	}
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		if pixel[channel] > 16 && pixel[channel] < 240 {
			partial++
		}
	}
	if 10*partial < len(pixels.Pix)/4 {
		return opacityMap{channel, scenes.AlphaMask}
	}
	return opacityMap{channel, scenes.AlphaBlend}
}

// holdsNormals tells a normal map, which is far more blue than red, from a height map.
func holdsNormals(pixels *image.NRGBA) bool {
	excess := 0
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		excess += int(pixel[blue]) - int(pixel[red])
	}
	return excess > 48*len(pixels.Pix)/4
}
