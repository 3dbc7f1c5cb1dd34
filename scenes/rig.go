package scenes

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Rig is a hierarchy of nodes, and the channels that move them.
type Rig struct {
	// Nodes has each parent before its children.
	Nodes []Node
	// Channels all play at once. Of two that drive the same thing, the later wins.
	Channels []Channel
}

// Node is a joint or a group, as it stands while no channel drives it.
type Node struct {
	// Parent indexes the rig's nodes, or is -1.
	Parent int
	// Matrix, if set, replaces the translation, rotation and scale.
	Matrix      *mgl32.Mat4
	Translation mgl32.Vec3
	// Rotation is an XYZW quaternion of any length. Zero is no rotation.
	Rotation mgl32.Vec4
	Scale    mgl32.Vec3
	// Weights has one entry for each morph target.
	Weights []float32
}

// Local scales, then rotates, then translates.
func (n *Node) Local() mgl32.Mat4 {
	if n.Matrix != nil {
		return *n.Matrix
	}
	m := mgl32.Quat{W: n.Rotation.W(), V: n.Rotation.Vec3()}.Normalize().Mat4()
	for axis := range 3 {
		m.SetCol(axis, m.Col(axis).Mul(n.Scale[axis]))
	}
	m.SetCol(3, n.Translation.Vec4(1))
	return m
}

// Property is the part of a node that a channel drives.
type Property uint8

// The animation paths of glTF.
const (
	NodeTranslation Property = iota
	NodeRotation
	NodeScale
	NodeWeights
)

// Values is the numbers of one property, in place.
func (n *Node) Values(property Property) []float32 {
	return [...][]float32{n.Translation[:], n.Rotation[:], n.Scale[:], n.Weights}[property]
}

// Interpolation says what lies between two keys.
type Interpolation uint8

// The interpolations of glTF. Linear is spherical for rotations.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)

// Channel is one property of one node over time.
type Channel struct {
	Node          int
	Property      Property
	Interpolation Interpolation
	// Times has at least one key, and never falls. The first and last keys hold beyond them.
	Times []float32
	// Values has the property's numbers for each key. A cubic spline has three such
	// runs a key: the slope before, the value, and the slope after.
	Values []float32
	// Period is the length of the channel's clip, which repeats. Zero plays it once.
	Period float32
}

// sample writes the channel's value into out, which is as long as the property.
func (c *Channel) sample(seconds float64, out []float32) {
	// The clip's very end shows its last pose, and not its first again.
	if period := float64(c.Period); period > 0 && (seconds < 0 || float32(seconds) > c.Period) {
		seconds -= period * math.Floor(seconds/period)
	}
	now := float32(seconds)
	next, _ := slices.BinarySearchFunc(c.Times, now, func(key, now float32) int {
		if key <= now {
			return -1
		}
		return 1
	})
	run := func(index int) []float32 { return c.Values[index*len(out):][:len(out)] }
	value := func(key int) []float32 {
		if c.Interpolation == CubicSpline {
			return run(3*key + 1)
		}
		return run(key)
	}
	if next == 0 || next == len(c.Times) || c.Interpolation == Step {
		copy(out, value(max(next-1, 0)))
		return
	}
	span := c.Times[next] - c.Times[next-1]
	t, from, to := (now-c.Times[next-1])/span, value(next-1), value(next)
	switch {
	case c.Interpolation == CubicSpline:
		leaving, arriving, ease := run(3*next-1), run(3*next), t*t*(3-2*t)
		for i := range out {
			out[i] = (1-ease)*from[i] + ease*to[i] + span*t*(t-1)*((t-1)*leaving[i]+t*arriving[i])
		}
	case c.Property == NodeRotation:
		*(*mgl32.Vec4)(out) = slerp(mgl32.Vec4(from), mgl32.Vec4(to), t)
	default:
		for i := range out {
			out[i] = (1-t)*from[i] + t*to[i]
		}
	}
}

// slerp turns at a steady rate, by the shorter way.
func slerp(from, to mgl32.Vec4, t float32) mgl32.Vec4 {
	a, b := mgl32.Quat{W: from.W(), V: from.Vec3()}, mgl32.Quat{W: to.W(), V: to.Vec3()}
	if a.Dot(b) < 0 {
		b = b.Scale(-1)
	}
	between := mgl32.QuatSlerp(a, b, t)
	return between.V.Vec4(between.W)
}

// Mount ties an object to a node: its transform is Outer · the node's in the rig ·
// Inner. A mounted light or camera looks along −Z of that, with +Y up.
type Mount struct {
	Rig          *Rig
	Node         int
	Outer, Inner mgl32.Mat4
}

func (m *Mount) transformed(by mgl32.Mat4) *Mount {
	if m == nil {
		return nil
	}
	moved := *m
	moved.Outer = by.Mul4(m.Outer)
	return &moved
}

// rigPose is a rig at one time.
type rigPose struct {
	rig   *Rig
	nodes []Node
	world []mgl32.Mat4
}

func newRigPose(rig *Rig) *rigPose {
	p := &rigPose{rig: rig, nodes: slices.Clone(rig.Nodes), world: make([]mgl32.Mat4, len(rig.Nodes))}
	for i := range p.nodes {
		p.nodes[i].Weights = slices.Clone(p.nodes[i].Weights)
	}
	return p
}

func (p *rigPose) setTime(seconds float64) {
	for i := range p.rig.Channels {
		channel := &p.rig.Channels[i]
		channel.sample(seconds, p.nodes[channel.Node].Values(channel.Property))
	}
	for i := range p.nodes {
		if p.world[i] = p.nodes[i].Local(); p.nodes[i].Parent >= 0 {
			p.world[i] = p.world[p.nodes[i].Parent].Mul4(p.world[i])
		}
	}
}
