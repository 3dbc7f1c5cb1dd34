// Command gen compiles the shader folders that are stale, or those that are named.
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
	if err := run(tree, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(tree build.Tree, folders []string) (err error) {
	if len(folders) == 0 {
		if folders, err = tree.Folders(); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		stale, err := tree.Stale(folder)
		if err == nil && stale {
			log.Println("compiling", folder)
			err = tree.Build(folder)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
