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
	overrides scenes.SplatOverrides
}

func readAsset(t *table) placement {
	t.require("path", `"models/chair.glb"`)
	path := t.text("path")
	if !strings.HasPrefix(path, "builtin:") {
		path = t.path("path")
	}
	return placement{
		path:      path,
		pathNode:  t.get("path"),
		name:      t.text("name"),
		up:        t.direction("up", mgl32.Vec3{}),
		transform: readTransform(t),
		overrides: readSplatStyle(t),
	}
}

// placeAssets adds the assets in file order, and reports the first that fails.
func placeAssets(scene *scenes.Scene, placements []placement, open func(string) (*scenes.Scene, error)) error {
	type result struct {
		scene *scenes.Scene
		err   error
	}
	opened := map[string]*result{}
	var group errgroup.Group
	group.SetLimit(concurrentOpens)
	for _, p := range placements {
		if opened[p.path] == nil {
			asset := &result{}
			opened[p.path] = asset
			group.Go(func() error {
				asset.scene, asset.err = open(p.path)
				return nil
			})
		}
	}
	_ = group.Wait() // its error would be the quickest one, which varies from run to run
	lights := len(scene.Lights)
	for _, p := range placements {
		asset := opened[p.path]
		if asset.err != nil {
			return p.pathNode.errorf("%w", asset.err)
		}
		if lights += len(asset.scene.Lights); lights > maxLights {
			return tooManyLights(p.pathNode, lights)
		}
	}
	for _, p := range placements {
		scene.Add(p.place(opened[p.path].scene))
	}
	return nil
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
