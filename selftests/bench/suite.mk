# SPDX-License-Identifier: GPL-2.0
TOOLS += bench/report_bench
# It knows the registers and system calls of x86-64 only.
TOOLS += $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),bench/native_snapshot)

time-snapshot: $(OUT)/bench/native_snapshot $(OUT)/machine/workloads/town
	bench/time-snapshot $^
.PHONY: time-snapshot
