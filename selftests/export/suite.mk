# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += export/cli.sh export/viewers.sh

# Makes the input of the tests of the page.
TOOLS += export/record_scene
host: $(OUT)/export/record_scene $(OUT)/export/node_modules

$(OUT)/export/node_modules: export/package.json export/package-lock.json
	command -v npm >/dev/null || ./install npm
	mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --silent --ignore-scripts --no-audit --no-fund
	touch $@

$(OUT)/asan/ctl/export/html.o: $(wildcard $(CTL)/export/page/*)

# How long a page of a million captures takes to open.
time-page: $(OUT)/recording/record_world $(OUT)/export/node_modules $(CTL)/sampctl
	$< $(OUT)/export/million.data 200 0 30 26000 >/dev/null
	$(CTL)/sampctl export $(OUT)/export/million.data -o $(OUT)/export/million.html
	NODE_PATH=$(OUT)/export/node_modules node export/time_page.js $(OUT)/export/million.html
.PHONY: time-page
