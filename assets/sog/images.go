package sog

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"driftview/assets/internal/jobs"
	"driftview/assets/internal/limits"
	"driftview/assets/internal/picture"
)

// A loader gathers the images of one file, so that they can be decoded together.
type loader struct {
	files  source
	images map[string]*texels
	// bundleSize is zero for a folder.
	bundleSize int
	// unpacked counts an image each time that it is used, since each use makes splats.
	unpacked int
}

// texels is an image, whose pixels are there once decodeImages has run.
type texels struct {
	name     string
	size     image.Point
	fileSize int
	pixels   []byte
}

func (t *texels) count() int { return t.size.X * t.size.Y }

func (t *texels) at(index int) []byte { return t.pixels[4*index : 4*index+4] }

// image reads an image's header, and checks that it has enough texels.
func (l *loader) image(name string, atLeast int) (*texels, error) {
	t := l.images[name]
	if t == nil {
		t = &texels{name: name}
		if err := l.files.read(name, t.measure); err != nil {
			return nil, err
		}
	}
	if t.count() < atLeast {
		return nil, t.describe(fmt.Errorf("%d×%d texels cannot hold %d splats", t.size.X, t.size.Y, atLeast))
	}
	l.images[name], l.unpacked = t, l.unpacked+4*t.count()
	return t, nil
}

func (t *texels) measure(encoded []byte) (err error) {
	t.fileSize = len(encoded)
	t.size, err = picture.Size(encoded)
	return err
}

func (t *texels) describe(err error) error { return fmt.Errorf("%.200q: %w", t.name, err) }

func (l *loader) decodeImages() error {
	// With the largest first, the cores finish together.
	images := slices.SortedFunc(maps.Values(l.images), func(a, b *texels) int {
		return cmp.Or(cmp.Compare(b.fileSize, a.fileSize), cmp.Compare(a.name, b.name))
	})
	packed := 0
	for _, t := range images {
		packed += t.fileSize
	}
	if err := limits.CheckExpansion(cmp.Or(l.bundleSize, packed), uint64(l.unpacked)); err != nil {
		return fmt.Errorf("the SOG's images: %w", err)
	}
	return jobs.Run(len(images), func(i int) error { return l.files.read(images[i].name, images[i].decode) })
}

func (t *texels) decode(encoded []byte) error {
	decoded, err := picture.DecodeLossless(encoded)
	if err != nil {
		return err
	}
	if decoded.Rect.Size() != t.size {
		return fmt.Errorf("broken image: its header says %v, and its content %v", t.size, decoded.Rect.Size())
	}
	t.pixels = decoded.Pix
	return nil
}
