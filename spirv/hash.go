package spirv

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
)

// Hash identifies the compiled shaders. It is the SHA-256 of the listing that
// `sha256sum */*.spv` prints in this folder, in the C locale.
func Hash() string {
	listing := sha256.New()
	names, _ := fs.Glob(compiled, "*/*.spv") // the pattern is valid
	for _, name := range names {
		code, _ := compiled.ReadFile(name) // it is embedded
		fmt.Fprintf(listing, "%x  %s\n", sha256.Sum256(code), name)
	}
	return hex.EncodeToString(listing.Sum(nil))
}
