# SPDX-License-Identifier: GPL-2.0
ICOUNT_TESTS += $(addprefix kmod/sampling/,accuracy states threads redis wakers)
GUEST_TESTS += kmod/sampling/running
kmod/sampling/states.extra := kmod/faults/kernel.c
