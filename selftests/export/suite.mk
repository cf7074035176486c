# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += export/flight export/doctor_checks export/cli.sh export/viewers.sh export/top_keys.sh
ICOUNT_TESTS += export/top.sh export/doctor.sh
X86_ONLY += export/top.sh
export/flight.extra := export/world.c

TOOLS += export/record_world
export/record_world.extra := export/world.c
host: $(OUT)/export/record_world $(OUT)/export/top_replay $(OUT)/export/node_modules

$(OUT)/export/top_replay: $(OUT)/asan/export/top_replay.o $(OUT)/asan/shared.a
	@mkdir -p $(@D)
	$(ASAN_CC) -o $@ $^ $(LDLIBS)

$(OUT)/export/node_modules: export/package.json export/package-lock.json
	command -v npm >/dev/null || ./install npm
	mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --silent --ignore-scripts --no-audit --no-fund
	touch $@

$(OUT)/asan/ctl/export/html.o: $(wildcard $(CTL)/export/page/*)
