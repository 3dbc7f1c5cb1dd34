# See docs/install.md.

PREFIX ?= /usr/local

.PHONY: driftview install dist clean

driftview:
	CGO_ENABLED=1 go build ./cmd/driftview

install: driftview
	packaging/stage driftview '$(DESTDIR)$(PREFIX)'

dist:
	scripts/setup dpkg-dev xz-utils
	packaging/dist dist

clean:
	rm -rf driftview dist
