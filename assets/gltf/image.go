package gltf

import (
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
	pending, err := d.images.get(d.doc.Images[index], func(source imageSource) (*pendingImage, error) {
		pending := &pendingImage{name: fmt.Sprintf("image %d", index), pixels: &image.NRGBA{}}
		if source.URI != "" {
			pending.name += ": " + describeURI(source.URI)
		}
		d.pendingImages = append(d.pendingImages, pending)
		var err error
		if pending.encoded, err = d.readImage(source); err == nil {
			err = d.reservePixels(pending.encoded)
		}
		return pending, err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pending.name, err)
	}
	return pending.pixels, nil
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

func (d *decoder) reservePixels(encoded []byte) error {
	size, err := picture.Size(encoded)
	if err != nil {
		return err
	}
	if d.pixelCount += size.X * size.Y; d.pixelCount > picture.MaxTotalPixels {
		return fmt.Errorf("the images together have more than %d pixels", picture.MaxTotalPixels)
	}
	return nil
}

func (p *pendingImage) fill() error {
	pixels, err := picture.Decode(p.encoded)
	if err != nil {
		return fmt.Errorf("%s: %w", p.name, err)
	}
	*p.pixels = *pixels
	return nil
}
