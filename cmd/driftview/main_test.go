package main

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"driftview/internal/gpu"
	"driftview/internal/gpu/gputest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"driftview": main}) }

// The scripts in testdata run the real program. They have these commands besides testscript's own:
//
//	draw ARGS...              driftview succeeds, on the test device with validation
//	status N ARGS...          driftview exits with N and says one line
//	shell N COMMAND           the same for a command of sh
//	size FILE W H             the picture has this size
//	pixel FILE X Y R G B A    the pixel has this colour, give or take one
//	part FILE X Y OTHER       all of OTHER stands in FILE at X, Y
//	truncate FILE N OUT       OUT is the first N bytes of FILE
//
// $DATA is the outside data, if the condition [data] holds, and $TESTDATA is the scripts' folder.
func TestScripts(t *testing.T) {
	data := os.Getenv("DRIFTVIEW_TEST_DATA")
	if data != "" {
		data = gputest.Must(filepath.Abs(data))
	}
	// lavapipe 26 keeps its memory in a file, and so cannot run under a limit on their size.
	adapter := gputest.Must(gpu.Choose(gputest.Must(gpu.Adapters()), gputest.Options().Device))
	conditions := map[string]bool{"data": data != "", "driver-uses-files": adapter.Kind == gpu.Software && adapter.LoopLimit == 0}
	cache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, variable := range os.Environ() {
				if strings.HasPrefix(variable, "VK_") || strings.HasPrefix(variable, "LP_") || strings.HasPrefix(variable, "LD_") {
					env.Vars = append(env.Vars, variable)
				}
			}
			env.Vars = append(env.Vars, "XDG_CACHE_HOME="+cache, "DATA="+data, "TESTDATA="+gputest.Must(filepath.Abs("testdata")), "DEVICE=--device="+gputest.Options().Device)
			return nil
		},
		Condition: func(name string) (bool, error) { return conditions[name], nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": checkStatus, "shell": checkShell, "size": checkSize, "pixel": checkPixel, "part": checkPart,
			"draw": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Exec("driftview", append(args, "--validate", ts.Getenv("DEVICE"))...))
			},
			"truncate": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(ts.ReadFile(args[0])[:numbers(args[1:2])[0]]), 0o600))
			},
		},
	})
}

func numbers(words []string) (values []int) {
	for _, word := range words {
		values = append(values, gputest.Must(strconv.Atoi(word)))
	}
	return values
}

func readPicture(ts *testscript.TestScript, name string) image.Image {
	picture, err := png.Decode(strings.NewReader(ts.ReadFile(name)))
	ts.Check(err)
	return picture
}

func checkStatus(ts *testscript.TestScript, _ bool, args []string) {
	checkFailure(ts, ts.Exec("driftview", args[1:]...), args[0])
}

func checkShell(ts *testscript.TestScript, _ bool, args []string) {
	checkFailure(ts, ts.Exec("sh", "-c", args[1]), args[0])
}

func checkFailure(ts *testscript.TestScript, err error, status string) {
	if fmt.Sprint(err) != "exit status "+status {
		ts.Fatalf("got %v, want exit status %s", err, status)
	}
	if said := ts.ReadFile("stderr"); strings.Count(said, "\n") != 1 || !strings.HasPrefix(said, "driftview: ") || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want one line on stderr and nothing on stdout")
	}
}

func checkSize(ts *testscript.TestScript, _ bool, args []string) {
	if got, want := readPicture(ts, args[0]).Bounds().Size(), numbers(args[1:]); got != image.Pt(want[0], want[1]) {
		ts.Fatalf("the size is %v", got)
	}
}

func checkPixel(ts *testscript.TestScript, negated bool, args []string) {
	n := numbers(args[1:])
	r, g, b, a := readPicture(ts, args[0]).At(n[0], n[1]).RGBA()
	matches := true
	for channel, got := range []uint32{r, g, b, a} {
		matches = matches && math.Abs(float64(got>>8)-float64(n[2+channel])) <= 1
	}
	if matches == negated {
		ts.Fatalf("the pixel is %d %d %d %d", r>>8, g>>8, b>>8, a>>8)
	}
}

func checkPart(ts *testscript.TestScript, _ bool, args []string) {
	whole, at, part := readPicture(ts, args[0]), numbers(args[1:3]), readPicture(ts, args[3])
	for y := range part.Bounds().Dy() {
		for x := range part.Bounds().Dx() {
			if got, want := whole.At(at[0]+x, at[1]+y), part.At(x, y); got != want {
				ts.Fatalf("pixel (%d, %d) of the part is %v, want %v", x, y, got, want)
			}
		}
	}
}
