// Package ies reads IES LM-63 photometric files, from the 1986 edition to that of 2019.
//
//  1. The lines before TILT= give the edition and the keywords. What follows is
//     a stream of numbers, whatever its line breaks.
//  2. The table of candela is scaled, and unfolded by the symmetry that its range
//     of angles implies. It then has an intensity for every direction.
//  3. That is sampled on the coarsest regular grid that holds the file's angles,
//     so linear interpolation of the profile equals that of the file.
//
// docs/ies.md gives the axes of the three photometric types.
package ies

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"driftview/assets/internal/mapped"
)

// maxFileBytes is several times a table of the whole sphere at a quarter of a degree.
const maxFileBytes = 64 << 20

// maxHeaderBytes bounds the keywords, whose lines take a hundred times their size.
const maxHeaderBytes = 1 << 20

// tiltLine leaves out a lower-case "tilt = 30", which is more likely a slip in a scene file.
var tiltLine = regexp.MustCompile(`(?:^|[\r\n])[ \t]*(?:TILT[ \t]*=([^\r\n]*)|(?i:tilt[ \t]*=[ \t]*(none|include)))`)

// Sniff reports whether data starts with an LM-63 edition, or has the TILT line
// that alone marks the first edition.
func Sniff(data []byte) bool {
	const headBytes = 64 << 10
	head, err := toText(data[:min(len(data), headBytes)])
	return err == nil && (editionLine.MatchString(head) || tiltLine.MatchString(head))
}

// Decode reads a luminaire; dir is where a tilt file that it names is. The result
// does not refer to data.
func Decode(data []byte, dir string) (*Luminaire, error) {
	text, err := toText(data)
	if err != nil {
		return nil, err
	}
	match := tiltLine.FindStringSubmatchIndex(text[:min(len(text), maxHeaderBytes)])
	if match == nil && len(text) > maxHeaderBytes {
		return nil, fmt.Errorf("the IES header has no TILT= line within its limit of %d MiB", maxHeaderBytes>>20)
	}
	if match == nil {
		return nil, errors.New("the IES file has no TILT= line, so its data is missing")
	}
	l := &Luminaire{}
	l.readHeader(text[:match[0]])
	stream := &numbers{text: text, at: match[1]}
	parts := tiltLine.FindStringSubmatch(text[match[0]:match[1]])
	l.readTilt(cmp.Or(parts[1], parts[2]), stream, dir)
	measured := l.readTable(stream)
	if stream.err != nil {
		return nil, stream.err
	}
	distribution, err := l.unfold(measured)
	if err != nil {
		return nil, err
	}
	if l.findPeak(measured); l.PeakCandela < minCandela || l.PeakCandela > maxMagnitude {
		return nil, fmt.Errorf("the peak is %g cd; expected from %g to %g", l.PeakCandela, minCandela, maxMagnitude)
	}
	l.resample(distribution)
	l.measure(distribution)
	return l, nil
}

func toText(data []byte) (string, error) {
	if len(data) > maxFileBytes {
		return "", fmt.Errorf("the file has %d bytes; the limit for photometric data is %d", len(data), maxFileBytes)
	}
	encoding, _, _ := charset.DetermineEncoding(data, "text/plain")
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	mapped.Evict(data)
	return string(text), err
}
