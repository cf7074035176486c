# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += symbols/naming.sh symbols/hostile.sh symbols/kernel symbols/lazy_units
HOST_TESTS += symbols/crowd symbols/jobs symbols/hard.sh symbols/go.sh
HOST_TESTS += symbols/radix_sort symbols/helper_process
GUEST_TESTS += symbols/module_names
SLOW_TESTS += symbols/kernel_lines.sh symbols/sick.sh
X86_ONLY += symbols/kernel_lines.sh
symbols/crowd.extra := stacks/describe.c stacks/traced.c
symbols/kernel.extra := stacks/describe.c

FUZZERS += symbols/fuzz_perfmap symbols/fuzz_elf symbols/fuzz_split
symbols/fuzz_perfmap.seeds := stacks/programs/perf.map
symbols/fuzz_elf.extra := stacks/describe.c
symbols/fuzz_elf.seeds := $(addprefix $(OUT)/stacks/programs/chain.,bfd clang 32 no-cfi)
symbols/fuzz_split.seeds := $(addprefix $(OUT)/stacks/programs/split.,dwo dwp)
$(OUT)/symbols/fuzz_split: | $(OUT)/stacks/programs/split

# Compares with gdb, and tries the newest toolchains, which it downloads.
names: $(OUT)/stacks/inspect $(OUT)/stacks/lookup fixtures
	symbols/compare.sh
.PHONY: names
