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
	parts, unused := map[uint32]part{}, 0
	for _, r := range m.Tree.finest(nil) {
		if int(r.File) >= len(m.Filenames) {
			return none, fmt.Errorf(`the tree refers to file %d, but "filenames" has %d`, r.File, len(m.Filenames))
		}
		file, ok := parts[r.File]
		if !ok {
			if file, err = l.planFile(m.Filenames[r.File]); err != nil {
				return none, err
			}
			parts[r.File], unused = file, unused+file.Count
		}
		if end := int(r.Offset) + int(r.Count); end > file.Count {
			return none, fmt.Errorf("the tree reads %.200q up to splat %d, but it has %d", m.Filenames[r.File], end, file.Count)
		}
		if unused -= int(r.Count); unused < 0 {
			return none, errors.New("the tree uses the same splats more than once")
		}
		model = cmp.Or(model, file.model)
		clouds = append(clouds, scenes.SplatCloud{Count: int(r.Count), SHDegree: file.SHDegree,
			Read: func(first int, chunk []scenes.Splat) { file.Read(int(r.Offset)+first, chunk) }})
	}
	if m.Environment != "" {
		environment, err := l.planFile(m.Environment)
		if err != nil {
			return none, err
		}
		clouds = append(clouds, environment.SplatCloud)
	}
	return part{gauss.Join(clouds), model}, nil
}

func (l *loader) planFile(name string) (part, error) {
	name = localName(".", name)
	data, err := readFile(l.files, name)
	if err != nil {
		return part{}, err
	}
	file, err := l.planPart(data, path.Dir(name))
	if err != nil {
		return file, fmt.Errorf("%.200q: %w", name, err)
	}
	return file, nil
}
