package scenefile

import (
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/pelletier/go-toml/v2/unstable"

	"driftview/scenes"
)

// materials is the file's named materials, and the one for shapes that have none.
type materials struct {
	named map[string]*scenes.Material
	plain *scenes.Material
}

func readMaterials(root *table) materials {
	library := materials{named: map[string]*scenes.Material{}, plain: readMaterial(root.node.doc.emptyTable())}
	section := root.get("material")
	if section == nil {
		return library
	}
	const form = "a table for each material, written [material.NAME]"
	if section.kind != unstable.Table {
		section.want(form)
		return library
	}
	for _, entry := range section.children {
		if entry.kind != unstable.Table {
			entry.want(form)
		}
		material := readTable(entry, readMaterial)
		material.Name = entry.name
		library.named[entry.name] = material
	}
	return library
}

// resolve reads a material's name or an inline material. A nil node is the plain one.
func (m materials) resolve(n *node) *scenes.Material {
	switch {
	case n == nil:
	case n.kind == unstable.Table:
		return readTable(n, readMaterial)
	case n.kind != unstable.String:
		n.want(`a material's name or a table such as { color = "#C08040" }`)
	case m.named[n.text] != nil:
		return m.named[n.text]
	case len(m.named) == 0:
		n.failf("unknown material %.80q; define it as [material.%.80s]", n.text, spellKey(n.text))
	case n.doc.fault == nil: // a suggestion costs a pass over every name
		n.failf("unknown material %.80q; %s", n.text, suggest(n.text, slices.Sorted(maps.Keys(m.named))))
	}
	return m.plain
}

func readMaterial(t *table) *scenes.Material {
	material := scenes.NewMaterial()
	material.BaseColor = t.color("color", mgl32.Vec3{0.8, 0.8, 0.8}, linearChannel).Vec4(t.number("opacity", 1, fraction))
	if material.BaseColor.W() < 1 {
		material.AlphaMode = scenes.AlphaBlend
	}
	material.Metallic = t.number("metallic", 0, fraction)
	material.Roughness = t.number("roughness", 0.5, fraction)
	material.Transmission.Factor = t.number("transmission", 0, fraction)
	material.Volume.Thickness = t.number("thickness", 0, notNegative)
	material.Emissive = t.color("emissive", mgl32.Vec3{}, notNegative).Mul(t.number("emissive_intensity", 1, notNegative))
	if t.has("emissive_intensity") {
		t.require("emissive", `"#FFFFFF"`)
	}
	material.DoubleSided = t.flag("double_sided")
	material.Unlit = t.flag("unlit")
	return material
}
