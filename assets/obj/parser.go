package obj

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"driftview/assets/internal/plainmesh"
	"driftview/assets/internal/text"
	"driftview/internal/parallel"
	"driftview/scenes"
)

var listNames = [3]string{position: "vertex", uv: "texture coordinate", normal: "normal"}

// state is what statements set for the elements after them. An empty field is
// one that has not been set, and a set one starts with a space.
type state struct{ name, material, smoothing string }

func (s state) after(before state) state {
	return state{cmp.Or(s.name, before.name), cmp.Or(s.material, before.material), cmp.Or(s.smoothing, before.smoothing)}
}

// A run is elements that follow each other and are alike.
type run struct {
	state
	topology   scenes.Topology
	hasNormals bool
	sizes      []int32 // the corners of each element
	corners    []corner
}

// A parser reads one piece of the file.
type parser struct {
	*vertices
	// seen counts each list's entries up to the present line, and total in the whole file.
	seen, total [3]int
	hasColors   bool

	runs      []*run
	libraries []string
	notes     scenes.Scene // for its warnings
	element   []corner
}

func (p *parser) count(keyword []byte, rest text.Words) error {
	switch string(keyword) {
	case "v":
		p.seen[position]++
		for range 5 {
			rest.Next()
		}
		p.hasColors = p.hasColors || len(rest.Next()) > 0
	case "vt":
		p.seen[uv]++
	case "vn":
		p.seen[normal]++
	}
	return nil
}

func (p *parser) read(keyword []byte, rest text.Words) error {
	switch string(keyword) {
	case "v":
		return p.readPosition(rest)
	case "vt":
		var value mgl32.Vec3
		_, err := rest.Floats(value[:2], 1)
		if !plainmesh.Finite(value) {
			value = mgl32.Vec3{0, 1}
		}
		// The origin is at the bottom left.
		return cmp.Or(err, store(p.uvs, p.next(uv), mgl32.Vec2{value[0], 1 - value[1]}))
	case "vn":
		// Exporters write a NaN in many ways, and any leaves the normal zero.
		var value mgl32.Vec3
		if _, err := rest.Floats(value[:], 3); err != nil {
			value = mgl32.Vec3{}
		}
		return store(p.normals, p.next(normal), plainmesh.UnitOrZero(value))
	case "f":
		return p.readElement(rest, scenes.Triangles)
	case "l":
		return p.readElement(rest, scenes.Lines)
	case "p":
		return p.readElement(rest, scenes.Points)
	case "o", "g":
		p.newRun().name = " " + rest.Name()
	case "usemtl":
		p.newRun().material = " " + rest.Name()
	case "s":
		p.newRun().smoothing = " " + text.Words(rest.Next()).Name()
	case "mtllib":
		p.libraries = append(p.libraries, rest.Name())
	case "curv", "surf":
		p.notes.Warnf("free-form curves and surfaces are skipped")
	}
	return nil
}

func (p *parser) readPosition(rest text.Words) error {
	var values [6]float32
	count, err := rest.Floats(values[:], 3)
	if err != nil {
		return err
	}
	at, point := p.next(position), mgl32.Vec3(values[:3])
	if !plainmesh.Finite(point) {
		return errors.New("the position is not finite")
	}
	if count == len(values) {
		err = store(p.colors, at, mgl32.Vec3(values[3:]).Vec4(1))
	}
	return cmp.Or(err, store(p.positions, at, point))
}

// next hands out the place of a list's next entry.
func (p *parser) next(list int) int {
	p.seen[list]++
	return p.seen[list] - 1
}

// store fails only if the file was written to after its vertices were counted.
func store[V any](list []V, at int, value V) error {
	if at >= len(list) {
		return parallel.ErrFault
	}
	list[at] = value
	return nil
}

// newRun returns a run that has no elements yet.
func (p *parser) newRun() *run {
	if len(p.runs[len(p.runs)-1].sizes) > 0 {
		p.runs = append(p.runs, &run{})
	}
	return p.runs[len(p.runs)-1]
}

func (p *parser) readElement(rest text.Words, topology scenes.Topology) error {
	p.element = p.element[:0]
	hasNormals := true
	for word := rest.Next(); len(word) > 0; word = rest.Next() {
		c, err := p.readCorner(word)
		if err != nil {
			return err
		}
		p.element, hasNormals = append(p.element, c), hasNormals && c[normal] != absent
	}
	if len(p.element) < topology.Corners() {
		p.notes.Warnf("faces and lines with too few corners are skipped")
		return nil
	}
	r := p.runs[len(p.runs)-1]
	if r.topology != topology || r.hasNormals != hasNormals {
		r = p.newRun()
		r.topology, r.hasNormals = topology, hasNormals
	}
	r.sizes, r.corners = append(r.sizes, int32(len(p.element))), append(r.corners, p.element...)
	return nil
}

// readCorner reads v, v/vt, v//vn or v/vt/vn.
func (p *parser) readCorner(word []byte) (corner, error) {
	c, at := corner{absent, absent, absent}, 0
	for list := 0; list < len(c) && at < len(word); list, at = list+1, at+1 {
		start, sign, number := at, 1, 0
		if word[at] == '-' {
			sign, at = -1, at+1
		}
		for ; at < len(word) && word[at] != '/'; at++ {
			if word[at]-'0' > 9 || number > 1<<31 {
				return c, fmt.Errorf("%.40q is not a corner such as 1, 1/2, 1//3 or 1/2/3", word)
			}
			number = 10*number + int(word[at]-'0')
		}
		index := number - 1
		if sign < 0 {
			index = p.seen[list] - number
		}
		switch {
		case list != position && (number == 0 || p.total[list] == 0): // as written by exporters that have none
		case number == 0 || index < 0 || index >= p.total[list]:
			return c, fmt.Errorf("%s %.20q does not exist (the file has %d)", listNames[list], word[start:at], p.total[list])
		default:
			c[list] = int32(index)
		}
	}
	return c, nil
}
