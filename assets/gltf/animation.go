package gltf

import (
	"errors"
	"fmt"
	"slices"

	"driftview/scenes"
)

var (
	// properties gives what each path drives, and the type of its accessor.
	properties = map[string]struct {
		scenes.Property
		kind string
	}{
		"translation": {scenes.NodeTranslation, "VEC3"}, "rotation": {scenes.NodeRotation, "VEC4"},
		"scale": {scenes.NodeScale, "VEC3"}, "weights": {scenes.NodeWeights, "SCALAR"},
	}
	interpolations = map[string]scenes.Interpolation{
		"": scenes.Linear, "LINEAR": scenes.Linear, "STEP": scenes.Step, "CUBICSPLINE": scenes.CubicSpline,
	}
	errDisordered = errors.New("its times are out of order")
)

// chooseClips takes the animation at index. For -1 it takes, as Khronos's viewer
// does, each that drives nothing that an earlier one does.
func (d *decoder) chooseClips(index int) {
	d.rigging = rigging{rig: &scenes.Rig{}, rigNodes: map[integer]int{}, moved: map[integer]bool{}, morphed: map[integer]bool{}}
	driven := map[targetJSON]bool{}
	for i := range d.doc.Animations {
		channels := d.doc.Animations[i].Channels
		clashes := slices.ContainsFunc(channels, func(channel channelJSON) bool { return driven[channel.Target] })
		if index >= 0 && i != index || clashes && d.selection.Animation != scenes.AllAnimations {
			continue
		}
		d.clips = append(d.clips, integer(i))
		for _, channel := range channels {
			if property, known := properties[channel.Target.Path]; known && channel.Target.Node.set {
				driven[channel.Target] = true
				if property.Property == scenes.NodeWeights {
					d.morphed[channel.Target.Node.index] = true
				} else {
					d.moved[channel.Target.Node.index] = true
				}
			}
		}
	}
}

// readClip returns the channels that drive the rig's nodes.
func (d *decoder) readClip(clip *animationJSON) (channels []scenes.Channel, err error) {
	var period float32
	for i, source := range clip.Channels {
		channel, err := follow(clip.Samplers, "sampler", source.Sampler, func(keys *keysJSON) (scenes.Channel, error) {
			return d.readChannel(source.Target, keys)
		})
		switch {
		case errors.Is(err, errNotFinite) || errors.Is(err, errDisordered):
			d.scene.Warnf("animation channels whose keys are out of order or not finite are skipped")
		case err != nil:
			return nil, fmt.Errorf("channel %d: %w", i, err)
		case len(channel.Times) > 0:
			if period = max(period, channel.Times[len(channel.Times)-1]); channel.Values != nil {
				channels = append(channels, channel)
			}
		}
	}
	for i := range channels {
		channels[i].Period = period
	}
	return channels, nil
}

// readChannel reads only the times of a channel that changes nothing in the scene.
func (d *decoder) readChannel(target targetJSON, keys *keysJSON) (channel scenes.Channel, err error) {
	times := d.sharedNumbers(keys.Input, "SCALAR")
	if times.err != nil {
		return channel, times.err
	}
	if channel.Times = times.values; !times.sorted {
		return channel, errDisordered
	}
	property, known := properties[target.Path]
	node, used := d.rigNodes[target.Node.index]
	if !known || !used || !target.Node.set {
		return channel, nil
	}
	want := len(channel.Times) * len(d.rig.Nodes[node].Values(property.Property))
	if want == 0 {
		return channel, nil
	}
	channel.Node, channel.Property = node, property.Property
	if channel.Interpolation, known = interpolations[keys.Interpolation]; !known {
		return channel, fmt.Errorf("interpolation %.20q is not LINEAR, STEP or CUBICSPLINE", keys.Interpolation)
	}
	if channel.Interpolation == scenes.CubicSpline {
		want *= 3
	}
	output := d.sharedNumbers(keys.Output, property.kind)
	if channel.Values, err = output.values, output.err; err == nil && len(channel.Values) != want {
		err = fmt.Errorf("its %d keys need %d numbers, but accessor %d has %d", len(channel.Times), want, keys.Output, len(channel.Values))
	}
	return channel, err
}

type numberSource struct {
	accessor integer
	kind     string
}

// sharedNumbers keeps its error too, since a channel that has one may only be skipped.
type sharedNumbers struct {
	values []float32
	sorted bool
	err    error
}

func (d *decoder) sharedNumbers(accessor integer, kind string) sharedNumbers {
	shared, _ := d.numbers.get(numberSource{accessor, kind}, func(numberSource) (sharedNumbers, error) {
		values, err := d.readNumbers(accessor, kind)
		return sharedNumbers{values, slices.IsSorted(values), err}, nil
	})
	return shared
}
