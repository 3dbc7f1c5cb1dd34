package app

import (
	"image"
	"io"
	"iter"

	"driftview/internal/pngenc"
)

// painting is a picture that may be too large to hold.
type painting struct {
	size   image.Point
	opaque bool
	// strips yields the rows from the top down, each strip being good until the next.
	strips iter.Seq2[*image.NRGBA, error]
	// needsEasel says that the strips are drawn only as they are asked for.
	needsEasel bool
}

func finishedPainting(picture *image.NRGBA) painting {
	return painting{size: picture.Rect.Size(), opaque: picture.Opaque(), strips: func(yield func(*image.NRGBA, error) bool) { yield(picture, nil) }}
}

// save shows each strip to inspect, and writes the PNG unless path is empty.
func (p painting) save(path string, inspect func(strip *image.NRGBA)) error {
	pour := func(write func(*image.NRGBA) error) error {
		for strip, err := range p.strips {
			if err == nil {
				err = write(strip)
			}
			if err != nil {
				return err
			}
			inspect(strip)
		}
		return nil
	}
	if path == "" {
		return pour(func(*image.NRGBA) error { return nil })
	}
	return WriteFile(path, func(w io.Writer) error { return pour(pngenc.NewWriter(w, p.size, p.opaque).Write) })
}
