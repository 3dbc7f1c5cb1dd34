package gltf

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/limits"
	"driftview/scenes"
)

// maxGeometryBytes bounds all that is decoded for geometry and animation. The file's
// size does not, since one mesh may be posed a thousand ways.
const maxGeometryBytes = 8 << 30

// Sizes in memory.
const (
	vec3Bytes         = 12
	posedVertexBytes  = 40 // a position, a normal and a tangent
	influenceSetBytes = 4 * int(unsafe.Sizeof(scenes.Influence{}))
	jointBytes        = int(unsafe.Sizeof(mgl32.Mat4{}))
	deformationBytes  = 1 << 10
	pageBytes         = 4 << 10
)

// A budget is the memory for geometry and animation. Each stage of decoding reserves all
// that it needs before it takes any, so that a file past a limit is refused at once.
type budget struct {
	spent int
	// copied is the part that is held in proportion to the file. Accessors may
	// overlap, so that a few bytes stand for copies of any size.
	copied   int
	reserved map[any]int
}

// spend comes before allocating size bytes, of which some count as copied.
func (d *decoder) spend(size, copied int) error {
	d.spent, d.copied = d.spent+size, d.copied+copied
	if d.spent > maxGeometryBytes {
		return fmt.Errorf("the geometry takes more than %d MiB once it is decoded", maxGeometryBytes>>20)
	}
	const floatsPerByte = 4
	decompressed := d.expandedBytes + int(d.dracoBytes.Load())
	if limit := limits.Expansion(d.inputBytes) + floatsPerByte*decompressed; d.copied > limit {
		return fmt.Errorf("the geometry repeats its data to more than %d MiB, which is the limit for %d bytes", limit>>20, d.inputBytes)
	}
	return nil
}

func (d *decoder) spendOnCopy(size int) error { return d.spend(size, size) }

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
	return d.spendOnCopy(more)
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
	for i := range d.pendingMeshes {
		pending := &d.pendingMeshes[i]
		d.useFirstTwins(&pending.source)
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
		return d.reserveOnce(source.cornerSource(), corners*4)
	}
	return d.reserveOnce(source.cornerSource(), corners*4*topologies[source.mode].Corners())
}

// reservePose pays for what skinning or morphing a node's parts takes, apart from their vertices and joints.
func (d *decoder) reservePose(index integer, parts int) error {
	node := &d.doc.Nodes[index]
	if len(node.Weights) > 0 || d.morphed[index] {
		// Such a node has weights of its own in the rig, and in each pose.
		if err := d.spendOnCopy(d.targetCount(node.Mesh.index) * 3 * 4); err != nil {
			return err
		}
	}
	if morpher := d.morpher(index); morpher.set || node.Skin.set {
		return d.reserveOnce([...]ref{node.Mesh, node.Skin, morpher}, parts*deformationBytes)
	}
	return nil
}

func (d *decoder) reserveDeformation(p pendingDeformation) error {
	count := max(1, len(p.rest.Positions))
	if p.morpher.set {
		// The byte for each vertex bounds the work of posing targets that share their offsets.
		if err := cmp.Or(d.reserveTargets(p.primitive), d.spend(len(p.primitive.Targets)*count, 0)); err != nil {
			return err
		}
	}
	if p.skin.set && int(p.skin.index) < len(d.doc.Skins) {
		skin, influences := &d.doc.Skins[p.skin.index], d.influenceSource(p)
		if err := cmp.Or(
			d.reserve(accessorUse{skin.InverseBindMatrices, "inverse bind matrices"}),
			d.spendOnCopy(len(skin.Joints)*jointBytes),
			d.reserveOnce(influences, count*influenceSetBytes*influences.sets),
		); err != nil {
			return err
		}
	}
	// What is drawn may be any size. The primitives of a character often share all of its vertices.
	const verticesPerCorner = 8
	undrawn := max(0, count-verticesPerCorner*len(p.rest.Indices))
	return d.spend(count*posedVertexBytes, undrawn*posedVertexBytes)
}

func (d *decoder) reserveTargets(primitive *primitiveJSON) error {
	if d.reserved[primitive] > 0 {
		return nil
	}
	d.reserved[primitive] = 1
	for i, target := range primitive.Targets {
		for _, name := range []string{"POSITION", "NORMAL", "TANGENT"} {
			if err := d.reserveOffsets(target[name]); err != nil {
				return fmt.Errorf("morph target %d: %s: %w", i, name, err)
			}
		}
	}
	return nil
}

// reserveOffsets counts as copied only the pages that a sparse target writes to, since a face has hundreds.
func (d *decoder) reserveOffsets(accessor ref) error {
	use := accessorUse{accessor, "offsets"}
	count, err := d.length(accessor)
	if err != nil || count == 0 || d.reserved[use] > 0 {
		return err
	}
	size, source := count*vec3Bytes, &d.doc.Accessors[accessor.index]
	if d.reserved[use] = size; source.BufferView.set || source.decoded != nil {
		return d.spendOnCopy(size)
	}
	return d.spend(size, min(size, pageBytes*int(orDefault(source.Sparse, sparseJSON{}).Count)))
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
