package ibl

import (
	"math"
	"testing"

	"github.com/x448/float16"
)

func dfgAt(table []uint16, x, y int) (scale, bias float64) {
	texel := table[2*(y*DFGSize+x):]
	return float64(float16.Frombits(texel[0]).Float32()), float64(float16.Frombits(texel[1]).Float32())
}

func texelCenter(i int) float64 { return (float64(i) + 0.5) / DFGSize }

func TestSmoothSurfaceIsSchlicksMirror(t *testing.T) {
	table := DFG()
	for x := range DFGSize {
		fresnel := math.Pow(1-texelCenter(x), 5)
		if scale, bias := dfgAt(table, x, 0); math.Abs(scale-(1-fresnel)) > 2e-3 || math.Abs(bias-fresnel) > 2e-3 {
			t.Errorf("column %d: got %v and %v, want a bias of %v and a sum of 1", x, scale, bias, fresnel)
		}
	}
}

func TestDFGCreatesNoEnergy(t *testing.T) {
	table := DFG()
	for i := range DFGSize * DFGSize {
		if scale, bias := dfgAt(table, i%DFGSize, i/DFGSize); scale <= 0 || bias < 0 || scale+bias > 1.001 {
			t.Errorf("texel %d: got %v and %v", i, scale, bias)
		}
	}
}

func TestDFGMatchesAPlainIntegralOfTheBRDF(t *testing.T) {
	table := DFG()
	for _, y := range []int{9, 15, 22, 31} {
		for _, x := range []int{1, 6, 16, 31} {
			wantScale, wantBias := integrateBRDF(texelCenter(x), texelCenter(y)*texelCenter(y))
			if scale, bias := dfgAt(table, x, y); math.Abs(scale-wantScale) > 4e-3 || math.Abs(bias-wantBias) > 4e-3 {
				t.Errorf("texel (%d, %d): got %v and %v, want %v and %v", x, y, scale, bias, wantScale, wantBias)
			}
		}
	}
}

// integrateBRDF sums over an even grid of half vectors.
func integrateBRDF(nDotV, alpha float64) (scale, bias float64) {
	const steps = 300
	lambda := func(cosine float64) float64 { return (math.Sqrt(1+alpha*alpha*(1/(cosine*cosine)-1)) - 1) / 2 }
	for i := range steps * steps {
		sine, nDotH := math.Sincos((float64(i/steps) + 0.5) / steps * math.Pi / 2)
		vDotH := math.Sqrt(1-nDotV*nDotV)*sine*math.Cos((float64(i%steps)+0.5)/steps*math.Pi) + nDotV*nDotH
		nDotL := 2*vDotH*nDotH - nDotV
		if nDotL <= 0 {
			continue
		}
		brdf := ggx(nDotH, alpha) / (1 + lambda(nDotV) + lambda(nDotL)) / (4 * nDotV * nDotL)
		reflected := brdf * nDotL * 4 * vDotH * sine * math.Pi * math.Pi / (steps * steps)
		fresnel := math.Pow(1-vDotH, 5)
		scale, bias = scale+reflected*(1-fresnel), bias+reflected*fresnel
	}
	return scale, bias
}

func BenchmarkDFG(b *testing.B) {
	for b.Loop() {
		DFG()
	}
}
