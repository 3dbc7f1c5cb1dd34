package ibl

import (
	"math"
	"math/bits"

	"driftview/internal/parallel"
	"driftview/internal/scalar"
)

// DFGSize is the width and height of the table that [DFG] returns.
const DFGSize = 32

const dfgSamples = 256

// DFG returns the split sum's other half, as RG half floats: a surface of normal
// reflectance F0 reflects F0·R + G of a uniform sky. The model is GGX with
// Schlick's Fresnel and height-correlated Smith visibility. At texel centres, x
// is N·V and y is perceptual roughness.
func DFG() []uint16 {
	// Hammersley points over half the azimuths; the other half mirrors them.
	var samples [dfgSamples]capSample
	for i := range samples {
		sine, cosine := math.Sincos(math.Pi * (float64(bits.Reverse8(uint8(i))) + 0.5) / dfgSamples)
		// Squaring crowds the samples to the cap's rim, where the lobe's tail is.
		depth := (float32(i) + 0.5) / dfgSamples
		samples[i] = capSample{float32(cosine), float32(sine), depth * depth, 2 * depth / dfgSamples}
	}
	table := make([]uint16, 2*DFGSize*DFGSize)
	parallel.For(DFGSize, func(y int) {
		roughness := (float32(y) + 0.5) / DFGSize
		for x := range DFGSize {
			scale, bias := reflectance(samples[:], (float32(x)+0.5)/DFGSize, roughness*roughness)
			table[2*(y*DFGSize+x)], table[2*(y*DFGSize+x)+1] = half(scale), half(bias)
		}
	})
	return table
}

// capSample is a point of a spherical cap: its azimuth, its height from the rim
// (0) to the pole (1), and its share of the area.
type capSample struct{ cosine, sine, height, share float32 }

// reflectance integrates over the visible normals, drawn from a spherical cap
// (Dupuy and Benyoub, 2023), which leaves F·G2/G1 as the integrand.
func reflectance(samples []capSample, nDotV, alpha float32) (scale, bias float32) {
	view := vec{scalar.Sqrt(1 - nDotV*nDotV), 0, nDotV}
	stretch := func(v vec) vec { return vec{alpha * v.x, alpha * v.y, v.z} }
	smithRoot := func(cosine float32) float32 { return scalar.Sqrt(alpha*alpha + (1-alpha*alpha)*cosine*cosine) }
	stretchedView, viewRoot := stretch(view).unit(), smithRoot(nDotV)
	for _, sample := range samples {
		z := sample.height*(1+stretchedView.z) - stretchedView.z
		radius := scalar.Sqrt(1 - z*z)
		normal := stretch(vec{radius * sample.cosine, radius * sample.sine, z}.add(stretchedView)).unit()
		vDotH := view.dot(normal)
		nDotL := 2*vDotH*normal.z - nDotV
		if nDotL <= 0 {
			continue
		}
		unshadowed := sample.share * nDotL * (nDotV + viewRoot) / (nDotL*viewRoot + nDotV*smithRoot(nDotL))
		grazing := 1 - vDotH
		fresnel := grazing * grazing * grazing * grazing * grazing
		scale += unshadowed * (1 - fresnel)
		bias += unshadowed * fresnel
	}
	return scale, bias
}
