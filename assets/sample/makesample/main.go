// Command makesample writes a file of package sample.
package main

import (
	"log"
	"os"
	"strconv"

	"driftview/assets/sample"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: makesample FILE COUNT")
	}
	count, err := strconv.Atoi(os.Args[2])
	if err != nil || count < 1 {
		log.Fatalf("makesample: the count %q is not a whole number above 0", os.Args[2])
	}
	if err := sample.Write(os.Args[1], count); err != nil {
		log.Fatal("makesample: ", err)
	}
}
