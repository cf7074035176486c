# SPDX-License-Identifier: GPL-2.0
# selftests/vm/module builds warehouse.c, along with the product's module.
GUEST_TESTS += kmod/warehouse/culprits kmod/warehouse/freeing
MANY_CPU_TESTS += kmod/warehouse/freeing
kmod/warehouse/culprits.extra := kmod/faults/kernel.c
kmod/warehouse/freeing.extra := kmod/faults/kernel.c
