# SPDX-License-Identifier: GPL-2.0

DEB_DIR ?= build/deb

# It needs dpkg-dev, but no root or headers.
deb: sampctl
	+packaging/deb/build "$(DEB_DIR)"

test-install:
	$(call need,,bubblewrap dpkg-dev git lsb-release man-db patch)
	@selftests/packaging/run

.PHONY: deb test-install
