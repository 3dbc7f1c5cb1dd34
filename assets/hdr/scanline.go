package hdr

import (
	"errors"
	"fmt"
)

type rgbe = [4]byte

var (
	errTruncated = errors.New("the file is truncated")
	errBadRun    = errors.New("a run does not fit the scanline")
)

// readScanline fills pixels from the start of data, and returns the rest.
func readScanline(pixels []rgbe, data []byte) ([]byte, error) {
	// No normalised pixel starts 2, 2, <128, so that marks the newer encoding.
	if len(data) < 4 || data[0] != 2 || data[1] != 2 || data[2] >= 128 {
		return readPixelRuns(pixels, data)
	}
	if length := int(data[2])<<8 | int(data[3]); length != len(pixels) {
		return nil, fmt.Errorf("it has %d pixels, but the header says %d", length, len(pixels))
	}
	return readChannelRuns(pixels, data[4:])
}

// readChannelRuns reads the newer encoding: each channel in turn, as runs of one
// repeated byte (a count above 128) or of literal bytes.
func readChannelRuns(pixels []rgbe, data []byte) ([]byte, error) {
	for channel := range len(rgbe{}) {
		for left := pixels; len(left) > 0; {
			if len(data) == 0 {
				return nil, errTruncated
			}
			count, stored, step := int(data[0]), int(data[0]), 1
			if count > 128 {
				count, stored, step = count-128, 1, 0
			}
			if count == 0 || count > len(left) {
				return nil, errBadRun
			}
			if len(data) <= stored {
				return nil, errTruncated
			}
			for i := range left[:count] {
				left[i][channel] = data[1+i*step]
			}
			left, data = left[count:], data[1+stored:]
		}
	}
	return data, nil
}

// readPixelRuns reads flat pixels and the older encoding, in which 1, 1, 1, n
// repeats the last pixel n times and each further such mark is worth 256 times more.
func readPixelRuns(pixels []rgbe, data []byte) ([]byte, error) {
	for filled, shift := 0, 0; filled < len(pixels); data = data[4:] {
		if len(data) < 4 {
			return nil, errTruncated
		}
		pixel := rgbe(data)
		if pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1 {
			pixels[filled] = pixel
			filled, shift = filled+1, 0
			continue
		}
		end := filled + int(pixel[3])<<shift
		if filled == 0 || 1<<shift > maxSide || end > len(pixels) {
			return nil, errBadRun
		}
		for ; filled < end; filled++ {
			pixels[filled] = pixels[filled-1]
		}
		shift += 8
	}
	return data, nil
}
