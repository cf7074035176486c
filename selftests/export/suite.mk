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
