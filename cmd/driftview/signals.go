package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"driftview/internal/wholefile"
)

// stopSignals are the requests to stop, and what is said of each.
var stopSignals = map[os.Signal]string{
	syscall.SIGINT:  "interrupted",
	syscall.SIGTERM: "stopped by SIGTERM",
	syscall.SIGHUP:  "stopped by SIGHUP",
}

// handleSignals makes a request to stop take effect at once, even in the middle
// of a frame, and leave no unfinished file behind.
func handleSignals(stderr io.Writer) {
	// A closed pipe is then an error of the write, and is reported like any other.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	requests := make(chan os.Signal, 1)
	for request := range stopSignals {
		if !signal.Ignored(request) { // as under nohup
			signal.Notify(requests, request)
		}
	}
	go func() {
		request := <-requests
		wholefile.Abandon()
		fmt.Fprintln(stderr, "driftview:", stopSignals[request])
		// A shell leaves its loop only if the program has died of the signal.
		signal.Reset(request)
		_ = syscall.Kill(os.Getpid(), request.(syscall.Signal)) // a process may always signal itself
	}()
}
