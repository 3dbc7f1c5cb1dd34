package sample

import (
	"archive/zip"
	"maps"
	"math"
	"slices"
	"strings"

	"driftview/assets/internal/splattest"
	"driftview/scenes"
)

// bundledSOG is of version 2. The first splats' SH bands are the palette of all.
func bundledSOG(f *file, count int) {
	palette, random := min(count, 1<<16), seeded()
	texels := map[string][]byte{}
	add := func(name string, rgb []byte, alpha byte) { texels[name] = append(append(texels[name], rgb...), alpha) }
	index := 0
	for s := range capture(count) {
		var low, high, scale [3]byte
		for axis, x := range s.Position {
			mean := splattest.Quantize(float32(math.Copysign(math.Log1p(math.Abs(float64(x))), float64(x))), -1, 1, math.MaxUint16)
			low[axis], high[axis], scale[axis] = byte(mean), byte(mean>>8), byte(splattest.Quantize(splattest.Log(s.Scale[axis]), minLogScale, 0, 255))
		}
		omitted, others := splattest.SmallestThree(splattest.WXYZ(s))
		label := random.IntN(palette)
		add("means_l", low[:], 255)
		add("means_u", high[:], 255)
		add("scales", scale[:], 255)
		add("quats", appendBytes(nil, -math.Sqrt2/2, math.Sqrt2/2, others...), 252+byte(omitted))
		add("sh0", appendBytes(nil, -1, 1, s.SH[0][:]...), splattest.RGBA(s)[3])
		add("shN_labels", []byte{byte(label), byte(label >> 8), 0}, 255)
		if index++; index <= palette {
			for _, sh := range s.SH[1:] {
				add("shN_centroids", appendBytes(nil, -1, 1, sh[:]...), 255)
			}
		}
	}

	archive := zip.NewWriter(f)
	store := func(name string, data []byte) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = entry.Write(data)
		}
		f.check(err)
	}
	store("meta.json", f.marshal(object{
		"version": 2, "count": count,
		"means":  object{"mins": []int{-1, -1, -1}, "maxs": []int{1, 1, 1}, "files": []string{"means_l.webp", "means_u.webp"}},
		"scales": object{"codebook": codebook(minLogScale, 0), "files": []string{"scales.webp"}},
		"quats":  object{"files": []string{"quats.webp"}},
		"sh0":    object{"codebook": codebook(-1, 1), "files": []string{"sh0.webp"}},
		"shN":    object{"count": palette, "bands": 3, "codebook": codebook(-1, 1), "files": []string{"shN_centroids.webp", "shN_labels.webp"}},
	}))
	for _, name := range slices.Sorted(maps.Keys(texels)) {
		width := side(count)
		if name == "shN_centroids" {
			width = 64 * (scenes.SHCount(scenes.MaxSHDegree) - 1)
		}
		store(name+".webp", f.webP(texels[name], width))
	}
	f.check(archive.Close())
}

func codebook(least, most float32) (values [256]float32) {
	for i := range values {
		values[i] = least + (most-least)*float32(i)/255
	}
	return values
}

// webP encodes RGBA texels without loss, after filling their last row.
func (f *file) webP(texels []byte, width int) []byte {
	height := (len(texels)/4 + width - 1) / width
	return f.convert("in.pam", func(pam *file) {
		pam.printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", width, height)
		pam.put(texels, make([]byte, 4*width*height-len(texels)))
	}, "out.webp", strings.Fields("cwebp -quiet -z 0 -exact in.pam -o out.webp")...)
}
