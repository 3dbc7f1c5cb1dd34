package gltf

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/limits"
	"driftview/scenes"
)

// maxGeometryBytes bounds all that is decoded for geometry and animation. The file's
// size does not: accessors may overlap, and one mesh may be posed a thousand ways.
const maxGeometryBytes = 8 << 30

// Sizes in memory.
const (
	posedVertexBytes  = 40 // a position, a normal and a tangent
	influenceSetBytes = 4 * int(unsafe.Sizeof(scenes.Influence{}))
	jointBytes        = int(unsafe.Sizeof(mgl32.Mat4{}))
	targetBytes       = int(unsafe.Sizeof(scenes.MorphTarget{}))
)

// A budget is memory that may be taken. Each stage of decoding reserves all that it
// needs before it takes any, so that a file past the limit is refused at once.
type budget struct {
	limit int
	spent atomic.Int64
}

// spend comes before allocating count elements of size bytes.
func (b *budget) spend(count, size int) error {
	if b.spent.Add(int64(count*size)) > int64(b.limit) {
		return fmt.Errorf("the geometry takes more than %d MiB once it is decoded", b.limit>>20)
	}
	return nil
}

// unpack counts bytes that are made from others, which buffer views can name any number of times.
func (d *decoder) unpack(size int) error {
	d.unpackedBytes += size
	return limits.CheckExpansion(d.inputBytes, uint64(d.unpackedBytes))
}

// An accessorUse is what makes a copy of an accessor.
type accessorUse struct {
	accessor ref
	name     string
}

// length is an accessor's count, checked against its bytes, or zero for none.
func (d *decoder) length(accessor ref) (int, error) {
	if !accessor.set {
		return 0, nil
	}
	return follow(d.doc.Accessors, "accessor", accessor.index, func(source *accessorJSON) (int, error) {
		_, err := d.locate(source)
		return int(source.Count), err
	})
}

// reserveOnce pays for what key names, less what has been paid for it before.
func (d *decoder) reserveOnce(key any, size int) error {
	more := size - d.reserved[key]
	if more <= 0 {
		return nil
	}
	d.reserved[key] = size
	return d.budget.spend(more, 1)
}

func (d *decoder) reserve(uses ...accessorUse) error {
	for _, use := range uses {
		count, err := d.length(use.accessor)
		if err != nil {
			return fmt.Errorf("%s: %w", use.name, err)
		}
		if count > 0 {
			if err := d.reserveOnce(use, count*4*typeWidths[d.doc.Accessors[use.accessor.index].Type]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) reserveMeshes() error {
	for _, pending := range d.pendingMeshes {
		if err := d.reserveMesh(pending.source); err != nil {
			return fmt.Errorf("mesh %d: %w", pending.owner, err)
		}
	}
	return nil
}

func (d *decoder) reserveMesh(source meshSource) error {
	if err := d.reserve(
		accessorUse{source.positions, "POSITION"}, accessorUse{source.normals, "NORMAL"}, accessorUse{source.tangents, "TANGENT"},
		accessorUse{source.colors, "COLOR_0"}, accessorUse{source.uvs[0], "TEXCOORD"}, accessorUse{source.uvs[1], "TEXCOORD"},
	); err != nil {
		return err
	}
	corners, err := d.length(cmp.Or(source.indices, source.positions))
	if err != nil {
		return err
	}
	if isList(source.mode) {
		return d.reserveOnce(source, corners*4)
	}
	return d.reserveOnce(source, corners*4*topologies[source.mode].Corners())
}

func (d *decoder) reserveDeformation(p pendingDeformation) error {
	count := max(1, len(p.rest.Positions))
	if p.morpher.set {
		for i, target := range p.primitive.Targets {
			err := d.reserve(accessorUse{target["POSITION"], "POSITION"}, accessorUse{target["NORMAL"], "NORMAL"}, accessorUse{target["TANGENT"], "TANGENT"})
			if err != nil {
				return fmt.Errorf("morph target %d: %w", i, err)
			}
		}
		// The byte for each vertex bounds the work of posing targets that share their offsets.
		if err := d.budget.spend(len(p.primitive.Targets), targetBytes+count); err != nil {
			return err
		}
	}
	if p.skin.set && int(p.skin.index) < len(d.doc.Skins) {
		skin := &d.doc.Skins[p.skin.index]
		if err := cmp.Or(
			d.reserve(accessorUse{skin.InverseBindMatrices, "inverse bind matrices"}),
			d.budget.spend(len(skin.Joints), jointBytes),
			d.budget.spend(count, influenceSetBytes*influenceSets(p.primitive.Attributes)),
		); err != nil {
			return err
		}
	}
	return d.budget.spend(count, posedVertexBytes)
}

func (d *decoder) reserveClip(clip *animationJSON) error {
	for i, channel := range clip.Channels {
		if int(channel.Sampler) >= len(clip.Samplers) {
			continue // which reading it reports
		}
		keys, node := clip.Samplers[channel.Sampler], channel.Target.Node
		_, used := d.rigNodes[node.index]
		_, known := properties[channel.Target.Path]
		if err := d.reserve(accessorUse{ref{keys.Input, true}, "input"}, accessorUse{ref{keys.Output, used && known && node.set}, "output"}); err != nil {
			return fmt.Errorf("channel %d: %w", i, err)
		}
	}
	return nil
}
