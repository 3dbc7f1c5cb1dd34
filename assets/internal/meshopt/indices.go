package meshopt

import "encoding/binary"

const (
	trianglesV1, indicesV1 = 0xe1, 0xd1

	tableSize   = 16 // ends the triangles
	paddingSize = 4  // ends the indices
	// explicit is the code of a vertex that is spelt out, as a difference from the last such.
	explicit = 15
)

func putIndex(out []byte, stride int, index uint32) []byte {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out, index)
	}
	return out[stride:]
}

func decodeIndices(data, out []byte, stride int) error {
	if data[0] != indicesV1 || len(data) <= paddingSize {
		return errBroken
	}
	in := &stream{rest: data[1 : len(data)-paddingSize]}
	var baselines [2]uint32
	for len(out) > 0 && !in.overrun {
		code := in.varint()
		baselines[code&1] += unzigzag(code >> 1)
		out = putIndex(out, stride, baselines[code&1])
	}
	return in.finish()
}

// A history holds the last sixteen of something.
type history[T any] struct {
	items [16]T
	count uint8
}

func (h *history[T]) add(item T)        { h.items[h.count%16], h.count = item, h.count+1 }
func (h *history[T]) recent(age byte) T { return h.items[(h.count-1-age)%16] }

type triangleDecoder struct {
	stream
	edges    history[[2]uint32]
	vertices history[uint32]
	// unseen is the lowest vertex not yet used, and last the latest explicit one.
	unseen, last uint32
}

func decodeTriangles(data, out []byte, stride int) error {
	count := len(out) / stride / 3
	if data[0] != trianglesV1 || len(out) != 3*count*stride || len(data) < 1+count+tableSize {
		return errBroken
	}
	table := data[len(data)-tableSize:]
	d := &triangleDecoder{stream: stream{rest: data[1+count : len(data)-tableSize]}}
	for _, code := range data[1 : 1+count] {
		var corners [3]uint32
		switch high, low := code>>4, code&15; {
		case high < 15:
			edge := d.edges.recent(high)
			corners = [3]uint32{edge[0], edge[1], d.apex(low)}
		case low < 14:
			corners = d.detached(0, table[low])
		default:
			others := d.take(1)[0]
			if others == 0 {
				d.unseen = 0
			}
			corners = d.detached((low-14)*explicit, others)
		}
		d.edges.add([2]uint32{corners[2], corners[1]})
		d.edges.add([2]uint32{corners[0], corners[2]})
		for _, corner := range corners {
			out = putIndex(out, stride, corner)
		}
	}
	return d.finish()
}

// newVertex reads a vertex that is not a recent one: the next unseen for code 0.
func (d *triangleDecoder) newVertex(code byte) uint32 {
	switch code {
	case 0:
		d.unseen++
		return d.unseen - 1
	case 13:
		d.last--
	case 14:
		d.last++
	default:
		d.last += unzigzag(d.varint())
	}
	return d.last
}

// apex is the third corner of a triangle on a recent edge.
func (d *triangleDecoder) apex(code byte) uint32 {
	if code > 0 && code < 13 {
		return d.vertices.recent(code)
	}
	vertex := d.newVertex(code)
	d.vertices.add(vertex)
	return vertex
}

// detached is a triangle with no recent edge. others holds the codes of two corners.
func (d *triangleDecoder) detached(first, others byte) (corners [3]uint32) {
	before := d.vertices
	for i, code := range [3]byte{first, others >> 4, others & 15} {
		if code == 0 || code == explicit {
			corners[i] = d.newVertex(code)
			d.vertices.add(corners[i])
		} else {
			corners[i] = before.recent(code - 1)
		}
	}
	d.edges.add([2]uint32{corners[1], corners[0]})
	return corners
}
