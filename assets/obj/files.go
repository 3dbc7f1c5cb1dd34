package obj

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// locate finds a file that was named on another machine: as it is written, and
// then by ever shorter tails of its path within dir, whatever their case.
func locate(dir, name string) (_ string, found bool) {
	name = path.Clean(strings.ReplaceAll(strings.Trim(name, `"`), `\`, "/"))
	written := filepath.FromSlash(name)
	if !filepath.IsAbs(written) {
		written = filepath.Join(dir, written)
	}
	if _, err := os.Stat(written); err == nil {
		return written, true
	}
	for parts := strings.Split(name, "/"); len(parts) > 0; parts = parts[1:] {
		if match, found := descend(filepath.Clean(dir), parts); found {
			return match, true
		}
	}
	return written, false
}

func descend(at string, parts []string) (_ string, found bool) {
	for _, part := range parts {
		if part != ".." {
			entries, _ := os.ReadDir(at) // a folder that cannot be read has no match
			i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), part) })
			if i < 0 {
				return "", false
			}
			part = entries[i].Name()
		}
		at = filepath.Join(at, part)
	}
	return at, true
}
