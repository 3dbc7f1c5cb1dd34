package cameras

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const observationSize = 24

var errTruncated = errors.New("the file ends early")

// A cursor is the bytes that are still to be read.
type cursor []byte

func (c *cursor) read(target any) error {
	size, err := binary.Decode(*c, binary.LittleEndian, target)
	if err != nil {
		return errTruncated
	}
	*c = (*c)[size:]
	return nil
}

// eachEntry reads a count, and then that many entries.
func eachEntry(c cursor, read func(c *cursor) error) error {
	var count uint64
	if err := c.read(&count); err != nil {
		return err
	}
	for i := range count {
		if err := read(&c); err != nil {
			return fmt.Errorf("entry %d of %d: %w", i+1, count, err)
		}
	}
	return nil
}

func (m *model) readBinaryLenses(data []byte) error {
	return eachEntry(data, func(c *cursor) error {
		var head struct {
			ID, Model     uint32
			Width, Height uint64
		}
		if err := c.read(&head); err != nil {
			return err
		}
		if int(head.Model) >= len(lensModels) {
			return fmt.Errorf("camera model %d is unknown", head.Model)
		}
		params := make([]float64, lensModels[head.Model].params)
		if err := c.read(params); err != nil {
			return err
		}
		return m.addLens(head.ID, lensModels[head.Model], float64(head.Width), float64(head.Height), params)
	})
}

func (m *model) readBinaryShots(data []byte) error {
	return eachEntry(data, func(c *cursor) error {
		var head struct {
			ID   uint32
			Pose [7]float64
			Lens uint32
		}
		if err := c.read(&head); err != nil {
			return err
		}
		var name []byte
		var observations uint64
		name, *c, _ = bytes.Cut(*c, []byte{0})
		if c.read(&observations) != nil || observations > uint64(len(*c)/observationSize) {
			return errTruncated
		}
		*c = (*c)[observations*observationSize:]
		m.shots = append(m.shots, shot{string(name), head.Pose, head.Lens})
		return nil
	})
}
