package sog

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"driftview/assets/internal/gauss"
	"driftview/assets/internal/text"
	"driftview/scenes"
)

// centroidsPerRow is how many entries of the SH palette lie side by side.
const centroidsPerRow = 64

// meta is a meta.json. Version 1 has no version number.
type meta struct {
	Version, Count            uint32
	Model                     string
	Means, Quats, Scales, SH0 property
	SHN                       *struct {
		Count      *uint32
		Files      []string
		Codebook   []*float64
		Mins, Maxs float64
	}
}

// property explains the bytes of its images, by a codebook or by a range for each channel.
type property struct {
	Shape      []uint32
	Files      []string
	Codebook   []*float64
	Mins, Maxs []float64
}

// A part is splats that can be read once their images are decoded.
type part struct {
	scenes.SplatCloud
	model string
}

// planPart reads a meta.json that lies in the folder dir.
func (l *loader) planPart(data []byte, dir string) (part, error) {
	var m meta
	if err := text.DecodeJSON(data, &m); err != nil {
		return part{}, err
	}
	switch {
	case m.Version > 2:
		return part{}, fmt.Errorf("SOG version %d is not supported, only 1 and 2", m.Version)
	case m.Version < 2 && len(m.Means.Shape) == 0:
		return part{}, errors.New(`the SOG has neither "version": 2 nor the "means.shape" of version 1`)
	case m.Version < 2:
		m.Count = m.Means.Shape[0]
	}
	r := &reader{}
	if err := cmp.Or(r.setTables(&m), l.bindImages(r, &m, dir)); err != nil {
		return part{}, err
	}
	return part{scenes.SplatCloud{Count: int(m.Count), SHDegree: r.degree, Read: r.read}, m.Model}, nil
}

func (l *loader) bindImages(r *reader, m *meta, dir string) error {
	bind := func(key string, names []string, targets ...**texels) (err error) {
		if len(names) != len(targets) {
			return fmt.Errorf(`"%s.files" has %d names, not %d`, key, len(names), len(targets))
		}
		for i, target := range targets {
			atLeast := int(m.Count)
			if target == &r.centroids {
				atLeast = 0
			}
			if *target, err = l.image(localName(dir, names[i]), atLeast); err != nil {
				return err
			}
		}
		return nil
	}
	err := cmp.Or(
		bind("means", m.Means.Files, &r.meansLow, &r.meansHigh),
		bind("quats", m.Quats.Files, &r.quats),
		bind("scales", m.Scales.Files, &r.scales),
		bind("sh0", m.SH0.Files, &r.colors),
	)
	if err != nil || m.SHN == nil {
		return err
	}
	if err := bind("shN", m.SHN.Files, &r.centroids, &r.labels); err != nil {
		return err
	}
	for degree := 1; degree <= scenes.MaxSHDegree; degree++ {
		if r.centroids.size.X == centroidsPerRow*(scenes.SHCount(degree)-1) {
			r.degree = degree
			r.paletteSize = min(centroidsPerRow*r.centroids.size.Y, int(*cmp.Or(m.SHN.Count, new(uint32(math.MaxUint32)))))
			return nil
		}
	}
	return r.centroids.describe(fmt.Errorf("SH centroids are 192, 512 or 960 texels wide, not %d", r.centroids.size.X))
}

func (r *reader) setTables(m *meta) (err error) {
	if len(m.Means.Mins) != 3 || len(m.Means.Maxs) != 3 {
		return errors.New(`"means" needs three "mins" and three "maxs"`)
	}
	for axis, least := range m.Means.Mins {
		r.meanLeast[axis], r.meanStep[axis] = float32(least), float32((m.Means.Maxs[axis]-least)/math.MaxUint16)
	}
	same := func(value float32) float32 { return value }
	table := func(key string, p *property, channel int, null float64, activate func(float32) float32) *gauss.Table {
		value, ok := p.decoder(m.Version, channel, null)
		if !ok {
			err = cmp.Or(err, fmt.Errorf(`%q needs a "codebook" in version 2, and "mins" and "maxs" for each channel in version 1`, key))
			return nil
		}
		return gauss.NewTable(func(b float64) float64 { return float64(activate(float32(value(b)))) })
	}
	for channel := range 3 {
		// JSON has no infinities, so the log scale of a flat splat is written as null.
		r.scale[channel] = table("scales", &m.Scales, channel, math.Inf(-1), gauss.Exp)
		r.color[channel] = table("sh0", &m.SH0, channel, 0, same)
	}
	r.opacity = gauss.Unit
	if m.Version < 2 {
		r.opacity = table("sh0", &m.SH0, 3, 0, gauss.Sigmoid)
	}
	if sh := m.SHN; sh != nil {
		r.sh = table("shN", &property{Codebook: sh.Codebook, Mins: []float64{sh.Mins}, Maxs: []float64{sh.Maxs}}, 0, 0, same)
	}
	return err
}

// decoder gives the stored value of a channel's byte. One past the codebook's end is NaN.
func (p *property) decoder(version uint32, channel int, null float64) (value func(b float64) float64, ok bool) {
	if version < 2 {
		return func(b float64) float64 {
			return p.Mins[channel] + (p.Maxs[channel]-p.Mins[channel])*b/math.MaxUint8
		}, channel < min(len(p.Mins), len(p.Maxs))
	}
	return func(b float64) float64 {
		if int(b) >= len(p.Codebook) {
			return math.NaN()
		}
		return *cmp.Or(p.Codebook[int(b)], &null)
	}, len(p.Codebook) > 0
}
