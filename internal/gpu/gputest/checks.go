package gputest

import (
	"errors"
	"flag"
	"strconv"
)

// FewerChecks makes rapid try each property count times from a fixed seed, unless
// its flags say otherwise, since every try runs on a device. It is for TestMain.
func FewerChecks(count int) {
	if err := errors.Join(flag.Set("rapid.checks", strconv.Itoa(count)), flag.Set("rapid.seed", "1")); err != nil {
		panic(err)
	}
}
