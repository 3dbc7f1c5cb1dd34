package shadows

import (
	"image"
	"testing"
)

func TestEveryLayoutFitsAnAtlasAndItsTiles(t *testing.T) {
	for slots := range MaxSlots + 1 {
		for suns := range MaxDirectional + 1 {
			l := newLayout(slots, suns)
			atlas := image.Rectangle{Max: l.size}
			fits := atlas.In(image.Rect(0, 0, maxAtlasSize, maxAtlasSize)) && l.faceSize >= 192 && (suns == 0 || l.cascade(suns-1, maxCascades-1).In(atlas))
			for slot := range slots {
				fits = fits && l.face(slot, 5).In(atlas) && l.face(slot, 0).Min.Y >= suns*cascadeSize
			}
			if !fits {
				t.Fatalf("%+v does not fit", l)
			}
		}
	}
}
