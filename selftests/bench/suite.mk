# SPDX-License-Identifier: GPL-2.0
TOOLS += bench/report_bench bench/native_snapshot

time-snapshot: $(OUT)/bench/native_snapshot $(OUT)/machine/workloads/town
	bench/time-snapshot $^
.PHONY: time-snapshot
