// Command gen compiles the shader folders that are stale, of those named or of all.
package main

import (
	"flag"
	"log"

	"driftview/spirv/internal/build"
)

func main() {
	var tree build.Tree
	flag.StringVar(&tree.Sources, "sources", "shaders/glsl", "folder of shader folders")
	flag.StringVar(&tree.Out, "out", "spirv", "folder of the spirv package")
	flag.Parse()
	log.SetFlags(0)
	if err := tree.Refresh(flag.Args()); err != nil {
		log.Fatal(err)
	}
}
