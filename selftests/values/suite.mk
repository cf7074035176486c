# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += values/evaluator values/report values/limits
ICOUNT_TESTS += values/debugger.sh values/live.sh
SLOW_ICOUNT_TESTS += values/sessions.sh values/toolchains.sh
X86_ONLY += values/toolchains.sh
values/evaluator.extra := values/made_up.c

VALUES := $(OUT)/values/programs

# These follow $(CC), so that the arm64 guest has them too.
values.gcc = $(CC)
values.clang = clang --target=$(shell $(CC) -dumpmachine) $(filter --sysroot=% -mbranch%,$(CC))
VALUE_BUILDS := gcc-O0 gcc-O2 clang-O0 clang-O2
VALUE_PROGRAMS := $(foreach name,parked spinning,$(VALUE_BUILDS:%=$(VALUES)/$(name).%))
guest: $(VALUE_PROGRAMS)

# value_build NAME, COMPILER, FLAGS
define value_build
$(VALUES)/%.$1: values/programs/%.c
	@mkdir -p $$(@D)
	$$(values.$2) -g $3 -c -o $$@.o $$(abspath $$<)
	$$(CC) $(filter -m32 -flto -O2,$3) -pthread -o $$@ $$@.o
endef

$(foreach cc,gcc clang,$(foreach level,O0 O2,\
	$(eval $(call value_build,$(cc)-$(level),$(cc),-$(level)))))

# For toolchains.sh.
$(eval $(call value_build,dwarf4,gcc,-O2 -gdwarf-4))
$(eval $(call value_build,lto,gcc,-O2 -flto))
$(eval $(call value_build,i386,gcc,-O2 -m32))
$(eval $(call value_build,split,clang,-O0 -gsplit-dwarf))
$(eval $(call value_build,split-O2,gcc,-O2 -gsplit-dwarf))
$(eval $(call value_build,framed,clang,-O2 -fno-omit-frame-pointer))
$(eval $(call value_build,gcc-g1,gcc,-O2 -g1))
$(eval $(call value_build,clang-g1,clang,-O2 -g1))

cart.gcc := g++
cart.clang := clang++
cart.types := g++ -gdwarf-4 -fdebug-types-section
$(VALUES)/cart.%: values/programs/cart.cc
	@mkdir -p $(@D)
	$($(@F)) -std=gnu++17 -g -o $@ $(abspath $<)

$(VALUES)/crates: values/programs/crates.rs
	@mkdir -p $(@D)
	MAKEFLAGS= /usr/bin/rustc -g -o $@ $<

$(VALUES)/depot: values/programs/depot.go
	$(GO_BUILD) -o $@ $<

FIXTURES += $(addprefix $(VALUES)/,$(addprefix parked.,dwarf4 lto i386 split split-O2 gcc-g1 clang-g1) \
	$(addprefix spinning.,dwarf4 i386 framed) cart.gcc cart.clang cart.types crates depot)

FUZZERS += values/fuzz_place values/fuzz_parameters
values/fuzz_place.extra := values/made_up.c
values/fuzz_parameters.extra := values/made_up.c stacks/describe.c
values/fuzz_parameters.seeds := $(VALUE_BUILDS:%=$(VALUES)/parked.%)
