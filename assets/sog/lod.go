package sog

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"driftview/assets/internal/gauss"
	"driftview/assets/internal/text"
	"driftview/scenes"
)

// lodMeta is a lod-meta.json: a tree whose leaves each hold a part of the scene
// at several levels of detail.
type lodMeta struct {
	Filenames   []string
	Environment string
	Model       string
	Tree        node
}

type node struct {
	Children []node
	LODs     map[uint]run `json:"lods"`
}

// run is a range of the splats in one of the files.
type run struct{ File, Offset, Count uint32 }

func isLOD(data []byte) bool { return text.StartsJSON(data, "{", "lodLevels", "filenames") }

// finest appends level 0 of every leaf. A leaf without it is empty at full detail.
func (n *node) finest(runs []run) []run {
	if level, ok := n.LODs[0]; ok {
		return append(runs, level)
	}
	for i := range n.Children {
		runs = n.Children[i].finest(runs)
	}
	return runs
}

// planLOD joins the finest level and the environment. Other levels are not opened.
func (l *loader) planLOD(data []byte) (none part, err error) {
	var m lodMeta
	if err := text.DecodeJSON(data, &m); err != nil {
		return none, err
	}
	var clouds []scenes.SplatCloud
	model := m.Model
	for i, name := range m.Filenames {
		m.Filenames[i] = localName(".", name)
	}
	parts, unused := map[string]*part{}, 0
	for _, r := range m.Tree.finest(nil) {
		if int(r.File) >= len(m.Filenames) {
			return none, fmt.Errorf(`the tree refers to file %d, but "filenames" has %d`, r.File, len(m.Filenames))
		}
		name := m.Filenames[r.File]
		file, ok := parts[name]
		if !ok {
			if file, err = l.planFile(name); err != nil {
				return none, err
			}
			parts[name], unused = file, unused+file.Count
		}
		if end := int(r.Offset) + int(r.Count); end > file.Count {
			return none, fmt.Errorf("the tree reads %.200q up to splat %d, but it has %d", name, end, file.Count)
		}
		if unused -= int(r.Count); unused < 0 {
			return none, errors.New("the tree uses the same splats more than once")
		}
		model = cmp.Or(model, file.model)
		clouds = append(clouds, scenes.SplatCloud{Count: int(r.Count), SHDegree: file.SHDegree,
			Read: func(first int, chunk []scenes.Splat) { file.Read(int(r.Offset)+first, chunk) }})
	}
	if m.Environment != "" {
		environment, err := l.planFile(localName(".", m.Environment))
		if err != nil {
			return none, err
		}
		clouds = append(clouds, environment.SplatCloud)
	}
	return part{gauss.Join(clouds), model}, nil
}

func (l *loader) planFile(name string) (*part, error) {
	var file part
	return &file, l.files.read(name, func(data []byte) (err error) {
		if isLOD(data) {
			return errors.New("a lod-meta.json cannot be a part of another, or of itself")
		}
		file, err = l.planPart(data, path.Dir(name))
		return err
	})
}
