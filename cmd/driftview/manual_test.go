package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftview/internal/gpu/gputest"
)

// This file finds the manual's examples, by the rules in docs/architecture.md.

const repository = "../.."

// manualPages gives the text of each page, and of each command's examples, by its name.
func manualPages() map[string]string {
	pages := map[string]string{}
	for _, path := range append(gputest.Must(filepath.Glob(repository+"/docs/*.md")), repository+"/README.md") {
		pages[filepath.Base(path)] = string(gputest.Must(os.ReadFile(path)))
	}
	root := rootCommand(io.Discard, io.Discard)
	for _, cmd := range append(root.Commands(), root) {
		pages[pageName(cmd)] = "```sh\n" + cmd.Example + "\n```\n"
	}
	return pages
}

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	indentedLine = regexp.MustCompile(`(?m)^    .*`)
	continuation = regexp.MustCompile(` *\\\n *`)
	slurmJob     = regexp.MustCompile(`sbatch .*--wrap[ =]'(.*)'`)
	// The program is first on its line, or follows an operator or a program that runs others.
	commandStart = regexp.MustCompile(`(?m)(?:^ *|[|&;] |^ *(?:\w+=\S*|parallel|srun|xargs) (?:.* )?)(?:\./)?driftview( .*|)$`)
	commandEnd   = regexp.MustCompile(`(  | (#|\|\|?|&&?|2?>|:::) |; ).*`)
)

// commandsIn returns the arguments of each driftview command in a page's code, as the shell is given them.
func commandsIn(page string) (commands []string) {
	page = slurmJob.ReplaceAllString(continuation.ReplaceAllString(page, " "), "$1")
	code := slices.Concat(indentedLine.FindAllString(fencedBlock.ReplaceAllString(page, ""), -1), blocksIn(page, "sh"))
	for _, match := range commandStart.FindAllStringSubmatch(strings.Join(code, "\n"), -1) {
		commands = append(commands, strings.TrimSpace(commandEnd.ReplaceAllString(match[1], "")))
	}
	return commands
}

func blocksIn(page, language string) (blocks []string) {
	for _, match := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

func TestExamplesAreFound(t *testing.T) {
	const page = "driftview in prose\n\n" +
		"    ./driftview a.glb   # a window\n" +
		"    driftview          a description\n" +
		"    driftview render a.glb \\\n        -o - | display\n" +
		"    parallel -j 2 driftview render --shard {}/2 ::: 1 2\n" +
		"    make && driftview info 'a;b' > out.txt\n" +
		"    sbatch --array 1-2 --wrap 'driftview info b.glb'\n" +
		"    a.toml:1: this driftview is too old\n" +
		"    go install ./cmd/driftview\n" +
		"```\n    driftview as output\n```\n```sh\nsrun driftview devices\n```\n"
	want := []string{"a.glb", "", "render a.glb -o -", "render --shard {}/2", "info 'a;b'", "info b.glb", "devices"}
	if got := commandsIn(page); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
