package gltf

import (
	"fmt"

	"driftview/assets/internal/jobs"
	"driftview/assets/spz"
	"driftview/scenes"
)

// A pendingSPZ is counted by its header, but not yet unpacked.
type pendingSPZ struct {
	view     integer // the first that holds it
	data     []byte
	cloud    *scenes.SplatCloud
	warnings []string
}

// spzCloud returns a cloud that has only its count until unpackSPZs has run.
func (d *decoder) spzCloud(viewIndex integer) (*scenes.SplatCloud, error) {
	view, err := d.view(viewIndex)
	if err != nil {
		return nil, err
	}
	return d.spzClouds.get(view.span(), func(span) (*scenes.SplatCloud, error) {
		count, size, err := spz.Measure(view.data)
		if err != nil {
			return nil, err
		}
		cloud := &scenes.SplatCloud{Count: count}
		d.pendingSPZs = append(d.pendingSPZs, &pendingSPZ{view: viewIndex, data: view.data, cloud: cloud})
		return cloud, d.unpack(size)
	})
}

func (d *decoder) unpackSPZs() error {
	if err := jobs.Run(len(d.pendingSPZs), func(i int) error { return d.pendingSPZs[i].unpack() }); err != nil {
		return err
	}
	for _, pending := range d.pendingSPZs {
		d.scene.Add(&scenes.Scene{Warnings: pending.warnings})
	}
	return nil
}

// unpack leaves out the turn of an SPZ file: within glTF, its axes are the node's.
func (p *pendingSPZ) unpack() error {
	inner, err := spz.Decode(p.data)
	if err != nil {
		return fmt.Errorf("the splats in buffer view %d: %w", p.view, err)
	}
	if p.cloud.Count, p.warnings = 0, inner.Warnings; len(inner.Splats) > 0 {
		*p.cloud = *inner.Splats[0].Cloud
	}
	return nil
}
