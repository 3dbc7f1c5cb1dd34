package app

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// indexMark in a file's name stands for the picture's number.
const indexMark = "{n}"

func numbered(name string, shot Shot) string {
	return strings.ReplaceAll(name, indexMark, strconv.Itoa(shot.Index))
}

// checkFlags finds what is wrong whatever the inputs hold.
func (j RenderJob) checkFlags() error {
	suffix, checks := filepath.Ext(j.Output), j.Reference.File != ""
	switch {
	case j.Output == "" && !checks:
		return Usagef("name the picture with -o OUT.png")
	case suffix != "" && !strings.EqualFold(suffix, ".png"):
		return Usagef("%s: the picture is a PNG, so its name should end in .png", j.Output)
	case j.Graph != "" && (filepath.Clean(j.Graph) == filepath.Clean(j.Output) || isSameFile(j.Graph, j.Output)):
		return Usagef("%s cannot be both the picture and the graph", j.Graph)
	case j.Output == StandardOutput && term.IsTerminal(int(os.Stdout.Fd())):
		return Usagef("-o - would write a PNG to the terminal: send it to a file or a pipe")
	case j.Reference.Threshold.Given && !checks:
		return Usagef("--reference-threshold needs --reference")
	case j.SkipExisting && checks:
		return Usagef("--skip-existing cannot go with --reference, since a skipped picture would pass unchecked")
	case j.SkipExisting && j.Output == StandardOutput:
		return Usagef("--skip-existing needs an output file")
	}
	return nil
}

// skips tells whether an output is there already. It is then whole, unless another program has made it.
func (j RenderJob) skips(output string) bool {
	if !j.SkipExisting {
		return false
	}
	info, err := os.Stat(output)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// chooseShots returns those that this run has to draw, after checking their files.
func (j RenderJob) chooseShots(session *Session, all []Shot) (chosen []Shot, _ error) {
	for _, name := range []string{j.Output, j.Reference.File} {
		if len(all) > 1 && name != "" && name != StandardOutput && !strings.Contains(name, indexMark) {
			return nil, Usagef("%s: %d pictures need %s in this name, as in view%[3]s.png", name, len(all), indexMark)
		}
	}
	references := map[string]bool{}
	for position, shot := range all {
		if j.Shard.takes(position) && !j.skips(numbered(j.Output, shot)) {
			chosen = append(chosen, shot)
		}
		if j.Reference.File != "" {
			references[filepath.Clean(numbered(j.Reference.File, shot))] = true
		}
	}

	inputs := append([]string{session.Options.Environment, session.Options.Camera.File}, session.Files...)
	for _, shot := range chosen {
		read := append(slices.Clip(inputs), numbered(j.Reference.File, shot))
		for _, path := range j.outputsOf(shot) {
			if references[filepath.Clean(path)] {
				return nil, Usagef("%s cannot be both an output and a reference", path)
			}
			if err := CheckOutput(path, read); err != nil {
				return nil, err
			}
		}
	}
	return chosen, nil
}

// outputsOf lists the files that drawing a shot may write.
func (j RenderJob) outputsOf(shot Shot) []string {
	paths := []string{numbered(j.Output, shot), j.Graph}
	if j.Reference.File != "" {
		paths = append(paths, differencePath(paths[0]))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
