package cameras

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftview/assets/internal/text"
)

// shotWords is the words of an image's line: its number, pose, camera and name.
const shotWords = 10

var imageCount = regexp.MustCompile(`(?m)^# Number of images: (\d+)`)

// eachLine passes on the lines that are neither blank nor comments.
func eachLine(data []byte, read func(line []byte) error) error {
	content, err := text.Lines(data)
	if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		if err := read(line); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

func parseNumbers(values []float64, words []string) (err error) {
	for i := range values {
		if values[i], err = strconv.ParseFloat(words[i], 64); err != nil {
			return fmt.Errorf("%.40q is not a number", words[i])
		}
	}
	return nil
}

func parseID(word string) (uint32, error) {
	id, err := strconv.ParseUint(word, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a camera's number", word)
	}
	return uint32(id), nil
}

func (m *model) readTextLenses(data []byte) error {
	return eachLine(data, func(line []byte) error {
		words := strings.Fields(string(line))
		if len(words) < 4 {
			return errors.New("a camera is ID MODEL WIDTH HEIGHT PARAMS…")
		}
		i := slices.IndexFunc(lensModels, func(kind lensModel) bool { return strings.EqualFold(kind.name, words[1]) })
		if i < 0 {
			return fmt.Errorf("camera model %.40q is unknown", words[1])
		}
		kind, values := lensModels[i], make([]float64, len(words)-2)
		if len(values)-2 != kind.params {
			return fmt.Errorf("a %s camera has %d parameters, not %d", kind.name, kind.params, len(values)-2)
		}
		id, err := parseID(words[0])
		if err = cmp.Or(err, parseNumbers(values, words[2:])); err != nil {
			return err
		}
		return m.addLens(id, kind, values[0], values[1], values[2:])
	})
}

// readTextShots tells an image's line from its observations by content, since the
// line of observations may be empty, and then scripts and editors drop it.
func (m *model) readTextShots(data []byte) error {
	afterShot := false
	err := eachLine(data, func(line []byte) (err error) {
		if afterShot && isObservations(line) {
			afterShot = false
			return nil
		}
		afterShot = true
		words := strings.Fields(string(line))
		if len(words) < shotWords {
			return errors.New("an image is ID QW QX QY QZ TX TY TZ CAMERA_ID NAME")
		}
		s := shot{name: strings.Join(words[shotWords-1:], " ")}
		s.lens, err = parseID(words[shotWords-2])
		err = cmp.Or(err, parseNumbers(s.pose[:], words[1:]))
		m.shots = append(m.shots, s)
		return err
	})
	if stated := imageCount.FindSubmatch(text.Start(data)); stated != nil {
		m.statedShots = string(stated[1])
	}
	return err
}

// isObservations reports whether a line starts with triples of numbers. An image's
// line is ten words, or more only if its name has spaces.
func isObservations(line []byte) bool {
	const enough = 12
	count := 0
	for word := range bytes.FieldsSeq(line) {
		if _, err := strconv.ParseFloat(string(word), 64); err != nil {
			return false
		}
		if count++; count == enough {
			break
		}
	}
	return count%3 == 0
}
