# SPDX-License-Identifier: GPL-2.0
#
# Builds the tests under ../build/selftests. Each suite's suite.mk adds to these
# lists. A name is SUITE/NAME, and stands for the script SUITE/NAME if it ends
# in .sh, else for the program made from SUITE/NAME.c and $(SUITE/NAME.extra).
HOST_TESTS := # Run on this machine, under ASan and UBSan.
GUEST_TESTS := # Run in a guest with two CPUs.
ICOUNT_TESTS := # Run in a guest whose clock counts instructions.
SLOW_TESTS := # As GUEST_TESTS, but left out of "make test".
SLOW_ICOUNT_TESTS := # As ICOUNT_TESTS, but left out of "make test".
MANY_CPU_TESTS := # Run in a guest with eight CPUs, and left out of "make test".
MANY_CPU_ICOUNT_TESTS := # The same, with a clock that counts instructions.
DEBUG_TESTS := # As GUEST_TESTS, but only on the debug kernel.
FINAL_TESTS := # As GUEST_TESTS, but last, as they lock the guest down; not on debug.
X86_ONLY := # Those of the above that the arm64 guest lacks the programs for.
TOOLS := # Programs that guest scripts call, linked like the tests.
FUZZERS := # libFuzzer targets.
FIXTURES := # Files under $(OUT) that the suite has its own rules for.

# Programs that use nothing of sampctl; most are there to be sampled.
WORKLOADS := $(basename $(wildcard */workloads/*.c */*/workloads/*.c))
WORKLOAD_FLAGS = -O2 -g -std=gnu11 -Wall -Wextra -pthread -D_GNU_SOURCE -I. -Ilib

CTL := ../ctl
OUT := ../build/selftests
KSELFTEST := $(shell vm/linux-tools)/tools/testing/selftests

include $(CTL)/flags.mk
override CPPFLAGS += -I. -isystem $(KSELFTEST) \
	-DSOURCE_DIR='"$(CURDIR)"' -DBUILD_DIR='"$(abspath $(OUT))"'

SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
CTL_STEMS := $(patsubst $(CTL)/%.c,%,$(wildcard $(CTL)/*/*.c $(CTL)/*/*/*.c))
LIB_STEMS := $(basename $(wildcard lib/*.c))

all: host guest

include $(wildcard */suite.mk */*/suite.mk)

programs = $(addprefix $(OUT)/,$(filter-out %.sh,$1))
HOST_PROGRAMS := $(call programs,$(HOST_TESTS))
GUEST_PROGRAMS := $(call programs,$(sort $(GUEST_TESTS) $(ICOUNT_TESTS) \
	$(SLOW_TESTS) $(SLOW_ICOUNT_TESTS) $(MANY_CPU_TESTS) \
	$(MANY_CPU_ICOUNT_TESTS) $(DEBUG_TESTS) $(FINAL_TESTS) $(TOOLS)))

host: $(HOST_PROGRAMS) $(OUT)/bin/sampctl fixtures
guest: $(GUEST_PROGRAMS) fixtures
fixtures: workloads $(FIXTURES)
workloads: $(call programs,$(WORKLOADS))
fuzzers: $(call programs,$(FUZZERS))

# "make print-HOST_TESTS" tells the scripts what a list holds.
print-%:
	$(info $($*))@:

# flavour NAME, COMPILER: objects under $(OUT)/NAME, of sampctl and of the tests
define flavour
$(OUT)/$1/ctl/%.o: $(CTL)/%.c
	@mkdir -p $$(@D)
	$2 $$(CPPFLAGS) -c -o $$@ $$<
$(OUT)/$1/%.o: %.c
	@mkdir -p $$(@D)
	$2 $$(CPPFLAGS) -c -o $$@ $$<
$(OUT)/$1/shared.a: $(LIB_STEMS:%=$(OUT)/$1/%.o)
endef

PLAIN_CC = $(CC) $(CFLAGS)
ASAN_CC = $(CC) $(CFLAGS) $(SANITIZE)
FUZZ_CC = clang $(CFLAGS) $(SANITIZE) -fsanitize=fuzzer-no-link

$(eval $(call flavour,plain,$$(PLAIN_CC)))
$(eval $(call flavour,asan,$$(ASAN_CC)))
$(eval $(call flavour,libfuzzer,$$(FUZZ_CC)))

$(OUT)/plain/shared.a: $(CTL)/sampctl
$(OUT)/plain/shared.a: BUILT := $(CTL_STEMS:%=$(CTL)/%.o)
$(OUT)/asan/shared.a: $(CTL_STEMS:%=$(OUT)/asan/ctl/%.o)
$(OUT)/libfuzzer/shared.a: $(CTL_STEMS:%=$(OUT)/libfuzzer/ctl/%.o)

$(CTL)/sampctl: FORCE
	$(MAKE) -C $(CTL)

%.a:
	$(RM) $@
	$(AR) rcT $@ $(filter %.o,$^) $(BUILT)

$(OUT)/bin/sampctl: $(OUT)/asan/ctl/main.o $(OUT)/asan/shared.a
	@mkdir -p $(@D)
	$(ASAN_CC) -o $@ $^ $(LDLIBS)

# inputs FLAVOUR, NAME
inputs = $(patsubst %,$(OUT)/$1/%.o,$2 $(basename $($2.extra))) $(OUT)/$1/shared.a

.SECONDEXPANSION:
$(HOST_PROGRAMS): $(OUT)/%: $$(call inputs,asan,$$*)
	@mkdir -p $(@D)
	$(ASAN_CC) -o $@ $^ $(LDLIBS)

$(GUEST_PROGRAMS): $(OUT)/%: $$(call inputs,plain,$$*)
	@mkdir -p $(@D)
	$(PLAIN_CC) -o $@ $^ $(LDLIBS)

$(call programs,$(FUZZERS)): $(OUT)/%: $$(call inputs,libfuzzer,$$*)
	@mkdir -p $(@D)
	$(FUZZ_CC) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(call programs,$(WORKLOADS)): $(OUT)/%: %.c
	@mkdir -p $(@D)
	$(CC) $(WORKLOAD_FLAGS) -MMD -MP -o $@ $(abspath $<) -lm

.PHONY: all host guest fixtures workloads fuzzers FORCE
-include $(shell find $(OUT) -name '*.d' 2>/dev/null)
