package app

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"
)

// Shard is one of several runs that share a sequence. The zero value takes all of it.
type Shard struct {
	// Number counts from 1 to Count.
	Number, Count int
}

var shardSyntax = syntax[Shard]{"I/N", func(text string) (Shard, error) {
	n, err := list(text, "/", 2, integer("", 1, maxSequence))
	if err != nil || n[0] > n[1] {
		return Shard{}, errors.New("want I/N with I from 1 to N, such as 2/8")
	}
	return Shard{n[0], n[1]}, nil
}, func(s Shard) string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Number, s.Count)
}}

// Flags defines the flag that sets the shard.
func (s *Shard) Flags(f *pflag.FlagSet) {
	f.Var(shardSyntax.into(s), "shard", "draw every Nth picture from the Ith on, so that runs 1/N to N/N share a sequence")
}

// takes deals the pictures out in turn, so that a slow stretch of a path falls on all shards alike.
func (s Shard) takes(position int) bool { return s.Count == 0 || position%s.Count == s.Number-1 }
