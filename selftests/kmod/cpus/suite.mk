# SPDX-License-Identifier: GPL-2.0
# selftests/vm/module builds timer_probe.c, along with the product's module.
ICOUNT_TESTS += kmod/cpus/late_sparse
SLOW_ICOUNT_TESTS += kmod/cpus/late_dense
GUEST_TESTS += kmod/cpus/apart kmod/cpus/replaced_pages
MANY_CPU_TESTS += kmod/cpus/hot_mutex
MANY_CPU_ICOUNT_TESTS += kmod/cpus/bursts

$(foreach test,apart late_sparse replaced_pages hot_mutex, \
	$(eval kmod/cpus/$(test).extra := kmod/faults/audit.c kmod/faults/kernel.c))
