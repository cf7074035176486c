# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += unwind/toolchains.sh
ICOUNT_TESTS += unwind/live.sh
SLOW_TESTS += unwind/real_programs.sh
X86_ONLY += unwind/live.sh unwind/real_programs.sh

FUZZERS += unwind/fuzz_unwind
unwind/fuzz_unwind.extra := stacks/describe.c
$(OUT)/unwind/fuzz_unwind: | $(addprefix $(OUT)/stacks/programs/,chain.static chain.musl-static \
	chain.32 gopher.stripped)
