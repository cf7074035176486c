#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Loads each export in a real viewer. The tests are in the scripts named here.
set -eu

here=$(dirname "$0")
export BUILD_DIR=$here/../../build/selftests
export NODE_PATH=$BUILD_DIR/export/node_modules
exec node --require "$here/formats.js" --require "$here/page_logic.js" \
	--require "$here/page_recordings.js" "$here/page.js"
