package pngenc

// These functions treat a uint64 as eight separate bytes.

const highBits = 0x8080808080808080

// subtract returns a − b modulo 256.
func subtract(a, b uint64) uint64 {
	return ((a | highBits) - (b &^ highBits)) ^ ((a ^ ^b) & highBits)
}

// average returns (a + b)/2, rounded down.
func average(a, b uint64) uint64 {
	return a&b + (a^b)>>1&^highBits
}

// less returns 0xff where a < b, and zero elsewhere.
func less(a, b uint64) uint64 {
	return average(^a, b) & highBits >> 7 * 0xff
}

// pick returns a where mask is set, and b elsewhere.
func pick(mask, a, b uint64) uint64 {
	return b ^ (a^b)&mask
}

// distance returns |a − b|.
func distance(a, b uint64) uint64 {
	swap := (a ^ b) & less(a, b)
	return (a ^ swap) - (b ^ swap)
}

func sumOfBytes(a uint64) int {
	const evenBytes = 0x00ff00ff00ff00ff
	return int((a&evenBytes + a>>8&evenBytes) * 0x0001000100010001 >> 48)
}

// paeth returns whichever neighbour is nearest to left + up − corner, preferring
// them in that order.
func paeth(left, up, corner uint64) uint64 {
	if left == corner {
		return up // the usual case in a background
	}
	leftError, upError := distance(up, corner), distance(left, corner)
	upWins := less(upError, leftError)
	least, most := pick(upWins, upError, leftError), pick(upWins, leftError, upError)
	// The corner can win only if it lies between the others. Its error is then
	// the difference of theirs.
	between := less(left, corner) ^ less(up, corner)
	return pick(between&less(most-least, least), corner, pick(upWins, up, left))
}
