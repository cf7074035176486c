# SPDX-License-Identifier: GPL-2.0
ICOUNT_TESTS += $(addprefix kmod/sampling/,accuracy states threads redis wakers)
GUEST_TESTS += kmod/sampling/running
