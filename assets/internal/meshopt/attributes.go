package meshopt

import (
	"encoding/binary"
	"math/bits"
)

const (
	attributesV0, attributesV1 = 0xa0, 0xa1

	maxStride     = 256
	maxBlockBytes = 8192
	maxBlock      = 256 // elements
	groupSize     = 16
)

// A plane is one byte of each difference in a block.
type plane [maxBlock]byte

func decodeAttributes(data, out []byte, stride int) error {
	// The tail holds the element that the first differs from and, in version 1, how
	// each lane of four bytes is differenced.
	lanes, version := stride/4, data[0]
	tail, padded := stride, max(stride, 32)
	if version == attributesV1 {
		tail, padded = stride+lanes, max(stride+lanes, 24)
	}
	if version != attributesV0 && version != attributesV1 || len(data) <= padded {
		return errBroken
	}
	previous, methods := data[len(data)-tail:][:stride], make([]byte, lanes)
	copy(methods, data[len(data)-tail+stride:])

	in := &stream{rest: data[1 : len(data)-padded]}
	var planes [4]plane
	for len(out) > 0 && !in.overrun {
		count := min(len(out)/stride, maxBlock, maxBlockBytes/stride&^(groupSize-1))
		block := out[:count*stride]
		var controls []byte
		if version == attributesV1 {
			controls = in.take(lanes)
		}
		for lane := range lanes {
			for i := range planes {
				if controls == nil {
					planes[i].unpack(in, count, [4]int{0, 2, 4, 8})
				} else {
					planes[i].read(in, count, controls[lane]>>(2*i)&3)
				}
			}
			if !accumulate(block[4*lane:], stride, &planes, binary.LittleEndian.Uint32(previous[4*lane:]), methods[lane]) {
				return errBroken
			}
		}
		previous, out = block[len(block)-stride:], out[len(block):]
	}
	return in.finish()
}

func (p *plane) read(in *stream, count int, control byte) {
	switch control {
	case 0:
		p.unpack(in, count, [4]int{0, 1, 2, 4})
	case 1:
		p.unpack(in, count, [4]int{1, 2, 4, 8})
	case 2:
		clear(p[:count])
	default:
		copy(p[:], in.take(count))
	}
}

// unpack reads groups of bytes, each packed to one of four widths in bits.
func (p *plane) unpack(in *stream, count int, widths [4]int) {
	groups := (count + groupSize - 1) / groupSize
	header := in.take((groups + 3) / 4)
	for g := range groups {
		width, group := widths[header[g/4]>>(g%4*2)&3], p[g*groupSize:][:groupSize]
		packed := in.take(width * groupSize / 8)
		if width%8 == 0 {
			clear(group[copy(group, packed):])
			continue
		}
		escape := byte(1)<<width - 1 // stands for a whole byte that follows the group
		for i := range group {
			shift := 8 - width - i*width&7
			if width == 1 {
				shift = i & 7
			}
			if group[i] = packed[i*width>>3] >> (shift & 7) & escape; group[i] == escape {
				group[i] = in.take(1)[0]
			}
		}
	}
}

// accumulate sums one lane's differences into every stride of out. It is false for an unknown method.
func accumulate(out []byte, stride int, planes *[4]plane, value uint32, method byte) bool {
	for i := 0; i*stride < len(out); i++ {
		a, b, c, d := planes[0][i], planes[1][i], planes[2][i], planes[3][i]
		switch method & 3 {
		case 0:
			value = uint32(byte(value)+unzigzag(a)) | uint32(byte(value>>8)+unzigzag(b))<<8 |
				uint32(byte(value>>16)+unzigzag(c))<<16 | uint32(byte(value>>24)+unzigzag(d))<<24
		case 1:
			value = uint32(uint16(value)+unzigzag(uint16(a)|uint16(b)<<8)) | uint32(uint16(value>>16)+unzigzag(uint16(c)|uint16(d)<<8))<<16
		case 2:
			value ^= bits.RotateLeft32(uint32(a)|uint32(b)<<8|uint32(c)<<16|uint32(d)<<24, -int(method>>4))
		default:
			return false
		}
		binary.LittleEndian.PutUint32(out[i*stride:], value)
	}
	return true
}
