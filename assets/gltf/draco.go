package gltf

import (
	"fmt"
	"maps"
	"slices"

	"driftview/assets/internal/draco"
	"driftview/assets/internal/jobs"
)

var dracoTypes = map[draco.Type]integer{
	draco.Int8: typeInt8, draco.Uint8: typeUint8, draco.Int16: typeInt16, draco.Uint16: typeUint16,
	draco.Uint32: typeUint32, draco.Float32: typeFloat32,
}

// A pendingDraco is a compressed buffer view, and the accessors that will hold its contents.
type pendingDraco struct {
	data       []byte
	owner      integer // the first glTF mesh that uses it
	indices    ref
	attributes memo[integer, ref] // by Draco's id
	counted    int                // bytes, in the decoder's dracoBytes
}

// redirectToDraco gives a primitive accessors of its own, which decodeDracos
// fills. Those of the file may be shared with primitives that have other data.
func (d *decoder) redirectToDraco(primitive *primitiveJSON, owner integer) error {
	extension := primitive.Extensions.Draco
	view, err := d.view(extension.BufferView)
	if err != nil {
		return fmt.Errorf("its Draco data: %w", err)
	}
	pending, _ := d.dracos.get(view.span(), func(span) (*pendingDraco, error) {
		pending := &pendingDraco{data: view.data, owner: owner, indices: d.addAccessor(accessorJSON{Type: "SCALAR"})}
		d.pendingDracos = append(d.pendingDracos, pending)
		return pending, nil
	})
	if primitive.Indices = pending.indices; orDefault(primitive.Mode, modeTriangles) == modePoints {
		primitive.Indices = ref{}
	}
	for _, name := range slices.Sorted(maps.Keys(extension.Attributes)) {
		if declared := primitive.Attributes[name]; declared.set {
			primitive.Attributes[name], err = pending.attributes.get(extension.Attributes[name], func(integer) (ref, error) {
				return follow(d.doc.Accessors, "accessor", declared.index, func(source *accessorJSON) (ref, error) { return d.addAccessor(*source), nil })
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) addAccessor(accessor accessorJSON) ref {
	accessor.decoded = &array{}
	d.doc.Accessors = append(d.doc.Accessors, accessor)
	return ref{integer(len(d.doc.Accessors) - 1), true}
}

// measureDracos gives the accessors the counts in the streams' headers, to be reserved by.
func (d *decoder) measureDracos() error {
	for _, pending := range d.pendingDracos {
		vertices, triangles := draco.Measure(pending.data)
		if err := d.countDraco(pending, vertices, triangles); err != nil {
			return pending.describe(err)
		}
		for _, accessor := range pending.attributes {
			d.doc.Accessors[accessor.index].Count = integer(vertices)
		}
		d.doc.Accessors[pending.indices.index].Count = integer(3 * triangles)
		d.longestAccessor = max(d.longestAccessor, vertices)
	}
	return nil
}

// countDraco may run on several cores, for different streams.
func (d *decoder) countDraco(p *pendingDraco, vertices, triangles int) error {
	size := len(p.data) + vertices*16*len(p.attributes) + triangles*12
	total, limit := int(d.dracoBytes.Add(int64(size-p.counted))), draco.Allowance(d.inputBytes)
	if p.counted = size; total > limit {
		return fmt.Errorf("the streams together take more than %d MiB once decoded, which is the limit for %d bytes", limit>>20, d.inputBytes)
	}
	return nil
}

func (p *pendingDraco) describe(err error) error {
	return fmt.Errorf("mesh %d: its Draco data: %w", p.owner, err)
}

func (d *decoder) decodeDracos() error {
	return jobs.Run(len(d.pendingDracos), func(i int) error {
		if err := d.decodeDraco(d.pendingDracos[i]); err != nil {
			return d.pendingDracos[i].describe(err)
		}
		return nil
	})
}

func (d *decoder) decodeDraco(p *pendingDraco) error {
	geometry, err := draco.Decode(p.data)
	if err != nil {
		return err
	}
	defer geometry.Close()
	vertices, triangles := geometry.Size()
	if err := d.countDraco(p, vertices, triangles); err != nil {
		return err
	}
	accessors := d.doc.Accessors
	for _, id := range slices.Sorted(maps.Keys(p.attributes)) {
		values, err := geometry.Attribute(uint32(id))
		if err != nil {
			return err
		}
		if err := accessors[p.attributes[id].index].adopt(values); err != nil {
			return fmt.Errorf("attribute %d: %w", id, err)
		}
	}
	return accessors[p.indices.index].adopt(geometry.Indices())
}

// adopt trusts Draco's count over the accessor's, since encoders split and merge vertices.
func (a *accessorJSON) adopt(values draco.Array) error {
	componentType, known := dracoTypes[values.Type]
	if !known || values.Width != typeWidths[a.Type] {
		return fmt.Errorf("its %d components of type %d do not fit an accessor of %.20q", values.Width, values.Type, a.Type)
	}
	size := componentSizes[componentType]
	a.Count = integer(values.Count)
	*a.decoded = array{
		data: values.Data, count: values.Count, stride: values.Width * size, componentType: componentType,
		width: values.Width, size: size, normalized: a.Normalized, maximum: componentMaxima[componentType],
	}
	return nil
}
