# SPDX-License-Identifier: GPL-2.0
ICOUNT_TESTS += $(addprefix sampling/,accuracy states threads redis)
GUEST_TESTS += sampling/running
