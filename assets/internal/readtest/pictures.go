package readtest

import (
	"math/big"
	"slices"
)

// FlatWebP is a lossless WebP of one colour, which takes the same few bytes at any size.
func FlatWebP(width, height int, red byte) []byte {
	var stream big.Int
	at := uint(0)
	put := func(value int, bits uint) {
		stream.Or(&stream, new(big.Int).Lsh(big.NewInt(int64(value)), at))
		at += bits
	}
	put(0x2f, 8)
	put(width-1, 14)
	put(height-1, 14)
	put(0, 7)                                              // version 0, with no alpha, transform, cache or groups of codes
	for _, symbol := range []int{0, int(red), 0, 255, 0} { // green, red, blue, alpha and distance
		put(0b101, 3) // a code of one symbol, which takes no bits
		put(symbol, 8)
	}
	body := stream.FillBytes(make([]byte, 16))
	slices.Reverse(body)
	return append([]byte("RIFF\x1c\x00\x00\x00WEBPVP8L\x10\x00\x00\x00"), body...)
}
