package main

import "runtime/debug"

// release is also the version of the packages.
const release = "0.1.0"

// version adds the commit, where the build recorded one.
func version() string {
	settings := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			settings[setting.Key] = setting.Value
		}
	}
	commit := settings["vcs.revision"]
	switch {
	case commit == "":
		return release
	case settings["vcs.modified"] == "true":
		return release + " (commit " + commit[:12] + ", modified)"
	}
	return release + " (commit " + commit[:12] + ")"
}
