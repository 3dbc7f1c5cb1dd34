package lighting

import (
	"math"

	"driftview/internal/parallel"
	"driftview/spirv"
)

// sheen is the Charlie lobe of KHR_materials_sheen.
type sheen struct{ alpha float64 }

func newSheen(roughness float64) sheen {
	roughness = max(roughness, spirv.SheenMinRoughness)
	return sheen{roughness * roughness}
}

func (s sheen) density(nh float64) float64 {
	return (2 + 1/s.alpha) * math.Exp(math.Log(max(1-nh*nh, 0))*0.5/s.alpha) / (2 * math.Pi)
}

func (s sheen) visibility(nl, nv float64) float64 {
	return 1 / ((1 + s.lambda(nl) + s.lambda(nv)) * 4 * nl * nv)
}

func (s sheen) lambda(cosine float64) float64 {
	t := (1 - s.alpha) * (1 - s.alpha)
	mix := func(rough, smooth float64) float64 { return rough + (smooth-rough)*t }
	fit := func(x float64) float64 {
		return mix(21.5473, 25.3245)/(1+mix(3.82987, 3.32435)*math.Pow(x, mix(0.19823, 0.16801))) + mix(-1.97760, -1.27393)*x + mix(-4.32054, -4.85967)
	}
	if cosine < 0.5 {
		return math.Exp(fit(cosine))
	}
	return math.Exp(2*fit(0.5) - fit(max(1-cosine, 0)))
}

// sheenAlbedo integrates the lobe over the sky. The fit passes 1 at grazing angles.
func sheenAlbedo(nv, roughness float64) (albedo float64) {
	const rings, spokes = 16, 24
	s := newSheen(roughness)
	for ring := range rings {
		// Squaring crowds the rings to the horizon, where the lobe is.
		root := (float64(ring) + 0.5) / rings
		nl := root * root
		sines := math.Sqrt(max((1-nl*nl)*(1-nv*nv), 0))
		var density float64
		for spoke := range spokes {
			vl := nl*nv + sines*math.Cos(math.Pi*(float64(spoke)+0.5)/spokes)
			density += s.density((nl + nv) / math.Sqrt(2+2*vl))
		}
		albedo += density * s.visibility(nl, nv) * nl * (2 * root / rings) * (2 * math.Pi / spokes)
	}
	return albedo
}

// SheenTable is the share of an even sky that a white sheen reflects. At the centres
// of its spirv.SheenTableSize² texels, x is N·V and y is roughness.
func SheenTable() []float64 {
	const size = spirv.SheenTableSize
	table := make([]float64, size*size)
	parallel.For(size, func(y int) {
		for x := range size {
			table[y*size+x] = sheenAlbedo((float64(x)+0.5)/size, (float64(y)+0.5)/size)
		}
	})
	return table
}
