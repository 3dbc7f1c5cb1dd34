package framegraph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftview/internal/gpu"
)

func addScale(g *Graph, name string, target, source Buffer, factor uint32) {
	count := source.Size() / 4
	g.Compute(Compute{
		Name: name, Shader: "selftest/scale.comp",
		Bind:   Bindings{"Source": source, "Target": target},
		Push:   gpu.Bytes([]uint32{uint32(count), factor}),
		Groups: Groups{gpu.DivCeil(count, 64)},
	})
}

func mustCompile(t rapid.TB, g *Graph) *Plan {
	t.Helper()
	plan, err := g.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// chain doubles a filled buffer through three transient ones, beside a pass that leads nowhere.
func chain(size int, output gpu.Buffer) *Graph {
	g := New()
	a, b, c := g.Buffer("a", size), g.Buffer("b", size), g.Buffer("c", size)
	g.Fill(a, 5)
	addScale(g, "a to b", b, a, 2)
	addScale(g, "dead end", g.Buffer("unread", size), a, 2)
	g.Stage("late")
	addScale(g, "b to c", c, b, 2)
	addScale(g, "c to output", g.ImportBuffer("output", output), c, 2)
	return g
}

func TestUnusedPassesAreDroppedAndDeadBuffersReused(t *testing.T) {
	plan := mustCompile(t, chain(minSharedSize, gpu.Buffer{}))
	var names []string
	for _, s := range plan.steps {
		names = append(names, s.name)
	}
	if want := []string{"clear a", "a to b", "b to c", "c to output"}; !slices.Equal(names, want) {
		t.Errorf("the passes are %q, want %q", names, want)
	}
	if a, b, c := plan.slotOf[1], plan.slotOf[2], plan.slotOf[3]; a != c || a == b {
		t.Errorf("a, b and c have the slots %d, %d and %d: only a and c should share", a, b, c)
	}
	dot := plan.Graphviz()
	for _, want := range []string{`[label="dead end", shape=box, style=dashed]`, `[label="output", style=bold]`, "resource1 -> pass1;", "pass1 -> resource2;"} {
		if !strings.Contains(dot, want) {
			t.Errorf("the drawing lacks %s:\n%s", want, dot)
		}
	}
}

func TestIndependentPassesGetNoBarrier(t *testing.T) {
	g := New()
	source := g.Uniforms("source", make([]byte, 64))
	addScale(g, "first", g.ImportBuffer("one", gpu.Buffer{}), source, 1)
	addScale(g, "second", g.ImportBuffer("two", gpu.Buffer{}), source, 1)
	steps := mustCompile(t, g).steps
	if first, second := steps[1].barrier, steps[2].barrier; first.before != gpu.CopyWrite || second.before != 0 {
		t.Errorf("the barriers are %+v and %+v, want one after the upload and then none", first, second)
	}
}

func TestMistakesNameThePassAndTheResource(t *testing.T) {
	for want, declare := range map[string]func(g *Graph, output Buffer){
		`pass "p" reads "blank" before`: func(g *Graph, output Buffer) { addScale(g, "p", output, g.Buffer("blank", 64), 1) },
		`pass "p" uses a handle`:        func(g *Graph, output Buffer) { addScale(g, "p", output, Buffer{}, 1) },
		`pass "p": selftest/scale.comp needs Source as storage buffer but is given sampled image`: func(g *Graph, output Buffer) {
			g.Compute(Compute{Name: "p", Shader: "selftest/scale.comp", Bind: Bindings{"Source": g.Image("i", gpu.RGBA8, 1, 1), "Target": output}})
		},
	} {
		g := New()
		declare(g, g.ImportBuffer("output", gpu.Buffer{}))
		if _, err := g.Compile(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func randomGraph(t *rapid.T) *Graph {
	bufferUses := []use{
		{access: gpu.ComputeRead}, {access: gpu.RasterRead}, {access: gpu.IndirectRead}, {access: gpu.CopyRead},
		{access: gpu.ComputeWrite}, {access: gpu.ComputeRead | gpu.ComputeWrite}, {access: gpu.CopyWrite},
	}
	imageUses := []use{
		{access: gpu.ComputeRead, layout: gpu.Sampled}, {access: gpu.RasterRead, layout: gpu.Sampled},
		{access: gpu.ComputeWrite, layout: gpu.Storage}, {access: gpu.ColorTarget, layout: gpu.Target},
	}
	g := New()
	output := g.ImportBuffer("output", gpu.Buffer{})
	for range 3 {
		g.Buffer("buffer", minSharedSize)
		g.Image("image", gpu.RGBA8, 8, 8)
	}
	written := map[int]bool{}
	for i := range rapid.IntRange(1, 12).Draw(t, "passes") {
		p := g.newPass(fmt.Sprint(i), nil)
		for _, id := range rapid.SliceOfNDistinct(rapid.IntRange(output.id, len(g.resources)-1), 1, 3, rapid.ID).Draw(t, "ids") {
			choices := bufferUses
			if g.resources[id].isImage {
				choices = imageUses
			}
			u := rapid.SampledFrom(choices).Draw(t, "use")
			if u.id, written[id] = id, written[id] || u.access.Writes(); written[id] {
				g.declare(p, u)
			}
		}
	}
	return g
}

// ordered tells whether barriers chain from an access in step from to one in step to.
func ordered(plan *Plan, slot, from, to int, earlier, later gpu.Access) bool {
	reached := earlier
	var waiting gpu.Access
	for i := from + 1; i <= to; i++ {
		b := plan.steps[i].barrier
		pairs := [][2]gpu.Access{{b.before, b.after}}
		for _, change := range b.transitions {
			if change.slot == slot {
				pairs = append(pairs, [2]gpu.Access{change.before, change.after})
			}
		}
		for _, pair := range pairs {
			if reached&^pair[0] == 0 || waiting&pair[0] != 0 {
				waiting |= pair[1]
			}
		}
	}
	return later&^waiting == 0
}

func TestEveryHazardHasABarrierAndLiveResourcesNeverShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan := mustCompile(t, randomGraph(t))
		for to, second := range plan.steps {
			for from, first := range plan.steps[:to] {
				for _, a := range first.uses {
					for _, b := range second.uses {
						slot := plan.slotOf[a.id]
						if slot != plan.slotOf[b.id] {
							continue
						}
						_, lastOfA := plan.lifetime(a.id)
						if firstOfB, _ := plan.lifetime(b.id); a.id != b.id && lastOfA >= firstOfB {
							t.Fatalf("resources %d and %d share a slot while both are alive", a.id, b.id)
						}
						hazard := a.access.Writes() || b.access.Writes() || a.layout != b.layout
						if hazard && !ordered(plan, slot, from, to, a.access, b.access) {
							t.Fatalf("nothing orders %+v in pass %s after %+v in pass %s", b, second.name, a, first.name)
						}
					}
				}
			}
		}
	})
}
