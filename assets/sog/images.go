package sog

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"slices"

	"driftview/assets/internal/gauss"
	"driftview/assets/internal/picture"
	"driftview/internal/parallel"
)

// A loader gathers the images of one file, so that they can be decoded together.
type loader struct {
	files  fs.FS
	images []*texels
}

// texels is an image, whose pixels are there once decodeImages has run.
type texels struct {
	name    string
	size    image.Point
	encoded []byte
	pixels  []byte
}

func (t *texels) count() int { return t.size.X * t.size.Y }

func (t *texels) at(index int) []byte { return t.pixels[4*index : 4*index+4] }

// image reads an image's header, and checks that it has enough texels.
func (l *loader) image(name string, atLeast int) (*texels, error) {
	encoded, err := readFile(l.files, name)
	if err != nil {
		return nil, err
	}
	t := &texels{name: name, encoded: encoded}
	if t.size, err = picture.Size(encoded); err != nil {
		return nil, t.describe(err)
	}
	if t.count() < atLeast {
		return nil, t.describe(fmt.Errorf("%d×%d texels cannot hold %d splats", t.size.X, t.size.Y, atLeast))
	}
	l.images = append(l.images, t)
	return t, nil
}

func (t *texels) describe(err error) error { return fmt.Errorf("%.200q: %w", t.name, err) }

func (l *loader) decodeImages() error {
	packed, unpacked := 0, 0
	for _, t := range l.images {
		packed, unpacked = packed+len(t.encoded), unpacked+4*t.count()
	}
	if err := gauss.CheckExpansion(packed, uint64(unpacked)); err != nil {
		return fmt.Errorf("the SOG's images: %w", err)
	}
	// With the largest first, the cores finish together.
	slices.SortStableFunc(l.images, func(a, b *texels) int { return cmp.Compare(len(b.encoded), len(a.encoded)) })
	errs := make([]error, len(l.images))
	parallel.For(len(l.images), func(i int) { errs[i] = l.images[i].decode() })
	return cmp.Or(errs...)
}

func (t *texels) decode() error {
	decoded, err := picture.DecodeLossless(t.encoded)
	if err == nil && decoded.Rect.Size() != t.size {
		err = fmt.Errorf("broken image: its header says %v, and its content %v", t.size, decoded.Rect.Size())
	}
	if err != nil {
		return t.describe(err)
	}
	t.pixels, t.encoded = decoded.Pix, nil
	return nil
}
