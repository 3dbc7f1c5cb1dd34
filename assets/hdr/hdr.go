// Package hdr reads Radiance pictures (.hdr, .pic) as environment maps.
//
// A file is a text header, a blank line, a line that gives the size and the
// order of the pixels, and then scanlines. A pixel is three 8-bit mantissas and
// a shared exponent (RGBE). Each scanline is flat, or in either of two
// run-length encodings.
package hdr

import (
	"bytes"
	"fmt"
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/limits"
	"driftview/scenes"
)

// Sniff reports whether data starts like a Radiance picture.
func Sniff(data []byte) bool { return bytes.HasPrefix(data, []byte("#?")) }

// Decode reads a picture. The result does not refer to data.
func Decode(data []byte) (*scenes.Environment, error) {
	head, body, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	// A first pass proves that the pixels are there before they are given memory.
	if err := eachScanline(head, body, func(int, []rgbe) {}); err != nil {
		return nil, err
	}
	if err := limits.CheckExpansion(len(data), uint64(head.width*head.height)*uint64(unsafe.Sizeof(mgl32.Vec3{}))); err != nil {
		return nil, fmt.Errorf("its %d×%d pixels: %w", head.width, head.height, err)
	}
	radiance := make([]mgl32.Vec3, head.width*head.height)
	scales := exponentScales(head.gain)
	err = eachScanline(head, body, func(line int, pixels []rgbe) {
		at := head.first + line*head.across.step
		for _, pixel := range pixels {
			scale := &scales[pixel[3]]
			radiance[at] = mgl32.Vec3{float32(pixel[0]) * scale[0], float32(pixel[1]) * scale[1], float32(pixel[2]) * scale[2]}
			at += head.along.step
		}
	})
	return &scenes.Environment{Width: head.width, Height: head.height, Radiance: radiance}, err
}

func eachScanline(head header, body []byte, use func(line int, pixels []rgbe)) (err error) {
	pixels := make([]rgbe, head.along.count)
	for line := range head.across.count {
		if body, err = readScanline(pixels, body); err != nil {
			return fmt.Errorf("scanline %d of %d: %w", line+1, head.across.count, err)
		}
		use(line, pixels)
	}
	return nil
}

// exponentScales gives the radiance of one step of the mantissa for each
// exponent, kept low enough that no pixel is infinite. Exponent 0 is black.
func exponentScales(gain [3]float64) (scales [256]mgl32.Vec3) {
	for exponent := 1; exponent < len(scales); exponent++ {
		for channel := range gain {
			scales[exponent][channel] = float32(min(math.Ldexp(1/gain[channel], exponent-136), math.MaxFloat32/256))
		}
	}
	return scales
}
