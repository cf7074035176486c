# SPDX-License-Identifier: GPL-2.0
# The programs of "make test-incidents". The quick cases need only the workloads.
GUEST_TESTS += incidents/quick.sh
INCIDENTS := $(OUT)/incidents/programs

incident-programs: $(addprefix $(OUT)/,$(filter incidents/% kmod/warehouse/% machine/% \
	waits/workloads/deadlock,$(WORKLOADS))) \
	$(addprefix $(INCIDENTS)/,Bank.class booking depot kiosk office quotes)
.PHONY: incident-programs

$(INCIDENTS):
	mkdir -p $@

$(INCIDENTS)/Bank.class: incidents/programs/Bank.java | $(INCIDENTS)
	/usr/bin/javac -d $(@D) $<

$(INCIDENTS)/booking: incidents/programs/booking.c | $(INCIDENTS)
	$(CC) $(WORKLOAD_FLAGS) -o $@ $(abspath $<) -lsqlite3

$(INCIDENTS)/depot: incidents/programs/depot.rs | $(INCIDENTS)
	MAKEFLAGS= /usr/bin/rustc -O -g -o $@ $<

$(INCIDENTS)/kiosk: incidents/programs/kiosk.go | $(INCIDENTS)
	$(GO_BUILD) -o $@ $<

$(INCIDENTS)/office: incidents/programs/office.cc | $(INCIDENTS)
	$(CXX) -O2 -g -std=c++17 -Wall -pthread -o $@ $(abspath $<)

$(INCIDENTS)/quotes: incidents/programs/quotes.c | $(INCIDENTS)
	$(CC) $(WORKLOAD_FLAGS) -m32 -idirafter /usr/include/x86_64-linux-gnu -o $@ $(abspath $<)
