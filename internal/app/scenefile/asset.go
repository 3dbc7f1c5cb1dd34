package scenefile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/sync/errgroup"

	"driftview/scenes"
	"driftview/scenes/builtin"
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
	if !strings.HasPrefix(path, builtin.Prefix) {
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

// openAssets gives each placement's asset, or reports the first that fails.
func openAssets(placements []placement, style scenes.DataStyle, open Opener) ([]*scenes.Scene, error) {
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
	assets := make([]*scenes.Scene, len(placements))
	for i, p := range placements {
		asset := results[i].scene
		if err := results[i].err; err != nil {
			return nil, p.pathNode.errorf("%w", err)
		}
		if err := asset.CheckScalar(p.data.Scalar); err != nil {
			return nil, p.scalarNode.errorf("%s: %w", p.path, err)
		}
		if err := cmp.Or(p.pathNode.spend(lightCount, len(asset.Lights)), p.pathNode.spend(objectCount, countObjects(asset))); err != nil {
			return nil, err
		}
		assets[i] = asset
	}
	return assets, nil
}

// placeAssets adds the assets in file order.
func placeAssets(scene *scenes.Scene, placements []placement, assets []*scenes.Scene) error {
	var instances, lights int
	for _, asset := range assets {
		instances, lights = instances+len(asset.Instances), lights+len(asset.Lights)
	}
	scene.Instances, scene.Lights = slices.Grow(scene.Instances, instances), slices.Grow(scene.Lights, lights)
	for i, p := range placements {
		placed := p.place(assets[i])
		if slices.ContainsFunc(placed.Instances, func(o scenes.Instance) bool { return isOutOfReach(o.Transform[:]) }) ||
			slices.ContainsFunc(placed.Splats, func(o scenes.SplatObject) bool { return isOutOfReach(o.Transform[:]) }) {
			return p.pathNode.errorf("%w", errOutOfReach)
		}
		scene.Add(placed)
	}
	return nil
}

func countObjects(scene *scenes.Scene) int {
	return len(scene.Instances) + len(scene.Splats) + len(scene.Cameras)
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
