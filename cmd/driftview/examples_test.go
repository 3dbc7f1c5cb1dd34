package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"driftview/assets/sample"
	"driftview/internal/gpu/gputest"
	"driftview/internal/testkit"
	"driftview/scenes/builtin"
)

// placeholders holds a value for each word in capitals that the manual leaves to the reader.
var placeholders = map[string]string{
	"MODE": "tiled", "LAYOUT": "dense", "VALUE": "frustum", "SCENE": "model.glb", "MODEL": "model.glb", "{}": "1",
}

// specialInputs names the kind of sample for a file that its suffix does not describe.
var specialInputs = map[string]string{"scan.ply": "points.ply"}

// savings make an example cheap. They come after its own flags, which are thus still parsed.
var savings = map[string]string{"resolution": "48x32", "samples": "1", "shadows": "off", "runs": "1"}

// shortenings are savings that would change the job if the example did not have the flag.
var shortenings = map[string]string{"orbit": "8", "camera-path": "8", "frames": "1"}

var outputFlags = []string{"-o", "--output", "--report", "--csv", "--graph"}

func TestTheManualsCommands(t *testing.T) {
	pages, seen := manualPages(), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		for _, line := range commandsIn(pages[name]) {
			if !seen[line] {
				seen[line] = true
				t.Run(name, func(t *testing.T) { newReader(t).try(line) })
			}
		}
	}
	if len(seen) < len(pages) {
		t.Errorf("only %d commands were found", len(seen))
	}
}

func TestTheManualsSceneFiles(t *testing.T) {
	quoted, count := regexp.MustCompile(`"([^"\n]+)"`), 0
	for name, page := range manualPages() {
		for _, block := range blocksIn(page, "toml") {
			count++
			t.Run(name, func(t *testing.T) {
				r := newReader(t)
				for _, match := range quoted.FindAllStringSubmatch(block, -1) {
					r.provide(match[1])
				}
				if !strings.Contains(block, "version =") {
					block = "version = 1\n" + block
				}
				r.write("example.toml", block)
				r.try("render example.toml model.glb -o out.png")
			})
		}
	}
	if count == 0 {
		t.Error("no scene files were found")
	}
}

// reader is a user who tries an example in an empty folder.
type reader struct{ user }

func newReader(t *testing.T) *reader {
	t.Parallel()
	return &reader{user{T: t, folder: t.TempDir()}}
}

func (r *reader) try(line string) {
	r.Log("driftview", line)
	args, root := r.split(strings.Replace(line, "[view]", "view", 1)), rootCommand(io.Discard, io.Discard)
	cmd, _, err := root.Find(withDefaultCommand(root, args))
	if err != nil {
		r.Fatal(err)
	}
	if strings.Contains(line, "INPUT...") { // a synopsis
		return
	}
	var outputs []string
	for i, word := range args {
		if name, ok := strings.CutPrefix(word, "builtin:"); ok && timesFrames(cmd) && slices.Contains(builtin.Names(), name) {
			word, args[i] = "lights.toml", "lights.toml" // a built-in scene's many frames take too long in software
		}
		if i > 0 && slices.Contains(outputFlags, args[i-1]) {
			outputs = append(outputs, word)
			gputest.Must(0, os.MkdirAll(filepath.Dir(r.path(word)), 0o700))
		} else {
			r.provide(word)
		}
	}
	args = append(args, cheaply(cmd, args)...)
	if at := slices.Index(args, "--reference"); at >= 0 {
		reference := args[at+1]
		gputest.Must(0, os.MkdirAll(filepath.Dir(r.path(reference)), 0o700))
		r.run("driftview", append(without("--reference", args), "-o", reference)...)
	}
	if cmd.Name() == "view" {
		r.view(args)
	} else {
		r.run("driftview", args...)
	}
	for _, output := range outputs {
		if written, _ := filepath.Glob(regexp.MustCompile(`\{.*\}`).ReplaceAllString(r.path(output), "*")); written == nil && output != "-" {
			r.Errorf("%s was not written", output)
		}
	}
}

// split has a shell take the line apart, with the folder as its home.
func (r *reader) split(line string) []string {
	line = regexp.MustCompile(`\$\{?\w+\}?|\b[A-Z]+\b|\{\}`).ReplaceAllStringFunc(line, func(word string) string {
		if word[0] == '$' {
			return "1"
		}
		return cmp.Or(placeholders[word], word)
	})
	shell := r.command("sh", "-c", `printf '%s\n' driftview `+line)
	shell.Env = append(shell.Env, "HOME="+r.folder)
	words, err := shell.Output()
	if err != nil {
		r.Fatal("the shell cannot read it: ", err)
	}
	return strings.Split(strings.TrimSuffix(string(words), "\n"), "\n")[1:]
}

func (r *reader) path(name string) string { return filepath.Join(r.folder, name) }

// provide makes a small input for a word that is the name of one.
func (r *reader) provide(word string) {
	if _, err := os.Stat(r.path(word)); err == nil {
		return
	}
	if word == "shaders/glsl" {
		gputest.Must(0, os.CopyFS(r.path(word), os.DirFS(filepath.Join(repository, word))))
		return
	}
	made := r.path(cmp.Or(specialInputs[word], word))
	if err := sample.Write(made, 4); !errors.Is(err, sample.ErrUnknownKind) {
		gputest.Must(0, cmp.Or(err, os.Rename(made, r.path(word))))
	}
}

func timesFrames(cmd *cobra.Command) bool { return cmd.Name() == "bench" || cmd.Name() == "compare" }

func cheaply(cmd *cobra.Command, args []string) (flags []string) {
	for name, value := range savings {
		if cmd.Flag(name) != nil && !strings.Contains(strings.Join(args, " "), "--vary "+name) {
			flags = append(flags, fmt.Sprintf("--%s=%s", name, value))
		}
	}
	for name, value := range shortenings {
		if slices.Contains(args, "--"+name) || name == "frames" && timesFrames(cmd) {
			flags = append(flags, fmt.Sprintf("--%s=%s", name, value))
		}
	}
	if cmd.Flag("device") != nil {
		flags = append(flags, "--device="+gputest.Options().Device)
	}
	return flags
}

// without drops the flags that start so, and their values.
func without(flag string, args []string) (rest []string) {
	for i := 0; i < len(args); i++ {
		if strings.HasPrefix(args[i], flag) {
			i++
		} else {
			rest = append(rest, args[i])
		}
	}
	return rest
}

// view waits until the window has loaded its inputs, and closes it. The viewer outlives
// a load that fails, so it may say nothing that a successful render does not.
func (r *reader) view(args []string) {
	r.display = testkit.StartDisplay(r)
	program, ended := r.command("driftview", args...), make(chan struct{})
	var said []byte
	var err error
	go func() {
		defer close(ended)
		said, err = program.CombinedOutput()
	}()
	r.until("the end", func() bool {
		select {
		case <-ended:
			return true
		default: // this fails until the title has lost its "(loading)"
			_ = r.command("xdotool", "search", "--onlyvisible", "--name", " - driftview$", "windowfocus", "key", "--window", "0", "ctrl+q").Run()
			return false
		}
	})
	asRender := slices.DeleteFunc(without("--shader-dir", args), func(word string) bool { return word == "view" })
	if err != nil {
		r.Fatalf("%v\n%s", err, said)
	}
	for _, line := range regexp.MustCompile(`(?m)^driftview: .*`).FindAll(said, -1) {
		notes, err := r.command("driftview", append([]string{"render", "-o", "out.png"}, asRender...)...).CombinedOutput()
		if err != nil || !bytes.Contains(notes, line) {
			r.Errorf("the viewer said %s", line)
		}
	}
}
