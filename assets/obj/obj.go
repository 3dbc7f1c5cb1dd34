// Package obj reads Wavefront OBJ meshes with their MTL materials.
//
//  1. Cut the text into pieces and count the vertices of each, on all cores. Every
//     piece then knows where its own go, and what its negative indices mean.
//  2. Parse the pieces, on all cores, into runs of elements between which the
//     object, the material or the smoothing group changes.
//  3. Give normals to the faces of smoothing groups that have none.
//  4. Gather the runs into one mesh for each object and material, with one vertex
//     for each distinct corner.
package obj

import (
	"bytes"
	"cmp"
	"regexp"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/assets/internal/text"
	"driftview/internal/parallel"
	"driftview/internal/srgb"
	"driftview/scenes"
)

// sniffSize leaves room for a long licence in comments.
const sniffSize = 1 << 16

var telltaleLine = regexp.MustCompile(`(^|[\r\n])[ \t]*(v([ \t]+[-+.\d][^\s]*){3}|mtllib[ \t]+[^\s=])`)

// Sniff reports whether data is text with a vertex or a material library near its start.
func Sniff(data []byte) bool {
	start, _ := text.UTF8(data[:min(len(data), sniffSize)]) // what did not convert is not recognised
	return bytes.IndexByte(start, 0) < 0 && telltaleLine.Match(start)
}

// The lists that a corner indexes.
const (
	position = iota
	uv
	normal
)

// A corner has an index into each list, from 0, or absent. The limit on lines makes it fit.
type corner [3]int32

const absent = -1

// vertices is the file's lists. colors is nil if no position has one.
type vertices struct {
	positions, normals []mgl32.Vec3
	uvs                []mgl32.Vec2
	colors             []mgl32.Vec4
}

// Decode reads a model, whose material libraries are found from the folder dir.
// The result does not refer to data.
func Decode(data []byte, dir string) (*scenes.Scene, error) {
	lists, parsers, err := parse(data)
	if err != nil {
		return nil, err
	}
	scene := &scenes.Scene{}
	materials := newLibrary(scene)
	var runs []*run
	var current state
	for _, p := range parsers {
		for _, name := range p.libraries {
			materials.open(dir, name)
		}
		scene.Add(&p.notes)
		for _, r := range p.runs {
			current = r.after(current)
			if r.state = current; len(r.sizes) > 0 {
				runs = append(runs, r)
			}
		}
	}
	lists.decodeColors()
	lists.smooth(runs)
	groups := gather(runs, len(lists.positions))
	scene.Instances = make([]scenes.Instance, len(groups))
	parallel.For(len(groups), func(i int) {
		scene.Instances[i] = scenes.Instance{Name: groups[i].name, Mesh: lists.mesh(groups[i]), Transform: mgl32.Ident4()}
	})
	materials.assign(scene.Instances, groups)
	return scene, nil
}

func parse(data []byte) (*vertices, []parser, error) {
	pieces, err := text.Pieces(data)
	if err != nil {
		return nil, nil, err
	}
	lists, parsers, errs := &vertices{}, make([]parser, len(pieces)), make([]error, len(pieces))
	parallel.For(len(pieces), func(i int) { errs[i] = pieces[i].Statements(parsers[i].count) })
	var total [3]int
	for i := range parsers {
		p := &parsers[i]
		for list, count := range p.seen {
			p.seen[list], total[list] = total[list], total[list]+count
		}
		p.vertices, p.runs = lists, []*run{{}}
	}
	lists.positions, lists.uvs, lists.normals = make([]mgl32.Vec3, total[position]), make([]mgl32.Vec2, total[uv]), make([]mgl32.Vec3, total[normal])
	for i := range parsers {
		if parsers[i].total = total; parsers[i].hasColors && lists.colors == nil {
			lists.colors = make([]mgl32.Vec4, total[position])
		}
	}
	parallel.For(len(pieces), func(i int) { errs[i] = pieces[i].Statements(parsers[i].read) })
	return lists, parsers, cmp.Or(errs...)
}

// decodeColors takes them as sRGB, from 0 to 1 or, as some scanners write them, to
// 255. Alpha is zero so far where a position has no colour.
func (v *vertices) decodeColors() {
	var brightest float32
	for _, color := range v.colors {
		brightest = max(brightest, color[0], color[1], color[2])
	}
	white := float32(1)
	if brightest >= 2 {
		white = 255
	}
	parallel.Runs(len(v.colors), 1<<14, func(first, end int) {
		for i := first; i < end; i++ {
			color := mgl32.Vec4{1, 1, 1, 1}
			if encoded := v.colors[i]; encoded[3] > 0 && plainmesh.Finite(encoded.Vec3()) {
				for c := range 3 {
					color[c] = srgb.Decode(mgl32.Clamp(encoded[c]/white, 0, 1))
				}
			}
			v.colors[i] = color
		}
	})
}
