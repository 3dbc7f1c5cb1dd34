package ibl

import "driftview/internal/parallel"

const (
	// finestPatches along a face are small enough for the narrowest lobe.
	finestPatches = 64
	// coarsestPatches along a face are as large as any lobe can use.
	coarsestPatches = 4
)

// patch is a square of a cube face, treated as light from one direction.
type patch struct {
	// direction is the unit vector to the centre of brightness.
	direction vec
	// flux is radiance times solid angle.
	flux       vec
	solidAngle float32
}

// patchLevel covers the cube with size×size patches a face, in texel order.
type patchLevel struct {
	size    int
	patches []patch
}

// pyramid holds levels from the finest on, each half the size of the last.
type pyramid []patchLevel

func newPyramid(c cube) pyramid {
	texelArea := 4 / float32(c.size*c.size)
	level := merge(c.size, min(finestPatches, c.size/2), func(face, x, y int) patch {
		point := texelPoint(c.size, face, x, y)
		nearness := 1 / point.length()
		solidAngle := texelArea * nearness * nearness * nearness
		return patch{point.mul(nearness), c.texels[texelIndex(c.size, face, x, y)].mul(solidAngle), solidAngle}
	})
	levels := pyramid{level}
	for level.size > coarsestPatches {
		level = merge(level.size, level.size/2, level.at)
		levels = append(levels, level)
	}
	return levels
}

func (l patchLevel) at(face, x, y int) patch { return l.patches[texelIndex(l.size, face, x, y)] }

// merge joins the fineSize×fineSize patches of each face into size×size.
func merge(fineSize, size int, fine func(face, x, y int) patch) patchLevel {
	level := patchLevel{size, make([]patch, faceCount*size*size)}
	ratio := fineSize / size
	parallel.For(faceCount*size, func(row int) {
		face, y := row/size, row%size
		for x := range size {
			var sum patch
			var brightness float32
			for j := range ratio {
				for i := range ratio {
					part := fine(face, x*ratio+i, y*ratio+j)
					// The small term gives a black patch its geometric centre.
					weight := part.flux.x + part.flux.y + part.flux.z + 1e-20*part.solidAngle
					sum = patch{sum.direction.add(part.direction.mul(weight)), sum.flux.add(part.flux), sum.solidAngle + part.solidAngle}
					brightness += weight
				}
			}
			// Dividing first keeps the squares in unit within float32.
			sum.direction = sum.direction.mul(1 / brightness).unit()
			level.patches[texelIndex(size, face, x, y)] = sum
		}
	})
	return level
}
