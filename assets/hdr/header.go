package hdr

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxSide        = 1 << 15
	maxPixels      = 16384 * 8192
	maxHeaderBytes = 1 << 20
)

type header struct {
	// gain is what each channel has been multiplied by since it was radiance.
	gain          [3]float64
	width, height int
	// first is the place of the file's first pixel in a top-down, left-to-right picture.
	first int
	// across goes from scanline to scanline, and along from pixel to pixel.
	across, along axis
}

type axis struct{ count, step int }

// parseHeader reads up to and including the resolution line, and returns the rest.
func parseHeader(data []byte) (header, []byte, error) {
	head := header{gain: [3]float64{1, 1, 1}}
	for blankSeen, room := false, maxHeaderBytes; ; {
		raw, _, found := bytes.Cut(data[:min(len(data), room)], []byte("\n"))
		if !found && len(data) > room {
			return head, nil, fmt.Errorf("the header does not end within its limit of %d MiB", maxHeaderBytes>>20)
		}
		if !found {
			return head, nil, errors.New("the file ends within its header")
		}
		data, room = data[len(raw)+1:], room-len(raw)-1
		switch line := strings.TrimSpace(string(raw)); {
		case line == "":
			blankSeen = true
		case blankSeen:
			err := head.parseResolution(line)
			return head, data, err
		default:
			if err := head.parseVariable(line); err != nil {
				return head, nil, err
			}
		}
	}
}

func (h *header) parseVariable(line string) error {
	name, value, _ := strings.Cut(line, "=")
	value = strings.TrimSpace(value)
	var factors []string
	switch name {
	case "FORMAT":
		if value != "32-bit_rle_rgbe" {
			return fmt.Errorf("pixel format %.40q is not supported, only 32-bit_rle_rgbe", value)
		}
		return nil
	case "EXPOSURE":
		factors = []string{value, value, value}
	case "COLORCORR":
		factors = strings.Fields(value)
	default:
		return nil
	}
	if len(factors) != len(h.gain) {
		return fmt.Errorf("header line %.60q needs three numbers", line)
	}
	for channel, text := range factors {
		factor, err := strconv.ParseFloat(text, 32)
		if err != nil || !(factor > 0) || factor*0 != 0 {
			return fmt.Errorf("header line %.60q needs a number above zero", line)
		}
		h.gain[channel] *= factor
	}
	return nil
}

// parseResolution reads a line such as "-Y 512 +X 1024". Radiance's Y points up.
func (h *header) parseResolution(line string) error {
	var across, along string
	_, err := fmt.Sscan(line, &across, &h.across.count, &along, &h.along.count)
	x, xName, y, yName := &h.along, along, &h.across, across
	if strings.HasSuffix(across, "X") {
		x, xName, y, yName = y, yName, x, xName
	}
	if err != nil || (xName != "+X" && xName != "-X") || (yName != "+Y" && yName != "-Y") {
		return fmt.Errorf("resolution line %.40q is not like \"-Y 512 +X 1024\"", line)
	}
	h.width, h.height = x.count, y.count
	if min(h.width, h.height) < 1 || max(h.width, h.height) > maxSide || h.width*h.height > maxPixels {
		return fmt.Errorf("size %d×%d is outside the limits of 1 to %d a side and %d pixels", h.width, h.height, maxSide, maxPixels)
	}
	x.step, y.step = 1, h.width
	if xName == "-X" {
		h.first += x.reverse()
	}
	if yName == "+Y" {
		h.first += y.reverse()
	}
	return nil
}

// reverse turns the axis round and returns how far its start has moved.
func (a *axis) reverse() int {
	last := (a.count - 1) * a.step
	a.step = -a.step
	return last
}
