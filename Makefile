# SPDX-License-Identifier: GPL-2.0
KDIR ?= /lib/modules/$(shell uname -r)/build
MATRIX ?= 6.1 6.12 6.12-rt newest arm64 arm64-newest clang

all: module sampctl

module:
	@test -e $(KDIR)/Makefile || { echo "No kernel headers in $(KDIR):" \
		"install linux-headers-$$(uname -r), or set KDIR." >&2; false; }
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

sampctl:
	$(MAKE) -C ctl

clean:
	$(MAKE) -C ctl clean
	$(RM) -r build
	$(RM) *.ko *.o .*.o *.mod *.mod.c .*.cmd Module.symvers modules.order
	find kmod \( -name '*.o' -o -name '.*.cmd' \) -delete

# The targets below install the Debian packages that they need, and load the
# module only in QEMU guests. docs/testing.md describes them.
need = @selftests/install $(sort $(foreach list,packages $1,$(file < selftests/$(list))) $2)
SUITE_PACKAGES := $(patsubst selftests/%,%,$(filter-out %/bench/packages,\
	$(wildcard selftests/*/packages selftests/*/*/packages)))
KERNEL_BUILD_PACKAGES := bc bison flex libssl-dev

# The clock counts instructions, or the sampler's cost would be the emulator's.
demo:
	$(call need)
	@$(MAKE) -s -C selftests ../build/selftests/demo/shop
	@selftests/vm/run --icount -- selftests/demo/run

test:
	$(call need,$(SUITE_PACKAGES))
	@selftests/check host 6.1 6.12

test-debug:
	$(call need,$(SUITE_PACKAGES),$(KERNEL_BUILD_PACKAGES))
	@SLOW=1 selftests/check debug

test-matrix:
	$(call need,$(SUITE_PACKAGES),$(KERNEL_BUILD_PACKAGES) clang-19 lld-19 llvm-19 \
		bubblewrap gcc-12-aarch64-linux-gnu qemu-system-arm)
	@selftests/lint/exports $(MATRIX)
	@SLOW=1 selftests/check $(MATRIX)

# KERNELS, TESTS and DEBUG_INFO=1 choose what runs: see selftests/incidents/run.
test-incidents:
	$(call need,incidents/packages incidents/more-packages,bubblewrap)
	@selftests/incidents/run

stress:
	$(call need,,stress-ng)
	@selftests/stress/run

fuzz:
	$(call need,$(SUITE_PACKAGES),clang libclang-rt-dev)
	@selftests/fuzz/run

# BENCH chooses rows and options: "selftests/bench/run --help" lists them.
bench:
	$(call need,bench/packages)
	@$(MAKE) -s -C selftests workloads
	@selftests/vm/run --icount --timeout 3600 -- selftests/bench/run $(BENCH)

# CASES chooses programs: "selftests/critical/validate --help" lists them.
bench-critical:
	$(call need,,e2fsprogs sqlite3)
	@$(MAKE) -s -C selftests workloads
	@selftests/vm/run --kernel 6.12 --icount --timeout 1800 -- \
		selftests/critical/validate $(CASES)

lint:
	$(call need,,clang-format clang-tidy git perl shellcheck sparse)
	@selftests/lint/run

.PHONY: all module sampctl clean demo test test-debug test-matrix test-incidents stress
.PHONY: fuzz bench bench-critical lint
-include packaging/*.mk
