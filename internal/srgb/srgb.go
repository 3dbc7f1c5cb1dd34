// Package srgb converts one channel between linear light and sRGB's encoding.
package srgb

import "math"

// The curve is a line up to knee, in linear light, and a power above it.
const knee, slope, offset, gamma = 0.0031308, 12.92, 0.055, 2.4

// Decode gives linear light.
func Decode(encoded float32) float32 {
	if encoded <= knee*slope {
		return encoded / slope
	}
	return float32(math.Pow((float64(encoded)+offset)/(1+offset), gamma))
}

// Encode gives the encoded value, and how fast that changes with linear there.
func Encode(linear float32) (encoded, derivative float32) {
	if linear <= knee {
		return linear * slope, slope
	}
	power := (1 + offset) * float32(math.Pow(float64(linear), 1/gamma))
	return power - offset, power / (gamma * linear)
}
