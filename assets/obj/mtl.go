package obj

import (
	"bytes"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/mapped"
	"driftview/assets/internal/plainmesh"
	"driftview/assets/internal/text"
	"driftview/scenes"
)

var factorKeywords = []string{"kd", "ke", "ks", "ns", "d", "tr", "pr", "pm", "ps", "pc", "pcr"}

// A definition is the statements of one material, by their keywords in lower case.
type definition struct {
	dir        string
	statements map[string]text.Words
}

// A library holds the materials of all of a model's MTL files. Whatever is wrong
// with those is a warning, since the shape is still worth seeing.
type library struct {
	scene       *scenes.Scene
	opened      map[string]bool
	definitions map[string]definition
	files       finder
	skipped     int
	images
}

func newLibrary(scene *scenes.Scene) *library {
	return &library{scene: scene, opened: map[string]bool{}, definitions: map[string]definition{}, files: finder{}, images: newImages()}
}

// skip names only the first files, since a model that has lost one may have lost thousands.
func (l *library) skip(format string, args ...any) {
	const mostNamed = 20
	if l.skipped++; l.skipped <= mostNamed {
		l.scene.Warnf(format, args...)
	} else {
		l.scene.Warnf("more than %d textures and material libraries are skipped; the rest are not named", mostNamed)
	}
}

// open reads the files of an mtllib statement: one whose name has spaces, or else several.
func (l *library) open(dir, names string) {
	list := []string{names}
	if _, found := l.files.locate(dir, names); !found && strings.Count(strings.ToLower(names), ".mtl") > 1 {
		list = strings.Fields(names)
	}
	for _, name := range list {
		if path, _ := l.files.locate(dir, name); !l.opened[path] {
			l.opened[path] = true
			if err := mapped.With(path, func(data []byte) error { return l.read(data, filepath.Dir(path)) }); err != nil {
				l.skip("the materials of %.200q are skipped: %v", name, err)
			} else {
				l.scene.Sources = append(l.scene.Sources, path)
			}
		}
	}
}

func (l *library) read(data []byte, dir string) error {
	pieces, err := text.Pieces(data)
	statements := map[string]text.Words{}
	for _, piece := range pieces {
		_ = piece.Statements(func(keyword []byte, rest text.Words) error { // which returns only this function's errors
			key := strings.ToLower(string(keyword))
			if key == "newmtl" {
				statements = map[string]text.Words{}
				l.definitions[rest.Name()] = definition{dir, statements}
			}
			statements[key] = bytes.Clone(rest)
			return nil
		})
	}
	return err
}

// assign gives each instance the material of its group.
func (l *library) assign(instances []scenes.Instance, groups []*group) {
	used := map[string]definition{}
	for _, g := range groups {
		if d, defined := l.definitions[g.material]; defined {
			used[g.material] = d
		} else if g.material != "" && len(l.definitions) > 0 {
			l.scene.Warnf("materials that no library defines are drawn plain")
		}
	}
	names := slices.Sorted(maps.Keys(used))
	for _, name := range names {
		l.requestImages(used[name])
	}
	l.decodeImages()
	materials := map[string]*scenes.Material{}
	for _, name := range names {
		if materials[name] = used[name].factors(name); used[name].hasUnreadFactor() {
			l.scene.Warnf("material values that are not plain numbers with a decimal point are ignored")
		}
		l.applyMaps(materials[name], used[name])
	}
	unlit := map[*scenes.Material]*scenes.Material{}
	for i, g := range groups {
		mesh, material := instances[i].Mesh, materials[g.material]
		if material == nil {
			material = plainmesh.Matte(mesh.Colors != nil)
			materials[g.material] = material
		}
		if mesh.Topology != scenes.Triangles && mesh.Normals == nil {
			if unlit[material] == nil {
				unlit[material] = new(*material)
				unlit[material].Unlit = true
			}
			material = unlit[material]
		}
		instances[i].Material = material
	}
}

// color is one number or three. It is not ok if the statement is absent or has another form.
func (d definition) color(keyword string) (color mgl32.Vec3, ok bool) {
	words := d.statements[keyword]
	count, err := words.Floats(color[:], 1)
	if count == 1 {
		color[1], color[2] = color[0], color[0]
	}
	if err != nil || !plainmesh.Finite(color) {
		return mgl32.Vec3{}, false
	}
	return mgl32.Vec3{max(color[0], 0), max(color[1], 0), max(color[2], 0)}, true
}

func (d definition) hasUnreadFactor() bool {
	return slices.ContainsFunc(factorKeywords, func(keyword string) bool {
		_, ok := d.color(keyword)
		return !ok && d.statements[keyword].Name() != ""
	})
}

// share is a number from 0 to 1.
func (d definition) share(keyword string, fallback float32) float32 {
	if value, ok := d.color(keyword); ok {
		return min(value[0], 1)
	}
	return fallback
}

// factors reads Phong's terms as Blender writes them, and lets the PBR extension's override them.
func (d definition) factors(name string) *scenes.Material {
	m := plainmesh.Matte(false)
	m.Name = name
	if diffuse, ok := d.color("kd"); ok {
		m.BaseColor = diffuse.Vec4(1)
	}
	if m.BaseColor[3] = d.share("d", 1-d.share("tr", 0)); m.BaseColor[3] < 1 {
		m.AlphaMode = scenes.AlphaBlend
	}
	m.Emissive, _ = d.color("ke")
	if specular, _ := d.color("ks"); specular != (mgl32.Vec3{}) {
		exponent, _ := d.color("ns")
		m.Roughness = 1 - float32(math.Sqrt(float64(min(exponent[0]/1000, 1))))
	}
	m.Roughness, m.Metallic = d.share("pr", m.Roughness), d.share("pm", 0)
	if coat := d.share("pc", 0); coat > 0 {
		m.Clearcoat = scenes.Clearcoat{Factor: coat, Roughness: d.share("pcr", 0), NormalScale: 1}
	}
	if sheen := d.share("ps", 0); sheen > 0 {
		m.Sheen = scenes.Sheen{Color: mgl32.Vec3{sheen, sheen, sheen}, Roughness: m.Roughness}
	}
	return m
}
