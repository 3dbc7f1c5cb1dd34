// Package radix sorts 32-bit keys on the GPU, stably.
//
// It goes through the keys' four bytes from the least significant, with three
// dispatches for each: count the digits in every block of keys, sum those counts
// over the blocks, and move every key to its place. No workgroup waits for
// another, and the result does not depend on the size of a subgroup.
package radix

import (
	"driftview/internal/framegraph"
	"driftview/internal/gpu"
	"driftview/spirv"
)

// Omitted is the key of an item that is left out of the result.
const Omitted = spirv.SortOmitted

// Sort adds the passes that order the first count keys, which they overwrite.
// Indices gets the keys' places in ascending order of key, and the first word of
// kept says how many are not [Omitted].
func Sort(g *framegraph.Graph, keys framegraph.Buffer, count int) (indices, kept framegraph.Buffer) {
	blocks := max(gpu.DivCeil(count, spirv.SortBlockSize), 1)
	counts := g.Buffer("digit counts", 4*spirv.SortDigits*blocks)
	totals := g.Buffer("digit totals", 4*spirv.SortDigits)
	spareKeys, spareIndices := g.Buffer("spare keys", 4*count), g.Buffer("spare indices", 4*count)
	indices, kept = g.Buffer("sorted indices", 4*count), g.Uniforms("key count", gpu.Bytes([]uint32{uint32(count)}))

	for shift := 0; shift < 32; shift += spirv.SortDigitBits {
		pass := &spirv.SortPass{Shift: uint32(shift), Blocks: uint32(blocks)}
		readKeys := framegraph.Use{Buffer: keys, Access: gpu.ComputeRead, Address: &pass.KeysIn}
		moves := []framegraph.Use{
			readKeys,
			{Buffer: spareKeys, Access: gpu.ComputeWrite, Address: &pass.KeysOut},
			{Buffer: spareIndices, Access: gpu.ComputeWrite, Address: &pass.ValuesOut},
		}
		if shift > 0 {
			moves = append(moves, framegraph.Use{Buffer: indices, Access: gpu.ComputeRead, Address: &pass.ValuesIn})
		}
		moved := g.Buffer("sorted count", 4)
		add := func(step string, groups int, bind framegraph.Bindings, uses ...framegraph.Use) {
			g.Compute(framegraph.Compute{
				Name: "radix " + step, Shader: "sort/" + step + ".comp",
				Bind: bind, Push: gpu.BytesOf(pass), Uses: uses, Groups: framegraph.Groups{groups},
			})
		}
		add("count", blocks, framegraph.Bindings{"Kept": kept, "Counts": counts}, readKeys)
		add("scan", spirv.SortDigits, framegraph.Bindings{"Counts": counts, "Totals": totals})
		add("move", blocks, framegraph.Bindings{"Kept": kept, "Counts": counts, "Totals": totals, "Moved": moved}, moves...)
		keys, spareKeys, indices, spareIndices, kept = spareKeys, keys, spareIndices, indices, moved
	}
	return indices, kept
}
