package scenefile

import (
	"cmp"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/sync/errgroup"

	"driftview/scenes"
)

// concurrentOpens bounds the memory that half-read assets hold.
const concurrentOpens = 8

// placement is one use of an asset.
type placement struct {
	path      string
	pathNode  *node
	name      string
	up        mgl32.Vec3 // zero for the asset's own
	transform mgl32.Mat4
	// scale is the geometric mean of its factors.
	scale      float32
	overrides  scenes.SplatOverrides
	data       scenes.DataStyle
	scalarNode *node
}

func readAsset(t *table) placement {
	t.require("path", `"models/chair.glb"`)
	path := t.text("path")
	if !strings.HasPrefix(path, "builtin:") {
		path = t.path("path")
	}
	return placement{
		path:       path,
		pathNode:   t.get("path"),
		name:       t.text("name"),
		up:         t.direction("up", mgl32.Vec3{}),
		transform:  readTransform(t),
		scale:      meanScale(t),
		overrides:  readSplatStyle(t),
		data:       readDataStyle(t),
		scalarNode: t.get("scalar"),
	}
}

// placeAssets adds the assets in file order, and reports the first that fails.
func placeAssets(scene *scenes.Scene, placements []placement, style scenes.DataStyle, open Opener) error {
	type result struct {
		scene *scenes.Scene
		err   error
	}
	type request struct {
		path  string
		style scenes.DataStyle
	}
	opened, results := map[request]*result{}, make([]*result, len(placements))
	var group errgroup.Group
	group.SetLimit(concurrentOpens)
	for i, p := range placements {
		key := request{p.path, p.ownStyle(style)}
		if opened[key] == nil {
			asset := &result{}
			opened[key] = asset
			group.Go(func() error {
				asset.scene, asset.err = open(key.path, key.style)
				return nil
			})
		}
		results[i] = opened[key]
	}
	_ = group.Wait() // its error would be the quickest one, which varies from run to run
	lights := len(scene.Lights)
	for i, p := range placements {
		asset := results[i]
		if asset.err != nil {
			return p.pathNode.errorf("%w", asset.err)
		}
		if err := asset.scene.CheckScalar(p.data.Scalar); err != nil {
			return p.scalarNode.errorf("%s: %w", p.path, err)
		}
		if lights += len(asset.scene.Lights); lights > maxLights {
			return tooManyLights(p.pathNode, lights)
		}
	}
	for i, p := range placements {
		scene.Add(p.place(results[i].scene))
	}
	return nil
}

// ownStyle has the sizes that scale will bring to those that are asked for.
func (p placement) ownStyle(style scenes.DataStyle) scenes.DataStyle {
	style = p.data.Or(style)
	style.LineWidth, style.PointSize = style.LineWidth/p.scale, style.PointSize/p.scale
	return style
}

// place returns a moved copy of the asset that shares its meshes, materials and splats.
func (p placement) place(asset *scenes.Scene) *scenes.Scene {
	placed := asset.Clone()
	placed.Up = cmp.Or(p.up, asset.Up)
	placed.StandUpright()
	placed.Transform(p.transform)
	for i := range placed.Instances {
		placed.Instances[i].Name = cmp.Or(p.name, placed.Instances[i].Name)
	}
	for i := range placed.Splats {
		placed.Splats[i].Name = cmp.Or(p.name, placed.Splats[i].Name)
		placed.Splats[i].Overrides = placed.Splats[i].Overrides.Or(p.overrides)
	}
	return placed
}
