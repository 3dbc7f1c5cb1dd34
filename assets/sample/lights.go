package sample

import (
	"math"
	"slices"
)

// radianceHDR is twice as wide as high, and run-length encoded, though its noise leaves no runs.
func radianceHDR(f *file, count int) {
	height, random := max(4, side(count/2)), seeded()
	width := 2 * height
	f.printf("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", height, width)
	values := make([]byte, width)
	for y := range height {
		f.put([]byte{2, 2, byte(width >> 8), byte(width)})
		for channel := range 4 {
			for x := range values {
				if values[x] = byte(128 + random.IntN(128)); channel == 3 {
					values[x] = byte(130 - 4*y/height) // the exponent, for a sky that is brighter than the ground
				}
			}
			for piece := range slices.Chunk(values, 128) {
				f.put(uint8(len(piece)), piece)
			}
		}
	}
}

// luminaireIES is a downlight without symmetry.
func luminaireIES(f *file, count int) {
	angles, random := max(5, side(count)), seeded()
	f.printf("IESNA:LM-63-2002\n[LUMINAIRE] Sample downlight\nTILT=NONE\n1 1000 1 %d %[1]d 1 2 0.1 0.1 0\n1 1 10\n", angles)
	for _, last := range []float64{180, 360} {
		for i := range angles {
			f.printf("%.4f\n", last*float64(i)/float64(angles-1))
		}
	}
	for i := range angles * angles {
		f.printf("%.2f\n", (300+30*random.Float64())*max(0, math.Cos(math.Pi*float64(i%angles)/float64(angles-1))))
	}
}

// lightsTOML is a floor under point lights, whose range shrinks so that about as many reach each place.
func lightsTOML(f *file, count int) {
	f.printf("version = 1\n\n[[shape]]\ntype = \"plane\"\nsize = 10\n\n[[camera]]\nposition = [0, 10, 10]\n")
	random, reach := seeded(), 20/math.Sqrt(float64(count))
	for range count {
		f.printf("\n[[light]]\ntype = \"point\"\nposition = [%.4f, %.4f, %.4f]\ncolor = \"#%06x\"\nrange = %.4f\n",
			10*random.Float64()-5, reach/3, 10*random.Float64()-5, random.IntN(1<<24), reach)
	}
}
