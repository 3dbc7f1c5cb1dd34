package ibl

import (
	"math"

	"driftview/internal/parallel"
	"driftview/internal/scalar"
)

const (
	// tileSize is the width in texels of a square that shares one choice of patches.
	tileSize = 8
	// patchToLobe is the greatest width of a patch, over the angle in which the
	// lobe changes much at that patch. The work goes as its inverse square.
	patchToLobe = 0.45
	// horizonSolidAngle limits the patches of the widest lobe, so that they trace
	// its horizon. Narrower lobes are fainter there.
	horizonSolidAngle = 0.04
)

// convolve returns the sky under a GGX lobe of roughness alpha, seen head on.
func (p pyramid) convolve(size int, alpha float32) cube {
	out := newCube(size)
	tiles := size / tileSize
	parallel.For(faceCount*tiles, func(row int) {
		face, tileY := row/tiles, row%tiles
		cover := covering{sky: p, alpha: alpha, patches: make([]patch, 0, 512)}
		for tileX := range tiles {
			cover.choose(tiles, face, tileX, tileY)
			for y := tileY * tileSize; y < (tileY+1)*tileSize; y++ {
				for x := tileX * tileSize; x < (tileX+1)*tileSize; x++ {
					out.texels[texelIndex(size, face, x, y)] = lobeMean(cover.patches, texelPoint(size, face, x, y).unit(), alpha)
				}
			}
		}
	})
	return out
}

// lobeMean weights each patch by D(h)·(n·l), with the view along the normal.
func lobeMean(patches []patch, normal vec, alpha float32) vec {
	// Here (n·h)² = (1 + n·l)/2, so D is proportional to 1/(1 − slope·n·l)².
	slope := (1 - alpha*alpha) / (1 + alpha*alpha)
	var flux vec
	var solidAngle float32
	for i := range patches {
		p := &patches[i]
		if cosine := normal.dot(p.direction); cosine > 0 {
			root := 1 - slope*cosine
			weight := cosine / (root * root)
			flux = flux.add(p.flux.mul(weight))
			solidAngle += p.solidAngle * weight
		}
	}
	return flux.mul(1 / solidAngle)
}

// covering is a set of patches that covers, once, all the sky that a tile sees.
// Its distances are chords of the unit sphere.
type covering struct {
	sky     pyramid
	alpha   float32
	center  vec
	radius  float32
	patches []patch
}

// choose covers the sky for one of a face's tiles×tiles tiles.
func (c *covering) choose(tiles, face, tileX, tileY int) {
	c.center, c.radius, c.patches = texelPoint(tiles, face, tileX, tileY).unit(), 0, c.patches[:0]
	for corner := range 4 {
		x, y := tileX*tileSize+corner%2*(tileSize-1), tileY*tileSize+corner/2*(tileSize-1)
		c.radius = max(c.radius, c.center.distance(texelPoint(tiles*tileSize, face, x, y).unit()))
	}
	for face := range faceCount {
		for y := range coarsestPatches {
			for x := range coarsestPatches {
				c.add(len(c.sky)-1, face, x, y)
			}
		}
	}
}

// add takes a patch, or its four quarters if it is too wide.
func (c *covering) add(level, face, x, y int) {
	p := c.sky[level].at(face, x, y)
	width := scalar.Sqrt(p.solidAngle)
	gap := c.center.distance(p.direction) - c.radius
	if gap > math.Sqrt2+width/2 {
		return // below every texel's horizon
	}
	// The lobe is near to 1/((2α)² + distance²)².
	gap = max(gap-width/2, 0)
	lobeLimit := patchToLobe * patchToLobe * (4*c.alpha*c.alpha + gap*gap)
	if level == 0 || p.solidAngle <= lobeLimit && p.solidAngle*c.alpha <= horizonSolidAngle {
		c.patches = append(c.patches, p)
		return
	}
	for quarter := range 4 {
		c.add(level-1, face, 2*x+quarter%2, 2*y+quarter/2)
	}
}
