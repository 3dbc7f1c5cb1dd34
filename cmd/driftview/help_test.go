package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func printed(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := run(args, &stdout, &stderr); status != 0 {
		t.Fatalf("%q: status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func TestVersion(t *testing.T) {
	if got := printed(t, "--version"); !strings.HasPrefix(got, "driftview "+release) || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestCompletion(t *testing.T) {
	// The last word is cobra's directive: 0 lets the shell offer files, and 4 does not.
	for line, want := range map[string]string{
		"ren":                           "render :0",
		"render a.glb --tonemap ":       "neutral aces none :4",
		"a.glb --tonemap=a":             "aces :4",
		"--lighting-m":                  "--lighting-mode :4",
		"--up ":                         "+X +Y +Z -X -Y -Z :4",
		"render --env ":                 "studio none :0",
		"render --camera-index ":        "all none :4",
		"render --resolution ":          ":4",
		"render -o ":                    ":0",
		"render --no-background ":       ":0",
		"info builtin:a":                "builtin:atrium :0",
		"info b":                        ":0",
		"compare a.glb --modes tiled,c": "tiled,clustered :6",
	} {
		got := printed(t, append([]string{"__completeNoDesc"}, strings.Split(line, " ")...)...)
		if !slices.Equal(strings.Fields(got), strings.Fields(want)) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestManPagesHaveEveryFlagAndExamples(t *testing.T) {
	for _, cmd := range documented(rootCommand(io.Discard, io.Discard)) {
		page := strings.ReplaceAll(manPage(cmd), `\-`, "-")
		if !strings.Contains(page, ".SH EXAMPLES\n\\&driftview") || !strings.Contains(page, ".SH SYNOPSIS") {
			t.Errorf("%s lacks examples or a synopsis", pageName(cmd))
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			entry := "--" + flag.Name
			if flag.Shorthand != "" {
				entry = "-" + flag.Shorthand + ", " + entry
			}
			if flag.Name != "help" && !strings.Contains(page, ".TP\n\\fB\\&"+entry) {
				t.Errorf("%s lacks %s", pageName(cmd), entry)
			}
		})
	}
}

func TestRoffKeepsTextAsText(t *testing.T) {
	if got, want := roff(".a\n.so b\n\n'c\\n"), "\\&.a\n\\&.so b\n.PP\n\\&\\(aqc\\en"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
