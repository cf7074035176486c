# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += collect/finder_thread collect/topics collect/parallel collect/losses collect/pace
HOST_TESTS += collect/runs collect/causes collect/descriptors collect/libc_waits
collect/runs.extra := collect/stage.c
collect/causes.extra := collect/stage.c
collect/descriptors.extra := collect/stage.c
collect/libc_waits.extra := collect/stage.c
HOST_TESTS += collect/objects
collect/objects.extra := collect/stage.c

workloads: $(OUT)/collect/programs/burrow
$(OUT)/collect/programs/burrow: collect/programs/burrow.go
	$(GO_BUILD) -o $@ $<
ICOUNT_TESTS += collect/goroutines collect/keeping_up collect/turns
X86_ONLY += collect/goroutines collect/keeping_up
collect/goroutines.extra := kmod/faults/audit.c kmod/faults/kernel.c
