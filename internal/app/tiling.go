package app

import (
	"errors"
	"fmt"
	"image"
	"iter"
	"slices"

	"driftview/internal/gpu"
	"driftview/renderer"
)

const (
	// bytesPerPixel is about what a canvas takes of the device's memory.
	bytesPerPixel = 64
	// maxCanvasPixels bounds the host's memory too, however large the device.
	maxCanvasPixels = 8192 * 8192

	// The sides of a tile's canvas, margins included. Glass needs wide margins, and so large tiles.
	minTileSide, tileSide, glassTileSide = 128, 2048, 4096
	// tileMargin holds the lines and points that cross a tile's edge. Tiles start
	// at multiples of it, so their light cells are those of the whole picture.
	tileMargin = 32
)

// canvasLimit is the most that is drawn in one piece.
type canvasLimit struct{ side, pixels int }

// limitOf goes by the kind of device and not by what is free, so that the same command gives the same bytes.
func limitOf(device gpu.Adapter) canvasLimit {
	return canvasLimit{device.MaxImageSize, min(device.Memory/bytesPerPixel, maxCanvasPixels)}
}

func (l canvasLimit) holds(size image.Point) bool {
	return max(size.X, size.Y) <= l.side && size.X*size.Y <= l.pixels
}

// tiling cuts a picture into equal tiles. Each is drawn with a margin around it, which is thrown away.
type tiling struct{ tile, margin image.Point }

func newTiling(size image.Point, limit canvasLimit, glass bool) (t tiling) {
	side := tileSide
	if glass {
		side = glassTileSide
	}
	for side > minTileSide && !limit.holds(image.Pt(side, side)) {
		side /= 2
	}
	margin := tileMargin
	if glass {
		margin = side / 4
	}
	cut := func(length int) (int, int) {
		if length <= side {
			return length, 0
		}
		tiles := gpu.DivCeil(length, side-2*margin)
		return gpu.DivCeil(length, tiles*margin) * margin, margin
	}
	t.tile.X, t.margin.X = cut(size.X)
	t.tile.Y, t.margin.Y = cut(size.Y)
	return t
}

// window is what is drawn for the tile at a corner. It may reach beyond the picture.
func (t tiling) window(corner image.Point) image.Rectangle {
	return image.Rectangle{Min: corner.Sub(t.margin), Max: corner.Add(t.tile).Add(t.margin)}
}

// paintAnySize is [Easel.Paint], in tiles if the shot does not fit the device.
func (e *Easel) paintAnySize(shot Shot) (painting, error) {
	if e.limit.holds(shot.Size) {
		picture, err := e.Paint(shot)
		if err == nil {
			return finishedPainting(picture), nil
		}
		if !e.makeRoom(err) {
			return painting{}, err
		}
	}
	return painting{size: shot.Size, opaque: !e.config.Transparent, strips: e.strips(shot), needsEasel: true}, nil
}

// makeRoom lowers the limit if the last canvas has run out of memory, and reports whether to try again.
func (e *Easel) makeRoom(failure error) bool {
	if !errors.Is(failure, gpu.ErrOutOfMemory) || max(e.size.X, e.size.Y) <= minTileSide {
		return false
	}
	e.Close()
	e.limit.pixels, e.ranShort = e.size.X*e.size.Y/2, true
	return true
}

// strips draws a row of tiles at a time.
func (e *Easel) strips(shot Shot) iter.Seq2[*image.NRGBA, error] {
	glass := e.stage.Renderer.ShowsGlass(e.config)
	return func(yield func(*image.NRGBA, error) bool) {
		progress := NewProgress(shot.Size.Y, e.stage.notes.Out)
		progress.Describe(fmt.Sprint("rows of picture ", shot.Index))
		defer progress.Close()
		strip := &image.NRGBA{Stride: 4 * shot.Size.X}
		for top := 0; top < shot.Size.Y; {
			t := newTiling(shot.Area.Size(), e.limit, glass)
			strip.Rect = image.Rect(0, top, shot.Size.X, stripBottom(shot, top, t.tile.Y))
			strip.Pix = slices.Grow(strip.Pix[:0], strip.Stride*strip.Rect.Dy())[:strip.Stride*strip.Rect.Dy()]
			err := e.paintStrip(strip, shot, t)
			if e.makeRoom(err) {
				continue
			}
			if !yield(strip, err) || err != nil {
				return
			}
			_ = progress.Add(strip.Rect.Dy()) // a progress bar must not fail the job
			if top = strip.Rect.Max.Y; top == shot.Size.Y && e.ranShort {
				e.stage.notes.Say("the GPU is short of memory, so the picture is drawn in smaller tiles, and a few pixels may differ from other runs")
			}
		}
	}
}

// stripBottom makes the strips start anew at the viewport's top, where the first row of tiles is.
func stripBottom(shot Shot, top, tileHeight int) int {
	switch {
	case top < shot.Area.Min.Y:
		return min(top+tileSide, shot.Area.Min.Y)
	case top < shot.Area.Max.Y:
		return min(top+tileHeight, shot.Area.Max.Y)
	default:
		return min(top+tileSide, shot.Size.Y)
	}
}

func (e *Easel) paintStrip(strip *image.NRGBA, shot Shot, t tiling) error {
	inView := strip.Rect.Intersect(shot.Area)
	if inView != strip.Rect {
		e.clear(strip)
	}
	for corner := inView.Min; corner.X < inView.Max.X; corner.X += t.tile.X {
		window := t.window(corner)
		drawn, err := e.draw(renderer.Step{View: shot.View.Window(window.Sub(shot.Area.Min)), Whole: shot.View, Margin: max(t.margin.X, t.margin.Y)})
		if err != nil {
			return err
		}
		drawn.Rect = window
		copyPixels(strip, drawn, inView.Intersect(image.Rectangle{Min: corner, Max: corner.Add(t.tile)}))
	}
	return drawLegend(strip, shot.Area, e.config, e.stage.notes)
}
