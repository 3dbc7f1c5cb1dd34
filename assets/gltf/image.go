package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"driftview/assets/internal/picture"
)

// A pendingImage is in the scene but not yet decoded.
type pendingImage struct {
	name    string
	encoded []byte
	pixels  *image.NRGBA
}

// image checks an image's header and returns the place where its pixels will be.
func (d *decoder) image(index integer) (*image.NRGBA, error) {
	if int(index) >= len(d.doc.Images) {
		return nil, missing("image", index, len(d.doc.Images))
	}
	// A data URI is too long to look up for each use.
	pending, err := d.images.get(index, func(integer) (*pendingImage, error) {
		return d.sharedImages.get(d.doc.Images[index], func(source imageSource) (*pendingImage, error) { return d.openImage(index, source) })
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pending.name, err)
	}
	return pending.pixels, nil
}

func (d *decoder) openImage(index integer, source imageSource) (pending *pendingImage, err error) {
	pending = &pendingImage{name: fmt.Sprintf("image %d", index), pixels: &image.NRGBA{}}
	if source.URI != "" {
		pending.name += ": " + describeURI(source.URI)
	}
	d.pendingImages = append(d.pendingImages, pending)
	if pending.encoded, err = d.readImage(source); err != nil {
		return pending, err
	}
	return pending, cmp.Or(d.imageTotal.Add(pending.encoded), d.unpack(len(pending.encoded)))
}

func (d *decoder) readImage(source imageSource) ([]byte, error) {
	switch {
	case source.BufferView.set:
		view, err := d.view(source.BufferView.index)
		return view.data, err
	case source.URI != "":
		return d.readURI(source.URI)
	default:
		return nil, errors.New("it has neither a URI nor a buffer view")
	}
}

func (p *pendingImage) fill() error {
	pixels, err := picture.Decode(p.encoded)
	if err != nil {
		return fmt.Errorf("%s: %w", p.name, err)
	}
	*p.pixels = *pixels
	return nil
}
