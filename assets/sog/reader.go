package sog

import (
	"math"

	"driftview/assets/internal/gauss"
	"driftview/scenes"
)

// firstMode is the alpha of a quaternion's texel when W is the omitted component.
const firstMode = 252

var quatComponent = gauss.NewTable(func(b float64) float64 { return (b/math.MaxUint8 - 0.5) * math.Sqrt2 })

// reader decodes the splats of one meta.json.
type reader struct {
	meansLow, meansHigh, quats, scales, colors, centroids, labels *texels

	meanLeast, meanStep [3]float32
	scale, color        [3]*gauss.Table
	opacity, sh         *gauss.Table
	degree, paletteSize int
}

func (r *reader) read(first int, chunk []scenes.Splat) {
	for i := range chunk {
		splat, index := &chunk[i], first+i
		low, high, scale, color := r.meansLow.at(index), r.meansHigh.at(index), r.scales.at(index), r.colors.at(index)
		for c := range 3 {
			splat.Position[c] = unlog(r.meanLeast[c] + r.meanStep[c]*float32(int(low[c])|int(high[c])<<8))
			splat.Scale[c] = r.scale[c][scale[c]]
			splat.SH[0][c] = r.color[c][color[c]]
		}
		splat.Opacity = r.opacity[color[3]]

		w, x, y, z := float32(1), float32(0), float32(0), float32(0)
		if q := r.quats.at(index); q[3] >= firstMode {
			w, x, y, z = gauss.Complete(uint32(q[3]-firstMode), quatComponent[q[0]], quatComponent[q[1]], quatComponent[q[2]])
		}
		gauss.SetRotation(splat, w, x, y, z)
	}
	if r.degree > 0 {
		r.readSH(first, chunk)
	}
}

func (r *reader) readSH(first int, chunk []scenes.Splat) {
	count, table := scenes.SHCount(r.degree), r.sh
	for i := range chunk {
		higher, texel := chunk[i].SH[1:count], r.labels.at(first+i)
		label := int(texel[0]) | int(texel[1])<<8
		if label >= r.paletteSize {
			clear(higher)
			continue
		}
		centroid := r.centroids.pixels[4*label*len(higher):]
		for k := range higher {
			table.Set(&higher[k], centroid[4*k:4*k+3])
		}
	}
}

// unlog is sign(n)·(exp|n| − 1).
func unlog(n float32) float32 {
	const sign = 1 << 31
	bits := math.Float32bits(n)
	return math.Float32frombits(math.Float32bits(gauss.Exp(math.Float32frombits(bits&^sign))-1) | bits&sign)
}
