# SPDX-License-Identifier: GPL-2.0
VIEWS_TESTS := $(addprefix views/,recording counting chains summary output diff)
HOST_TESTS += $(VIEWS_TESTS) views/released.sh
$(foreach test,$(VIEWS_TESTS),$(eval $(test).extra := views/builder.c))

TOOLS += bench/report_bench
bench/report_bench.extra := views/builder.c

FUZZERS += views/fuzz_recording
