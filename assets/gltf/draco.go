package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"driftview/assets/internal/draco"
	"driftview/internal/parallel"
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
}

// redirectToDraco gives a primitive accessors of its own, which decodeDracos
// fills. Those of the file may be shared with primitives that have other data.
func (d *decoder) redirectToDraco(primitive *primitiveJSON, owner integer) error {
	extension := primitive.Extensions.Draco
	pending, err := d.dracos.get(extension.BufferView, func(index integer) (*pendingDraco, error) {
		view, err := d.view(index)
		return &pendingDraco{data: view.data, owner: owner, indices: d.addAccessor(accessorJSON{Type: "SCALAR"})}, err
	})
	if err != nil {
		return fmt.Errorf("its Draco data: %w", err)
	}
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

func (d *decoder) decodeDracos() error {
	views := slices.Sorted(maps.Keys(d.dracos))
	errs := make([]error, len(views))
	unpacked := &budget{limit: draco.Allowance(d.inputBytes)}
	parallel.For(len(views), func(i int) {
		pending := d.dracos[views[i]]
		if err := pending.decode(d.doc.Accessors, unpacked); err != nil {
			errs[i] = fmt.Errorf("mesh %d: its Draco data: %w", pending.owner, err)
		}
	})
	return cmp.Or(errs...)
}

func (p *pendingDraco) decode(accessors []accessorJSON, budget *budget) error {
	if err := budget.spend(len(p.data), 1); err != nil {
		return err
	}
	geometry, err := draco.Decode(p.data)
	if err != nil {
		return err
	}
	defer geometry.Close()
	vertices, triangles := geometry.Size()
	if err := cmp.Or(budget.spend(vertices, 16*len(p.attributes)), budget.spend(triangles, 12)); err != nil {
		return err
	}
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
	*a.decoded = array{
		data: values.Data, count: values.Count, stride: values.Width * size, componentType: componentType,
		width: values.Width, size: size, normalized: a.Normalized, maximum: componentMaxima[componentType],
	}
	return nil
}
