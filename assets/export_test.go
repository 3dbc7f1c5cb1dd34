package assets

// Decode reads a file that is already in memory.
var Decode = decode
