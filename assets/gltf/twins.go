package gltf

// elements identifies what an accessor reads.
type elements struct {
	span
	stride, width int32
	componentType int32
	normalized    bool
}

// firstTwin is the first accessor that was found to read the same elements. Some
// exporters give each primitive accessors of its own to one array of all vertices.
func (d *decoder) firstTwin(accessor ref) ref {
	if !accessor.set || int(accessor.index) >= len(d.doc.Accessors) {
		return accessor
	}
	// Remembering a short accessor takes more than a copy does.
	const leastCount = 64
	source := &d.doc.Accessors[accessor.index]
	if source.Count < leastCount || !source.BufferView.set || source.Sparse != nil || source.decoded != nil {
		return accessor
	}
	a, err := d.locate(source)
	if err != nil {
		return accessor // reading it reports the error
	}
	key := elements{view{data: a.data}.span(), int32(a.stride), int32(a.width), int32(a.componentType), a.normalized}
	first, _ := d.twins.get(key, func(elements) (ref, error) { return accessor, nil })
	return first
}

func (d *decoder) useFirstTwins(s *meshSource) {
	for _, accessor := range [...]*ref{&s.positions, &s.normals, &s.tangents, &s.colors, &s.uvs[0], &s.uvs[1], &s.indices} {
		*accessor = d.firstTwin(*accessor)
	}
}
