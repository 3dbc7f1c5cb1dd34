package lighting

import (
	"iter"
	"math/bits"

	"driftview/spirv"
)

// Table is the slabs' masks for one view, on the CPU.
type Table struct {
	grid  grid
	masks []uint32
}

func newTable(g grid) *Table { return &Table{grid: g, masks: make([]uint32, g.slabs()*int(g.Words))} }

// Cell is a place in a mode's grid. A mode that does not divide an axis has only 0 there.
type Cell struct{ Column, Row, Slice int }

// Cells visits every cell.
func (t *Table) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		columns, rows := max(int(t.grid.Columns), 1), max(int(t.grid.Rows), 1)
		for i := range columns * rows * max(int(t.grid.Slices), 1) {
			if !yield(Cell{i % columns, i / columns % rows, i / (columns * rows)}) {
				return
			}
		}
	}
}

// words visits the cell's mask.
func (t *Table) words(cell Cell) iter.Seq2[int, uint32] {
	slabs := [spirv.LightViewSlabs]int{0, 1, 2}
	if t.grid.Columns > 0 {
		slabs[0], slabs[1] = t.grid.columnSlab(cell.Column), t.grid.rowSlab(cell.Row)
	}
	if t.grid.Slices > 0 {
		slabs[2] = t.grid.sliceSlab(cell.Slice)
	}
	return func(yield func(int, uint32) bool) {
		count := int(t.grid.Words)
		for i := range count {
			if !yield(i, t.masks[slabs[0]*count+i]&t.masks[slabs[1]*count+i]&t.masks[slabs[2]*count+i]) {
				return
			}
		}
	}
}

// List returns the ids of the cell's lights in order.
func (t *Table) List(cell Cell) (ids []int) {
	for i, word := range t.words(cell) {
		for ; word != 0; word &= word - 1 {
			ids = append(ids, 32*i+bits.TrailingZeros32(word))
		}
	}
	return ids
}

// Occupancy sums up the lists of a mode.
type Occupancy struct {
	// Lists counts the cells or tiles, and Occupied those that have a light.
	Lists    int `json:"lists"`
	Occupied int `json:"occupied_lists"`
	// Entries counts the pairs of a list and a light in it.
	Entries int `json:"entries"`
	Longest int `json:"longest_list"`
	// Overflowed counts the tiles whose lights did not fit.
	Overflowed int `json:"overflowed_tiles"`
	// Bytes is the GPU memory that the lists take.
	Bytes int `json:"list_bytes"`
}

// Occupancy measures the table.
func (t *Table) Occupancy() Occupancy {
	o := Occupancy{Bytes: t.grid.maskBytes() + t.grid.tileBytes()}
	for cell := range t.Cells() {
		length := 0
		for _, word := range t.words(cell) {
			length += bits.OnesCount32(word)
		}
		o.Lists, o.Occupied = o.Lists+1, o.Occupied+min(length, 1)
		o.Entries, o.Longest = o.Entries+length, max(o.Longest, length)
		if t.grid.Mode == spirv.LightModeTiled && length > int(t.grid.TileCapacity) {
			o.Overflowed++
		}
	}
	return o
}
